// Starts the page's three homes, and a browser on them.
// HEIN names the program, and SITE the folder that wasm/build has written.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { basename, extname, join } from "node:path";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

export const HEIN = process.env.HEIN ?? "target/debug/hein";
export const SITE = process.env.SITE ?? "target/site";

export const launch = () =>
  chromium.launch({
    executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium",
    chromiumSandbox: process.getuid() !== 0,
  });

export async function startServer(...flags) {
  const child = spawn(HEIN, ["web", "--no-open", "--threads", "1", ...flags], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  const [address] = await once(createInterface(child.stdout), "line");
  return { address, pid: child.pid, stop: () => child.kill() };
}

/** A plain file server, with the site in a subfolder as on GitHub Pages. */
export async function startSite() {
  const types = { ".html": "text/html", ".css": "text/css", ".js": "text/javascript" };
  const server = createServer(async (request, response) => {
    const name = request.url.endsWith("/") ? "index.html" : basename(request.url);
    const body = await readFile(join(SITE, name)).catch(() => null);
    response
      .writeHead(body ? 200 : 404, { "content-type": types[extname(name)] ?? "application/octet-stream" })
      .end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { address: `http://127.0.0.1:${server.address().port}/hein/`, stop: () => server.close() };
}

/** A page in a profile of its own. The test fails on a script's error, or a request to anywhere else. */
export async function visit(test, browser, address, options = {}) {
  const context = await browser.newContext(options);
  context.setDefaultTimeout(Number(process.env.PATIENCE ?? 30_000));
  const faults = [];
  const home = address.replace(/[^/]*$/, "");
  context.on("weberror", (event) => faults.push(event.error().message));
  context.on(
    "console",
    (message) => message.text().includes("Content Security") && faults.push(message.text()),
  );
  context.on(
    "request",
    (request) => request.url().replace("blob:", "").startsWith(home) || faults.push(request.url()),
  );
  test.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  const page = await context.newPage();
  await page.goto(address);
  await shows(page, "#status", /./);
  return page;
}

export const shows = (page, selector, hasText) => page.locator(selector, { hasText }).first().waitFor();
export const cell = (page, name) => page.locator(`.cell[data-cell=${name}]`);

export async function paste(page, text) {
  await page.evaluate((text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text", text);
    document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
  }, text);
}

export const NAME = "</script><img src=x onerror=document.title='hacked'>&amp;";
export const GAME = `(;GM[11]SZ[3]PB[${NAME}];B[a1]C[${NAME}];W[c3];B[b2];W[b1];B[a2];W[b3];B[a3])`;
