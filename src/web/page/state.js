// The game on the board, and the events that tell of its changes.

import { attempt } from "./dom.js";
import { ask } from "./source.js";
import { flatten, lineTo, newNode, unflatten } from "./tree.js";

const firstRoot = newNode(null, {});

export const state = {
  width: 11,
  height: 11,
  root: firstRoot,
  node: firstRoot,
  /** The node's position. @type {Shown} */
  shown: { black: [], white: [], to_move: "black", winner: null, may_swap: false, text: "" },
  /** A line that is laid over the board, in turn from the mover. @type {string[]} */
  line: [],
  tab: "",
  caution: "",
  hasBook: false,
  /** The game against the engine. @type {Match | null} */
  match: null,
};

/**
 * `game`: another is on the board. `position`: the node has changed. `edit`: something to be saved
 * has. `look`: the marks or the settings have. `tab`: another panel shows.
 * @typedef {"game" | "position" | "edit" | "look" | "tab"} Change
 * @type {[Change[], () => unknown][]}
 */
const listeners = [];

/** @param {Change[]} changes @param {() => unknown} listener */
export const on = (changes, listener) => listeners.push([changes, listener]);

/** @param {Change[]} changes */
export function emit(...changes) {
  for (const [wanted, listener] of listeners) {
    if (changes.some((change) => wanted.includes(change))) attempt(listener);
  }
}

/** The fields that name a node's position. @param {GameNode} node @param {{width: number, height: number}} size */
export function positionOf(node = state.node, { width, height } = state) {
  return { width, height, nodes: flatten(lineTo(node)).map((flat) => ({ ...flat, properties: [] })) };
}

let changes = Promise.resolve();

/** Runs changes one after another, so that quick keys and clicks each see the last one's result. @param {() => Promise<void>} change */
export function inTurn(change) {
  const turn = changes.then(change);
  changes = turn.catch(() => undefined);
  return turn;
}

/** Goes to the node that `find` gives. A new one joins the tree if it is legal. @param {(from: GameNode) => GameNode | null | undefined} find */
export function goTo(find) {
  return inTurn(async () => {
    const node = find(state.node);
    if (!node) return;
    const shown = await ask("show", positionOf(node));
    if (node.parent && !node.parent.children.includes(node)) node.parent.children.push(node);
    Object.assign(state, { node, shown, line: [] });
    emit("position", "edit");
  });
}

/** @param {GameNode} node @param {string} move */
export function childBy(node, move) {
  const color = state.shown.to_move;
  return (
    node.children.find(({ step }) => step.move === move && step.color === color) ??
    newNode(node, { color, move })
  );
}

/** @param {FlatTree} tree @param {Partial<typeof state>} more */
export function load({ width, height, nodes, shown: place = 0 }, more = {}) {
  return inTurn(async () => {
    const all = unflatten(nodes);
    const shown = await ask("show", positionOf(all[place], { width, height }));
    Object.assign(
      state,
      { width, height, root: all[0], node: all[place], shown, line: [], caution: "", match: null },
      more,
    );
    emit("game", "position", "edit");
  });
}

/** Hands out signals, each of which stops the work of the one before. */
export function latestOnly() {
  let controller = new AbortController();
  return () => {
    controller.abort();
    return (controller = new AbortController()).signal;
  };
}
