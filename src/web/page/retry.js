// "Try again": the player looks for a better move, and is told whether it holds.

import { attempt, byId } from "./dom.js";
import { isTaken } from "./editing.js";
import { ask, isRecorded } from "./source.js";
import { emit, goTo, latestOnly, on, positionOf } from "./state.js";
import { colorName, points } from "./words.js";

const RETRY_SECONDS = 0.7;
/** A move holds if its win rate is this close to the better move's. */
const TOLERANCE = 0.04;

/** @type {{judged: Judged | null, marks: Mark[]}} */
export const retry = { judged: null, marks: [] };
const nextTry = latestOnly();

/** @param {GameNode} mistake */
export async function tryAgain({ parent, judged }) {
  if (!judged) return;
  await goTo(() => parent);
  retry.judged = judged;
  byId("retry").textContent = `${colorName(judged.color)} played ${judged.move} here. Find a better move.`;
  emit("look", "edit");
}

/** @param {Judged} judged @param {string} move @returns {Promise<[boolean, string]>} */
async function weigh({ best, move: played, color }, move) {
  const signal = nextTry();
  if (move === best) return [true, "is hein's move too"];
  if (move === played) return [false, "is the move of the game. Try another"];
  if (isRecorded || !best || !/\d/.test(best) || !/\d/.test(move))
    return [false, "is not hein's move. Try another"];
  const search = async (/** @type {string} */ only) =>
    (await ask("analyze", { ...positionOf(), only, time: RETRY_SECONDS }, signal)).moves[0];
  const own = await search(move);
  if (own.proven)
    return own.proven === color
      ? [true, "holds: it is proven to win"]
      : [false, "does not hold: it is proven to lose. Try another"];
  const [rate, bar] = [Number(own.win_rate), Number((await search(best)).win_rate)];
  if (rate >= bar - TOLERANCE) return [true, `holds, by an estimate of ${points(rate)}%`];
  return [
    false,
    `does not hold, by an estimate of ${points(rate)}% where ${points(bar)}% can be had. Try another`,
  ];
}

/** @param {string} cell */
export function takeTry(cell) {
  const { judged } = retry;
  if (!judged || isTaken(cell)) return Boolean(judged);
  byId("retry").textContent = `Weighing ${cell}…`;
  attempt(async () => {
    const [holds, words] = await weigh(judged, cell);
    byId("retry").textContent = `${cell} ${words}.`;
    retry.marks.push(holds ? { cell, kind: "best", text: "✓" } : { cell, kind: "poor", text: "✗" });
    emit("look");
  });
  return true;
}

export function setUpRetry() {
  on(["position", "tab"], () => {
    nextTry();
    Object.assign(retry, { judged: null, marks: [] });
    byId("retry").textContent = "";
  });
}
