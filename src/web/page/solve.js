// Proves the position, in slices: the solver keeps its table from one to the next.

import { byId, field, onClick } from "./dom.js";
import { isTaken } from "./editing.js";
import { cellNames } from "./cells.js";
import { ask } from "./source.js";
import { emit, latestOnly, on, positionOf, state } from "./state.js";
import { panels } from "./view.js";
import { brief, colorName } from "./words.js";

const SOLVE_SECONDS = 0.5;

/** @type {Solved | null} */
let solved = null;
let isSolving = false;
const nextSolve = latestOnly();

/** @param {boolean} isOn */
function setSolving(isOn) {
  isSolving = isOn;
  byId("run-solve").textContent = isOn ? "Stop" : "Solve";
  return nextSolve();
}

async function solvePosition() {
  const signal = setSolving(!isSolving);
  const fields = { ...positionOf(), all: field("every-move").checked, time: SOLVE_SECONDS };
  try {
    for (let nodes = 0; isSolving;) {
      solved = await ask("solve", fields, signal);
      nodes += solved.nodes;
      const { winner, winning_moves: wins, unsettled_moves: open = [], pv } = solved;
      const sentences = [
        winner ? `${colorName(winner)} wins: proven.` : "Not solved yet.",
        wins.length ? `Winning: ${wins.join(" ")}.` : "",
        winner && open.length ? `${open.length} moves are open.` : "",
        pv.length > 1 ? `Line: ${pv.join(" ")}.` : "",
      ];
      byId("solution").textContent = `${sentences.join(" ")} ${brief(nodes)} nodes.`;
      emit("look");
      if (winner && !open.length) break;
    }
  } finally {
    if (!signal.aborted) setSolving(false);
  }
}

/** @returns {Mark[]} */
function solutionMarks() {
  const { winning_moves: wins = [], unsettled_moves: open } = solved ?? {};
  const lost =
    open && !state.shown.winner
      ? cellNames(state).filter((cell) => !isTaken(cell) && !wins.includes(cell) && !open.includes(cell))
      : [];
  return [
    ...wins.map((cell) => ({ cell, kind: "proof", text: "W" })),
    ...lost.map((cell) => ({ cell, kind: "sign", text: "L" })),
  ];
}

export function setUpSolve() {
  panels.solve = { marks: solutionMarks };
  onClick("run-solve", solvePosition);
  on(["position", "tab"], () => {
    setSolving(false);
    solved = null;
    byId("solution").textContent = "";
    emit("look");
  });
}
