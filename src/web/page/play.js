// A game against a level.

import { attempt, byId, field, onClick } from "./dom.js";
import { isTaken } from "./editing.js";
import { ask } from "./source.js";
import { childBy, emit, goTo, latestOnly, load, on, positionOf, state } from "./state.js";
import { detach, lineTo } from "./tree.js";
import { panels } from "./view.js";
import { colorName } from "./words.js";

const MOVE_SECONDS = 2;
const HINT_SECONDS = 1;

/** @type {string | null} */
let hinted = null;
const nextThought = latestOnly();

/** The engine moves only at the end of a line, so that the player can step back through the game. @param {boolean} anywhere */
async function carryOn(anywhere) {
  const signal = nextThought();
  const { match, node, shown } = state;
  hinted = null;
  byId("in-play").hidden = !match;
  const say = (/** @type {string} */ text) => void (byId("play-status").textContent = text);
  if (!match || state.tab !== "play") return say("");
  if (shown.winner) return say(shown.winner === match.human ? "You have won." : "hein has won.");
  if (shown.to_move === match.human) {
    const swapped = node.step.move === "swap-pieces" ? "hein has swapped. " : "";
    return say(
      `${swapped}Your move, as ${colorName(match.human)}.${shown.may_swap && match.swap ? " You may swap." : ""}`,
    );
  }
  if (node.children.length && !anywhere) return say("Step on to the last move, or play from here.");
  say("hein is thinking…");
  const { level, swap, seed } = match;
  const { move } = await ask(
    "move",
    { ...positionOf(), level, swap, seed, resign: false, time: MOVE_SECONDS },
    signal,
  );
  await goTo((from) => (from === node ? childBy(node, move) : null));
}

/** @returns {Match} */
const chosenMatch = () => ({
  human: /** @type {Color} */ (field("human").value),
  level: Number(field("level").value),
  swap: field("swap-rule").checked,
  seed: Math.floor(Math.random() * 2 ** 32),
});

function playNewGame() {
  const match = chosenMatch();
  const names = ["You", `hein, level ${match.level}`];
  if (match.human === "white") names.reverse();
  return load(
    {
      width: state.width,
      height: state.height,
      nodes: [
        {
          properties: [
            ["PB", names[0]],
            ["PW", names[1]],
          ],
        },
      ],
    },
    { match },
  );
}

/** @param {Match | null} match */
function setMatch(match) {
  state.match = match;
  emit("edit", "look");
  return carryOn(true);
}

async function giveHint() {
  if (state.shown.to_move !== state.match?.human || state.shown.winner) return;
  const report = await ask(
    "analyze",
    { ...positionOf(), swap: state.match.swap, time: HINT_SECONDS },
    nextThought(),
  );
  hinted = report.swap ? null : report.moves[0].move;
  byId("play-status").textContent = `Hint: ${hinted ?? "swap"}.`;
  emit("look");
}

function takeBack() {
  return goTo((node) => {
    const own = lineTo(node).findLast(({ step }) => step.color === state.match?.human);
    if (
      own &&
      !node.children.length &&
      lineTo(node)
        .slice(lineTo(own).length - 1)
        .every(({ children }) => children.length < 2)
    )
      detach(own);
    return own?.parent;
  });
}

/** @param {string} move */
function takePlayersMove(move) {
  if (!state.match) return false;
  const isAllowed = () => state.shown.to_move === state.match?.human && !state.shown.winner && !isTaken(move);
  attempt(async () => {
    await goTo((node) => (isAllowed() ? childBy(node, move) : null));
    if (state.node.step.move === move && state.node.children.length) await carryOn(true);
  });
  return true;
}

export function setUpPlay() {
  panels.play = {
    marks: () => (hinted ? [{ cell: hinted, kind: "ringed", text: "★" }] : []),
    takeCell: takePlayersMove,
  };
  on(["position", "tab"], () => carryOn(false));
  onClick("play-new", playNewGame);
  onClick("play-here", () => setMatch(chosenMatch()));
  onClick("stop-playing", () => setMatch(null));
  onClick("hint", giveHint);
  onClick("take-back", takeBack);
}
