// Starts the page: its parts, its keys, and its first game.

import { setUpAnalysis } from "./analysis.js";
import { attempt, byId, notify, onClick, showDialog } from "./dom.js";
import { setUpEditing } from "./editing.js";
import { setUpGraph } from "./graph.js";
import { setUpLayers } from "./layers.js";
import { STEP_KEYS, setUpMoves } from "./moves.js";
import { listGames, openGame, openRecord, opened, recordIn, setUpOpening } from "./open.js";
import { setUpPlay } from "./play.js";
import { setUpRetry } from "./retry.js";
import { setUpReview, showBetterLine } from "./review.js";
import { savedGame, setUpSaving } from "./save.js";
import { setUpSettings } from "./settings.js";
import { setUpSolve } from "./solve.js";
import { isRecorded, source } from "./source.js";
import { emit, goTo, load, state } from "./state.js";
import { lineFrom, moveNodes } from "./tree.js";
import { setUpView, showTab } from "./view.js";

/** @type {Record<string, () => unknown>} */
const LETTER_KEYS = { b: showBetterLine, m: () => byId("typed").focus(), e: () => byId("thinking").click() };

/** @param {KeyboardEvent} event */
function takeKey(event) {
  const target = event.target instanceof HTMLElement ? event.target : document.body;
  const isTyping = target.matches("input:not([type=checkbox]), textarea, select");
  if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return;
  if (isTyping) return event.key === "Escape" ? target.blur() : undefined;
  const [step, action] = [STEP_KEYS[event.key], LETTER_KEYS[event.key.toLowerCase()]];
  if (event.key in STEP_KEYS || event.key.toLowerCase() in LETTER_KEYS) event.preventDefault();
  attempt(() => (step ? goTo(step) : action?.()));
}

/** `#12` is a move's number, in a review's file perhaps with a game; otherwise it holds a record. @param {string} fragment */
async function followFragment(fragment) {
  const fields = new URLSearchParams(/^\d+$/.test(fragment) ? `move=${fragment}` : fragment);
  const game = Number(fields.get("game") ?? 1);
  if (isRecorded && game !== opened.game) await openGame({}, game);
  if (!isRecorded && (fields.has("size") || fields.has("record"))) await openRecord(recordIn(fragment));
  if (!fields.has("move")) return;
  await goTo(() =>
    [state.root, ...moveNodes(lineFrom(state.root))].slice(0, Number(fields.get("move")) + 1).at(-1),
  );
}

async function begin() {
  const fragment = location.hash;
  const [own, last] = isRecorded ? [] : [savedGame("sessionStorage"), savedGame("localStorage")];
  const { record, has_book } = await source.start();
  state.hasBook = has_book;
  const saved = [own, last].find((game) => game?.fragment === fragment) ?? (fragment || record ? null : last);
  const isRestored =
    saved &&
    (await load(saved.tree, { caution: saved.caution, match: saved.match }).then(
      () => true,
      () => false,
    ));
  if (isRestored) {
    if (record) await listGames({ record });
    return showTab(saved.tab || "analysis");
  }
  if (isRecorded) {
    await listGames({});
    await openGame({}, 1);
  } else {
    await load(own?.tree ?? { width: 11, height: 11, nodes: [{}] });
    if (record) await openRecord({ record });
  }
  showTab(isRecorded ? "review" : "analysis");
  await followFragment(fragment.slice(1));
}

setUpSettings(() => emit("look", "edit"));
const parts = [
  setUpRetry,
  setUpAnalysis,
  setUpLayers,
  setUpReview,
  setUpGraph,
  setUpPlay,
  setUpSolve,
  setUpView,
  setUpMoves,
  setUpEditing,
  setUpOpening,
  setUpSaving,
];
for (const setUp of parts) setUp();
onClick("settings", () => showDialog("settings"));
onClick("dismiss", () => notify(""));
for (const button of document.querySelectorAll("[data-close]"))
  button.addEventListener("click", () => button.closest("dialog")?.close());
document.addEventListener("keydown", takeKey);
addEventListener("hashchange", () => attempt(() => followFragment(location.hash.slice(1))));
attempt(begin);
