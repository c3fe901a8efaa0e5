// Live analysis. It asks in short slices, and the engine keeps its tree from one to the next.

import { cellUnder } from "./board.js";
import { attempt, byId, field, html, onClick } from "./dom.js";
import { enterMove, isTaken } from "./editing.js";
import { ask } from "./source.js";
import { emit, latestOnly, on, positionOf, state } from "./state.js";
import { showLine } from "./view.js";
import { brief, colorName, outlookOf, points } from "./words.js";

const FIRST_SECONDS = 0.05;
const SLICE_SECONDS = 0.3;
/** A tab that is left open must not run a battery down. */
const MOST_SECONDS = 600;
const MOST_LISTED = 5;
const MOST_MARKED = 12;

/** @type {{report: Analysed | null, only: string | null, isPicking: boolean}} */
export const analysis = { report: null, only: null, isPicking: false };
const nextAnalysis = latestOnly();

const triedMoves = () => analysis.report?.moves.filter((found) => found.win_rate !== null) ?? [];

/** @returns {Mark[]} */
export function candidateMarks() {
  const tried = triedMoves();
  const shown = tried
    .filter((found, place) => !place || found.visits * 200 >= tried[0].visits)
    .slice(0, MOST_MARKED);
  return shown.map(({ move: cell, win_rate, visits, proven }, place) => {
    if (proven)
      return proven === state.shown.to_move
        ? { cell, kind: "proof", text: "W" }
        : { cell, kind: "refuted", text: "L" };
    const isPoor = Number(win_rate) < Number(tried[0].win_rate) - 0.1;
    return {
      cell,
      kind: !place ? "best" : isPoor ? "poor" : "estimate",
      text: points(Number(win_rate)),
      small: brief(visits),
    };
  });
}

/** @param {string | null | undefined} cell */
function previewLine(cell) {
  const line = triedMoves().find((found) => found.move === cell)?.pv ?? [];
  if (line.length > 1 || state.line.length) showLine(line.length > 1 ? line : []);
}

/** The row or the cell that the pointer rests on. @type {{value: string | null} | null} */
let pointedAt = null;

/** @param {{value: string | null} | null} target */
function pointAt(target) {
  pointedAt = target;
  previewLine(target?.value);
}

// The rows stay, so that the focus and the pointer do not lose them as the figures change.
const candidateRows = Array.from({ length: MOST_LISTED }, () => {
  const row = html("button", { hidden: true, onclick: () => attempt(() => enterMove(row.value)) });
  row.onpointerenter = () => pointAt(row);
  row.onpointerleave = () => pointAt(null);
  row.onfocus = () => previewLine(row.value);
  row.onblur = () => previewLine(null);
  row.append(
    html("b", {}),
    html("span", {}),
    html("span", { className: "quiet" }),
    html("span", { className: "quiet" }),
  );
  return row;
});

function drawAnalysis() {
  const { report, only, isPicking } = analysis;
  const blackRate = !report ? 0.5 : report.to_move === "black" ? report.win_rate : 1 - report.win_rate;
  byId("outlook").textContent = !report
    ? ""
    : only
      ? `After ${only}: ${outlookOf(blackRate, report.moves[0]?.proven)}`
      : outlookOf(blackRate, report.proven);
  byId("outlook").className = report?.proven ? "proven" : "";
  byId("visits").textContent = report ? `${brief(report.visits)} visits` : "";
  byId("balance").style.setProperty("--rate", `${100 * blackRate}%`);
  const swapAdvice =
    typeof report?.swap === "boolean"
      ? `${colorName(report.to_move)} should ${report.swap ? "" : "not "}swap.`
      : "";
  byId("advice").textContent = isPicking ? "Choose the move on the board." : swapAdvice;
  byId("pick").ariaPressed = `${isPicking}`;
  byId("all-moves").hidden = !only;
  candidateRows.forEach((row, place) => {
    const found = triedMoves()[place];
    row.hidden = !found;
    if (!found) return;
    const rate = found.proven
      ? found.proven === state.shown.to_move
        ? "wins"
        : "loses"
      : `${points(Number(found.win_rate))}%`;
    row.value = found.move;
    row.children[1].className = found.proven ? "proven" : "";
    [found.move, rate, brief(found.visits), found.pv.slice(1).join(" ")].forEach(
      (text, column) => (row.children[column].textContent = text),
    );
  });
  // A line changes with each report, and a row's move may too.
  const previewed = pointedAt ?? candidateRows.find((row) => row.matches(":focus-visible"));
  if (previewed) previewLine(previewed.value);
  emit("look");
}

async function think() {
  const signal = nextAnalysis();
  if (!field("thinking").checked) analysis.report = null;
  drawAnalysis();
  if (state.tab !== "analysis" || !field("thinking").checked || document.hidden || state.shown.winner) return;
  const fields = { ...positionOf(), only: analysis.only, swap: !analysis.only };
  for (
    let [time, spent, visits] = [FIRST_SECONDS, 0, 0];
    spent < MOST_SECONDS;
    spent += time, time = SLICE_SECONDS
  ) {
    const report = (analysis.report = await ask("analyze", { ...fields, time }, signal));
    drawAnalysis();
    // A book's answer stays the same, too.
    if (report.proven || report.moves[0]?.proven || (report.visits === visits && visits > 1)) return;
    visits = report.visits;
  }
}

/** @param {string | null} only */
function searchOnly(only) {
  Object.assign(analysis, { only, report: null, isPicking: false });
  return think();
}

/** @param {string} cell */
export function pickCell(cell) {
  if (!analysis.isPicking) return false;
  if (!isTaken(cell)) attempt(() => searchOnly(cell));
  return true;
}

export function setUpAnalysis() {
  byId("candidates").append(...candidateRows);
  on(["position", "tab"], () => (pointedAt = null));
  on(["position"], () => searchOnly(null));
  on(["tab"], think);
  document.addEventListener("visibilitychange", () => attempt(think));
  byId("thinking").addEventListener("change", () => attempt(think));
  onClick("all-moves", () => searchOnly(null));
  onClick("pick", () => {
    analysis.isPicking = !analysis.isPicking;
    drawAnalysis();
  });
  const isPreviewing = (/** @type {PointerEvent} */ event) =>
    state.tab === "analysis" && event.pointerType === "mouse";
  byId("board").addEventListener(
    "pointerover",
    (event) => isPreviewing(event) && pointAt({ value: cellUnder(event) }),
  );
  byId("board").addEventListener("pointerleave", (event) => isPreviewing(event) && pointAt(null));
}
