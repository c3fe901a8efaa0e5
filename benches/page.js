// Measures the static site in Chromium beside the native engine: HEIN=target/release/hein node benches/page.js

import { execFileSync } from "node:child_process";
import { HEIN, launch, shows, startSite } from "../tests/page/harness.js";

const SECONDS = 3;
const MOVES = "a3 h4 e7";
const WARM_UP_MOVES = "c2 d8";

const [browser, site] = [await launch(), await startSite()];
for (const kind of ["relaxed", "plain"]) {
  const page = await browser.newPage();
  if (kind === "plain") await page.addInitScript(() => (WebAssembly.validate = () => false));
  await page.goto(site.address);
  await shows(page, "#outlook", "%");
  const first = await page.evaluate(() => performance.now());
  await page.uncheck("#thinking");
  const analyze = (/** @type {string} */ record) =>
    page.evaluate(
      async (/** @type {object} */ fields) => (await import("./source.js")).ask("analyze", fields),
      { record, size: 11, time: SECONDS },
    );
  // The browser is still starting, and compiling the engine well.
  await analyze(WARM_UP_MOVES);
  const { visits } = await analyze(MOVES);
  await page.close();
  const flags = ["analyze", MOVES, "--size", "11", "--threads", "1", "--time", `${SECONDS}`, "--json"];
  const native = JSON.parse(execFileSync(HEIN, flags, { encoding: "utf8" })).visits;
  console.log(
    `${kind}: first analysis after ${Math.round(first)} ms; ${Math.round(visits / SECONDS)} visits a second, ${(visits / native).toFixed(2)} of the native engine's`,
  );
}
await browser.close();
site.stop();
