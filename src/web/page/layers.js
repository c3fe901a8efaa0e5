// What the analysis can show in place of its candidates, and the book's moves.

import { analysis, candidateMarks, pickCell } from "./analysis.js";
import { attempt, byId, field, html } from "./dom.js";
import { ask } from "./source.js";
import { emit, latestOnly, on, positionOf, state } from "./state.js";
import { connectionMarks, panels } from "./view.js";
import { colorName, points } from "./words.js";

const SWAP_MAP_VISITS = 12;
const INFERIOR_SIGNS = { dead: "×", captured: "C", vulnerable: "v", dominated: "d" };

/** @typedef {{legend: string, marks: () => Mark[]}} Layer */

/** @type {Map<string, SwapMap>} */
const swapMaps = new Map();

/** @type {Record<string, (signal: AbortSignal) => Promise<Layer>>} */
const LAYERS = {
  "": async () => ({
    legend:
      "A round mark is an estimate: the mover's win rate, over its visits. A square is a proof: W wins, L loses.",
    marks: candidateMarks,
  }),
  policy: async () => ({
    legend: "The network's first thought, in percent, while the engine is on.",
    marks: () =>
      (analysis.report?.moves ?? []).flatMap(({ move: cell, prior }) =>
        prior && prior >= 0.005
          ? [{ cell, kind: "heat", strength: Math.sqrt(prior), text: points(prior) }]
          : [],
      ),
  }),
  async connections(signal) {
    const { connections, winning_connection: winning } = await ask("knowledge", positionOf(), signal);
    const all = connections.length || !winning ? connections : [winning];
    const name = (/** @type {Connection} */ { color, key, carrier }) =>
      `${colorName(color)}, ${key ? `by ${key}` : "unbreakable"}, ${carrier.length} cells`;
    byId("connection").replaceChildren(
      ...all.map((connection, place) => html("option", { value: `${place}` }, name(connection))),
    );
    byId("connection").hidden = !all.length;
    return {
      legend: all.length
        ? "Dots are the carrier: the cells that the connection needs. A key must be played first."
        : "Neither side has a connection from edge to edge yet.",
      marks: () => (all.length ? connectionMarks(all[Number(field("connection").value)]) : []),
    };
  },
  async mustplay(signal) {
    const { mustplay } = await ask("knowledge", positionOf(), signal);
    const isFree =
      mustplay.length + state.shown.black.length + state.shown.white.length === state.width * state.height;
    return {
      legend: isFree
        ? "No threat forces the mover yet."
        : mustplay.length
          ? "Any move outside these cells loses."
          : "No move stops the opponent.",
      marks: () => (isFree ? [] : mustplay.map((cell) => ({ cell, kind: "heat", strength: 0.6, text: "!" }))),
    };
  },
  async inferior(signal) {
    const { inferior } = await ask("knowledge", positionOf(), signal);
    return {
      legend:
        "× is dead, C captured by the side named below it, v killed by one reply, and d no better than a neighbour.",
      marks: () =>
        inferior.map(({ cell, kind, color }) => ({
          cell,
          kind: "sign",
          text: INFERIOR_SIGNS[kind],
          small: color && colorName(color),
        })),
    };
  },
  async "swap-map"(signal) {
    if (state.shown.black.length + state.shown.white.length > 1)
      return { legend: "The swap map shows up to the first move.", marks: candidateMarks };
    const size = `${state.width}x${state.height}`;
    byId("legend").textContent = "Weighing every first move…";
    const map = swapMaps.get(size) ?? (await ask("swap-map", { size, visits: SWAP_MAP_VISITS }, signal));
    swapMaps.set(size, map);
    const open = map.moves.filter(
      ({ move }) => !state.shown.black.includes(move) && !state.shown.white.includes(move),
    );
    return {
      legend: `${colorName("black")}'s win rate after each first move. Swap above 50. ${map.caution ?? ""}`,
      marks: () =>
        open.map(({ move: cell, win_rate, proven }) => ({
          cell,
          kind: "heat",
          strength: win_rate,
          text: proven ? (proven === "black" ? "W" : "L") : points(win_rate),
        })),
    };
  },
};

/** @type {() => Mark[]} */
let layerMarks = () => [];
const nextLayer = latestOnly();

async function showLayer() {
  const signal = nextLayer();
  layerMarks = () => [];
  byId("connection").hidden = true;
  byId("book").textContent = "";
  if (state.tab !== "analysis") return;
  const layer = await LAYERS[field("layer").value](signal);
  signal.throwIfAborted();
  byId("legend").textContent = layer.legend;
  layerMarks = layer.marks;
  emit("look");

  // Most positions are not in the book, which is no failure.
  const book = state.hasBook && (await ask("book", positionOf(), signal).catch(() => null));
  const rated = book ? book.moves.filter((found) => found.win_rate !== null).slice(0, 8) : [];
  if (rated.length)
    byId("book").textContent =
      `Book: ${rated.map(({ move, win_rate }) => `${move} ${points(Number(win_rate))}%`).join(", ")}`;
}

export function setUpLayers() {
  panels.analysis = { marks: () => layerMarks(), takeCell: pickCell };
  on(["position", "tab"], showLayer);
  byId("layer").addEventListener("change", () => attempt(showLayer));
  byId("connection").addEventListener("change", () => emit("look"));
}
