// Puts the position on the page, with the marks that the open panel has for it.

import { drawBoard } from "./board.js";
import { byId, field } from "./dom.js";
import { settings } from "./settings.js";
import { emit, on, state } from "./state.js";
import { lineTo, moveNodes, property } from "./tree.js";
import { colorName, opponent } from "./words.js";

/**
 * A panel's marks, and its own use for a click on a cell, which returns true if it took the click.
 * @type {Record<string, {marks: () => Mark[], takeCell?: (cell: string) => boolean}>}
 */
export const panels = {};

/** @type {Color[]} */
const COLORS = ["black", "white"];

/** @param {string[]} line */
export function showLine(line) {
  state.line = line;
  emit("look");
}

/** @param {string} name */
export function showTab(name) {
  Object.assign(state, { tab: name, line: [] });
  for (const panel of Object.keys(panels)) {
    byId(panel).hidden = panel !== name;
    byId(`${panel}-tab`).ariaSelected = `${panel === name}`;
  }
  emit("tab", "look", "edit");
}

/** @param {Connection} connection @returns {Mark[]} */
export const connectionMarks = ({ carrier, key }) =>
  carrier.map((cell) => (cell === key ? { cell, kind: "ringed", text: "key" } : { cell, kind: "carrier" }));

/** @returns {Mark[]} */
function stoneMarks() {
  const moves = moveNodes(lineTo(state.node)).map(({ step }) => step.move);
  const label = (/** @type {string} */ cell) => {
    // A stone that no move has named is one that was set up, or else the swapped one.
    const number = moves.lastIndexOf(cell) + 1 || moves.indexOf("swap-pieces") + 1;
    return settings.numbers === "on" && number ? `${number}` : number && number === moves.length ? "●" : "";
  };
  return COLORS.flatMap((color) =>
    state.shown[color].map((cell) => ({ cell, kind: `stone ${color}`, text: label(cell) })),
  );
}

function drawPosition() {
  const { to_move: mover, winner, black, white } = state.shown;
  const planned = state.line.map((cell, index) => ({
    cell,
    kind: `planned ${index % 2 ? opponent(mover) : mover}`,
    text: `${index + 1}`,
  }));
  drawBoard(state, [...stoneMarks(), ...(planned.length ? planned : (panels[state.tab]?.marks() ?? []))]);
  byId("board").ariaLabel =
    `The board. ${colorName("black")}: ${black.join(" ")}. ${colorName("white")}: ${white.join(" ")}.`;

  const moves = moveNodes(lineTo(state.node));
  const { color, move } = moves.at(-1)?.step ?? {};
  const last = color ? `Move ${moves.length}: ${colorName(color)} ${move}.` : "The start.";
  const status = `${last} ${winner ? `${colorName(winner)} has won.` : move === "resign" ? "" : `${colorName(mover)} to move.`}`;
  if (byId("status").textContent !== status) byId("status").textContent = status;
  for (const side of COLORS) {
    const name = property(state.root, side === "black" ? "PB" : "PW");
    byId(`${side}-player`).textContent =
      `${name ? `${name} (${colorName(side)})` : colorName(side)} ${side === "black" ? "↕" : "↔"}`;
    byId(`${side}-player`).classList.toggle("to-move", side === mover && !winner);
    for (const option of document.querySelectorAll(`#human [value=${side}]`))
      option.textContent = colorName(side);
    for (const option of document.querySelectorAll(`#tool [value=${side}]`))
      option.textContent = `sets a ${colorName(side).toLowerCase()} stone`;
  }
  field("first").disabled = field("previous").disabled = !state.node.parent;
  field("last").disabled = field("next").disabled = !state.node.children.length;
}

export function setUpView() {
  on(["position", "look"], drawPosition);
  for (const name of Object.keys(panels)) byId(`${name}-tab`).addEventListener("click", () => showTab(name));
}
