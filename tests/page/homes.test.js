// What is particular to each of the page's three homes.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { gzipSync } from "node:zlib";
import { GAME, HEIN, NAME, SITE, cell, launch, shows, startServer, visit } from "./harness.js";

const browser = await launch();
after(() => browser.close());

test("a review's file opens at a move, holds many games, and asks for nothing", async (t) => {
  const folder = mkdtempSync(join(tmpdir(), "hein-"));
  t.after(() => rmSync(folder, { recursive: true }));
  const file = join(folder, "review.html");
  execFileSync(HEIN, ["review", "-", "--html", file], { input: `${GAME}(;GM[11]SZ[2];B[b1])` });
  const page = await visit(t, browser, `file://${file}#2`);
  await shows(page, "#status", "Move 2: Blue c3");
  await shows(page, "#verdict", "b2 wins");
  await shows(page, "#black-player", NAME);
  assert.deepEqual(
    [await page.locator("#mistakes button").count(), await page.locator("img").count()],
    [2, 0],
  );
  await page.keyboard.press("b");
  await page.locator(".planned[data-cell=b2]").waitFor();
  await cell(page, "c1").click();
  await shows(page, "#notice", "only the game's own moves");
  for (const key of ["ArrowRight", "ArrowRight"]) await page.keyboard.press(key);
  await page.locator("#board .carrier").first().waitFor();
  await page.click("#games");
  await page.locator("#game-list button").nth(1).click();
  await page.waitForURL(/#game=2&move=0$/);
});

test("the server starts with its record, serves two tabs, and is missed when it has gone", async (t) => {
  const server = await startServer("a2 f6", "--size", "11");
  t.after(server.stop);
  const [one, two] = [await visit(t, browser, server.address), await visit(t, browser, server.address)];
  for (const page of [one, two]) await shows(page, "#status", "Move 2: Blue f6");
  await cell(two, "c3").click();
  await shows(two, "#status", "Move 3");
  for (const page of [one, two]) await shows(page, "#outlook", "%");
  server.stop();
  await shows(one, "#notice", "The server has gone");
});

test("the server shows its book", async (t) => {
  const server = await startServer("--size", "7", "--book", "tests/inputs/book/1.book");
  t.after(server.stop);
  await shows(await visit(t, browser, server.address), "#book", /Book: [a-g]\d \d+%/);
});

test("both WebAssembly engines search exactly as the native one", async () => {
  const requests = [9, 11, 19].map((size) =>
    JSON.stringify({ id: size, do: "analyze", record: "a3 e5", size, visits: 100 }),
  );
  for (const kind of ["plain", "relaxed"]) {
    const page = await browser.newPage();
    const answers = await page.evaluate(
      async ([base64, requests]) => {
        const lines = [];
        const send = (start, length) =>
          lines.push(new TextDecoder().decode(new Uint8Array(engine.memory.buffer, start, length)));
        const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
        const { instance } = await WebAssembly.instantiate(bytes, {
          host: { send, milliseconds: () => performance.now() },
        });
        const engine = instance.exports;
        for (const request of requests) {
          const start = engine.reserve(request.length);
          new Uint8Array(engine.memory.buffer, start).set(new TextEncoder().encode(request));
          engine.answer();
        }
        return lines;
      },
      [readFileSync(join(SITE, `hein-${kind}.wasm`), "base64"), requests],
    );
    const native = (input) => execFileSync(HEIN, ["api", "--threads", "1"], { input, encoding: "utf8" });
    assert.deepEqual(answers, requests.map(native));
  }
});

test("a visitor downloads under 2 MB", () => {
  const names = readdirSync(SITE).filter((name) => name !== "hein-relaxed.wasm");
  const sizes = names.map((name) => gzipSync(readFileSync(join(SITE, name))).length);
  assert.ok(sizes.reduce((all, size) => all + size) < 2e6);
});
