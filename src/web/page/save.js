// Keeps the game: in the browser's storage, in the address, and as SGF or a link.

import { byId, field, html, notify, onClick, showDialog } from "./dom.js";
import { opened } from "./open.js";
import { recall, remember } from "./settings.js";
import { ask, isRecorded } from "./source.js";
import { latestOnly, on, positionOf, state } from "./state.js";
import { allNodes, flatten, lineTo, moveNodes } from "./tree.js";

const SAVED_KEY = "hein-game";
const SAVED_VERSION = 1;

/** @typedef {{version: number, tree: FlatTree, fragment: string, tab: string, caution: string, match: Match | null}} Saved */

/** A tab has its own, and a new tab starts from the last that any saved. @param {"localStorage" | "sessionStorage"} store */
export function savedGame(store) {
  const saved = /** @type {Saved | null} */ (recall(store, SAVED_KEY));
  return saved?.version === SAVED_VERSION ? saved : null;
}

let hasWarned = false;

function keepGame() {
  const { width, height, tab, caution, match } = state;
  const all = allNodes(state.root);
  const nodes = flatten(all).map((flat, place) => ({ ...flat, judged: all[place].judged }));
  /** @type {Saved} */
  const saved = {
    version: SAVED_VERSION,
    tree: { width, height, nodes, shown: all.indexOf(state.node) },
    fragment: location.hash,
    tab,
    caution,
    match,
  };
  const kept = [remember("sessionStorage", SAVED_KEY, saved), remember("localStorage", SAVED_KEY, saved)];
  if (!kept.includes(true) && !hasWarned)
    notify("This browser will not keep the game. Save it as SGF before you leave.");
  hasWarned ||= !kept.includes(true);
}

const nextAddress = latestOnly();

/** @param {AbortSignal} signal */
async function positionFragment(signal) {
  const number = moveNodes(lineTo(state.node)).length;
  if (isRecorded) return opened.game === 1 ? `${number}` : `game=${opened.game}&move=${number}`;
  const [position, size] = [positionOf(), `${state.width}x${state.height}`];
  const text = async (/** @type {string} */ to) =>
    (await ask("show", { ...position, to }, signal)).text.trim();
  // A move list cannot hold every position.
  return `${new URLSearchParams(
    await text("moves").then(
      (record) => ({ size, record }),
      async () => ({ size, record: await text("sgf") }),
    ),
  )}`;
}

async function keepAddress() {
  const fragment = await positionFragment(nextAddress());
  try {
    history.replaceState(null, "", `#${fragment}`);
  } catch {
    // Some browsers refuse a quick run of these, and the next step sets it.
  }
  if (!isRecorded) keepGame();
}

async function saveSgf() {
  const { text } = await ask("write-record", {
    width: state.width,
    height: state.height,
    nodes: flatten(allNodes(state.root)),
  });
  const href = URL.createObjectURL(new Blob([text], { type: "application/x-go-sgf" }));
  html("a", { href, download: "game.sgf" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {string} link */
async function copyLink(link) {
  byId("link").hidden = false;
  field("link").value = link;
  field("link").select();
  notify(
    await Promise.resolve()
      .then(() => navigator.clipboard.writeText(link))
      .then(
        () => "Copied.",
        () => "Copy it from the field.",
      ),
  );
}

export function setUpSaving() {
  on(["position"], keepAddress);
  if (isRecorded) return;
  on(["edit"], keepGame);
  onClick("share", () => {
    byId("link").hidden = true;
    showDialog("share");
  });
  onClick("save-sgf", saveSgf);
  onClick("copy-address", () => copyLink(location.href));
  onClick("copy-hexworld", async () =>
    copyLink((await ask("show", { ...positionOf(), to: "hexworld" })).text.trim()),
  );
}
