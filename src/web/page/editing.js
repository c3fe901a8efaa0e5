// Moves, set-up stones, comments and changes to the tree.

import { cellUnder } from "./board.js";
import { attempt, byId, field, onClick } from "./dom.js";
import { cellNames } from "./cells.js";
import { isRecorded } from "./source.js";
import { childBy, emit, goTo, on, state } from "./state.js";
import { detach, lineTo, newNode, property, setProperty } from "./tree.js";
import { panels } from "./view.js";
import { opponent } from "./words.js";

/** @param {string} cell */
export const isTaken = (cell) => state.shown.black.includes(cell) || state.shown.white.includes(cell);

/** Adds to the setup that the line ends in, or begins one. @param {Record<string, Color | null>} stones @param {boolean} changesTurn */
function setUpStones(stones, changesTurn) {
  return goTo((node) => {
    const to_move = changesTurn ? opponent(state.shown.to_move) : state.shown.to_move;
    if (!node.step.setup || node.children.length) return newNode(node, { setup: { stones, to_move } });
    node.step = { setup: { stones: { ...node.step.setup.stones, ...stones }, to_move } };
    return node;
  });
}

/** A cell, a swap or a pass. @param {string} move */
export async function enterMove(move) {
  if (panels[state.tab].takeCell?.(move)) return;
  await goTo((node) => (isTaken(move) || state.shown.winner ? null : childBy(node, move)));
}

/** @param {string} cell */
function enterCell(cell) {
  const tool = /** @type {Color | "erase" | ""} */ (field("tool").value);
  return tool ? setUpStones({ [cell]: tool === "erase" ? null : tool }, false) : enterMove(cell);
}

async function enterTyped() {
  const cell = field("typed").value.trim().toLowerCase();
  if (!cellNames(state).includes(cell)) throw new Error(`There is no cell "${cell}" on this board.`);
  if (isTaken(cell) && !field("tool").value) throw new Error(`The cell ${cell} is taken.`);
  field("typed").value = "";
  await enterCell(cell);
}

export function setUpEditing() {
  byId("board").addEventListener("click", (event) => {
    const cell = cellUnder(event);
    if (cell) attempt(() => enterCell(cell));
  });
  byId("typed").addEventListener("keydown", ({ key }) => key === "Enter" && attempt(enterTyped));
  onClick("swap", () => enterMove("swap-pieces"));
  onClick("pass", () => enterMove("pass"));
  onClick("turn", () => setUpStones({}, true));
  onClick("delete", () =>
    goTo((node) => {
      detach(node);
      return node.parent;
    }),
  );
  onClick("promote", () =>
    goTo((end) => {
      for (const node of lineTo(end)) {
        detach(node);
        node.parent?.children.unshift(node);
      }
      return end;
    }),
  );
  field("comment").readOnly = isRecorded;
  byId("comment").addEventListener("input", () => {
    setProperty(state.node, "C", field("comment").value);
    emit("edit");
  });
  on(["position"], () => {
    field("comment").value = property(state.node, "C");
    field("swap").disabled = !state.shown.may_swap || state.match?.swap === false;
    field("pass").disabled = state.shown.winner !== null;
    field("delete").disabled = !state.node.parent;
    field("promote").disabled = lineTo(state.node).every((node) => !node.parent?.children.indexOf(node));
  });
}
