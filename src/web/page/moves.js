// The list of moves and variations, and the steps through it.

import { attempt, byId, html, onClick } from "./dom.js";
import { goTo, on, state } from "./state.js";
import { lineFrom, lineTo, moveNodes, property } from "./tree.js";

/** @param {GameNode} node @param {number} number */
function moveButton(node, number) {
  const { step, judged } = node;
  const name = step.move ? `${number}. ${step.move}` : step.setup ? "setup" : node.parent ? "note" : "start";
  const signs = (judged?.threw_win ? "??" : judged?.mistake ? "?" : "") + (property(node, "C") ? "*" : "");
  const isCurrent = node === state.node;
  const onclick = () => attempt(() => goTo(() => node));
  return html(
    "button",
    { onclick, tabIndex: isCurrent ? 0 : -1, ariaCurrent: isCurrent ? "step" : null },
    name + signs,
  );
}

function drawMoves() {
  const [list, content] = [byId("moves"), html("div", {})];
  const waiting = [{ first: state.root, before: 0, box: content }];
  for (const { first, before, box } of waiting) {
    let number = before;
    for (const node of lineFrom(first)) {
      const others = node === first ? [] : (node.parent?.children.slice(1) ?? []);
      const variations = others.map((other) => ({
        first: other,
        before: number,
        box: html("div", { className: "variation" }),
      }));
      number += node.step.move ? 1 : 0;
      box.append(moveButton(node, number), ...variations.map((variation) => variation.box));
      waiting.push(...variations);
    }
  }
  const hadFocus = list.contains(document.activeElement);
  list.replaceChildren(content);
  const current = /** @type {HTMLElement} */ (list.querySelector("[aria-current]"));
  list.scrollTop = current.offsetTop - list.clientHeight / 2;
  if (hadFocus) current.focus({ preventScroll: true });
}

/** The next variation of the move, or else the next mistake. @param {GameNode} node @param {1 | -1} direction */
function aside(node, direction) {
  const siblings = node.parent?.children ?? [];
  if (siblings.length > 1)
    return siblings[(siblings.indexOf(node) + direction + siblings.length) % siblings.length];
  const ahead = direction > 0 ? lineFrom(node) : lineTo(node).reverse();
  return moveNodes(ahead.slice(1)).find(({ judged }) => judged?.mistake);
}

/** @type {Record<string, (node: GameNode) => GameNode | null | undefined>} */
export const STEP_KEYS = {
  Home: () => state.root,
  ArrowLeft: (node) => node.parent,
  ArrowRight: (node) => node.children[0],
  End: (node) => lineFrom(node).at(-1),
  ArrowUp: (node) => aside(node, -1),
  ArrowDown: (node) => aside(node, 1),
};

export function setUpMoves() {
  on(["edit"], drawMoves);
  const buttons = { first: "Home", previous: "ArrowLeft", next: "ArrowRight", last: "End" };
  for (const [id, key] of Object.entries(buttons)) onClick(id, () => goTo(STEP_KEYS[key]));
}
