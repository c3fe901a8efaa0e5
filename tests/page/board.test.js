// What a player does, against the server and against the static site.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { after, describe, test } from "node:test";
import { GAME, NAME, cell, launch, paste, shows, startServer, startSite, visit } from "./harness.js";

const browser = await launch();
const homes = { server: await startServer(), site: await startSite() };
after(() => Promise.all([browser.close(), ...Object.values(homes).map((home) => home.stop())]));

for (const [name, { address }] of Object.entries(homes)) {
  describe(name, () => {
    const open = (t, fragment = "", options = {}) => visit(t, browser, address + fragment, options);

    test("analyses, shows a line, searches one move, and sets proofs apart", async (t) => {
      const page = await open(t);
      await shows(page, "#outlook", /^(Red|Blue) \d+%$/);
      // The first report may have tried no move yet.
      await page.locator("#candidates button:visible").first().focus();
      await shows(page, "#board .planned", "2");
      await page.click("#pick");
      await cell(page, "a1").click();
      await shows(page, "#outlook", /^After a1: Blue/);
      await paste(page, "(;GM[11]SZ[3];B[a1])");
      await shows(page, "#outlook", "Blue wins: proven");
      await shows(page, "#board .proof", "W");
      await shows(page, "#advice", "Blue should not swap.");
    });

    test("keeps the line under a resting pointer up to date", async (t) => {
      const page = await open(t);
      await page.click("#pick");
      // It has no line until it is picked.
      await cell(page, "a1").click();
      await shows(page, "#board .planned[data-cell=a1]", /^1$/);
      // By the keyboard, so that the pointer stays.
      await page.press("#thinking", "Space");
      await page.locator("#board .planned").first().waitFor({ state: "detached" });
    });

    test("keeps variations and comments through a reload, and saves them", async (t) => {
      const page = await open(t, "#size=5&record=a1+b2");
      await shows(page, "#status", "Move 2: Blue b2");
      await page.keyboard.press("ArrowLeft");
      await shows(page, "#status", "Move 1");
      await page.click("#swap");
      await shows(page, "#status", "swap-pieces");
      await page.keyboard.press("m");
      await page.keyboard.type("C3\n");
      await shows(page, ".variation", "3. c3");
      await page.fill("#comment", "a] b");
      await page.click("#promote");
      await shows(page, ".variation", "2. b2");
      await page.waitForURL(/c3$/);
      await page.reload();
      await shows(page, "#status", "Move 3: Red c3");
      await page.click("#share");
      const [download] = await Promise.all([page.waitForEvent("download"), page.click("#save-sgf")]);
      const sgf = (await readFile(await download.path(), "utf8")).replace(/\n/g, "");
      assert.match(sgf, /;B\[a1\]\(;W\[swap-pieces\];B\[c3\]C\[a\\\] b\]\)\(;W\[b2\]\)/);
      await page.click("#copy-hexworld");
      await page.locator("#link").waitFor();
      assert.match(await page.inputValue("#link"), /hexworld.*a1:sc3/);
      await page.keyboard.press("Escape");
      await page.click("#delete");
      await shows(page, "#status", "Move 2");
      assert.equal(await page.locator("#moves button").count(), 4);
    });

    test("shares stones that were set up by its address", async (t) => {
      const page = await open(t, "#size=7x4");
      await page.waitForURL(/size=7x4&/);
      await page.selectOption("#tool", "white");
      await cell(page, "g4").click();
      await page.click("#turn");
      await shows(page, "#status", "Blue to move");
      await page.waitForURL(/PL%5BW/);
      const other = await visit(t, browser, page.url());
      await other.locator(".stone.white[data-cell=g4]").waitFor();
      await shows(other, "#status", "Blue to move");
    });

    test("picks a game of a file in any encoding, and a bad record changes nothing", async (t) => {
      const page = await open(t);
      const buffer = Buffer.from(`\ufeff(;GM[11]SZ[2]PW[Zoë];B[a1])${GAME}`, "utf16le");
      await page.click("#open");
      await page.setInputFiles("#file", { name: "games.sgf", mimeType: "text/plain", buffer });
      await shows(page, "#game-list button", "Zoë");
      await page.locator("#game-list button").nth(1).click();
      await shows(page, "#black-player", NAME);
      await paste(page, "(;GM[11]SZ[3];B[a1];W[a1])");
      await shows(page, "#notice", "a1");
      assert.deepEqual([await page.locator(".stone").count(), await page.locator("img").count()], [7, 0]);
    });

    test("shows each layer", async (t) => {
      const page = await open(t, "#size=5&record=c3");
      const layers = { "swap-map": ".heat", inferior: ".sign", connections: ".carrier" };
      for (const [layer, mark] of Object.entries(layers)) {
        await page.selectOption("#layer", layer);
        await page.locator(`#board ${mark}`).first().waitFor();
      }
      await page.selectOption("#layer", "mustplay");
      await shows(page, "#legend", /loses|No move stops/);
      await page.selectOption("#layer", "policy");
      await paste(page, "(;GM[11]SZ[11])");
      await page.locator("#board .heat[data-cell=f6]").waitFor();
    });

    test("reviews a game, and weighs another try", async (t) => {
      const page = await open(t);
      await paste(page, GAME);
      await shows(page, "#status", "Red has won");
      await page.click("#review-tab");
      await page.click("#run-review");
      await page.locator("#mistakes button", { hasText: "1. Red a1" }).click();
      await page.click("text=Punishment");
      await shows(page, "#board .planned", "1");
      await page.click("text=Try again");
      await shows(page, "#retry", "Find a better move");
      await cell(page, "b1").click();
      await shows(page, "#retry", "b1 does not hold");
      for (const move of ["c1", "a2"]) await cell(page, move).click();
      await shows(page, "#retry", /a2 (holds|is hein's)/);
    });

    test("stops a review and a solve, and goes on", async (t) => {
      const page = await open(t, "#size=13&record=a3+g7+d4+j10");
      await shows(page, "#status", "Move 4");
      await page.click("#review-tab");
      await page.click("#run-review");
      await page.locator("#graph .area").waitFor();
      await page.click("#run-review");
      await page.click("#solve-tab");
      await page.click("#run-solve");
      await shows(page, "#solution", "Not solved yet");
      await page.click("#run-solve");
      await paste(page, "(;GM[11]SZ[4])");
      await shows(page, "#status", "The start");
      await page.check("#every-move");
      await page.click("#run-solve");
      await shows(page, "#solution", "Winning: d1 c2 b3 a4.");
    });

    test("plays a level by touch on a phone, with the swap, a hint and a takeback", async (t) => {
      const page = await open(t, "#size=5", { viewport: { width: 360, height: 640 }, hasTouch: true });
      await page.waitForURL(/size=5x5/);
      await page.tap("#play-tab");
      await page.selectOption("#level", "8");
      await page.tap("#play-new");
      await shows(page, "#play-status", "Your move");
      await cell(page, "c3").tap();
      await shows(page, "#play-status", "hein has swapped");
      await page.tap("#hint");
      await shows(page, "#board .ringed", "★");
      await page.tap("#take-back");
      await shows(page, "#status", "The start");
      assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= 360));
    });
  });
}
