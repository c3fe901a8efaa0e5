// The review of the main line: its mistakes, their better moves and their punishments.

import { attempt, byId, field, html, onClick } from "./dom.js";
import { mistakeSign } from "./graph.js";
import { retry, takeTry, tryAgain } from "./retry.js";
import { ask } from "./source.js";
import { emit, goTo, latestOnly, on, positionOf, state } from "./state.js";
import { flatten, lineFrom, moveNodes } from "./tree.js";
import { connectionMarks, panels, showLine } from "./view.js";
import { colorName, outlookOf } from "./words.js";

let isReviewing = false;
const nextReview = latestOnly();
const nextProof = latestOnly();
/** The connection that proves the position, where one can be shown. @type {Connection | null} */
let shownProof = null;

/** @param {boolean} isOn */
function setReviewing(isOn) {
  isReviewing = isOn;
  byId("run-review").textContent = isOn ? "Stop" : "Review the game";
  byId("review-progress").hidden = !isOn;
  // One engine serves the tab, and the review has it.
  for (const tab of ["analysis", "play", "solve"]) field(`${tab}-tab`).disabled = isOn;
  return nextReview();
}

export async function reviewGame() {
  const line = lineFrom(state.root);
  const nodes = moveNodes(line);
  if (!nodes.length && !isReviewing) throw new Error("There are no moves to review yet.");
  const signal = setReviewing(!isReviewing);
  /** @param {Reviewed} review */
  const take = ({ moves, caution, progress = 1 }) => {
    for (const judged of moves) nodes[judged.number - 1].judged = judged;
    state.caution = caution ?? "";
    field("review-progress").value = `${progress}`;
    emit("edit", "look");
  };
  try {
    const fields = { width: state.width, height: state.height, nodes: flatten(line), report_every: 0.4 };
    if (isReviewing) take(await ask("review", fields, signal, take));
  } finally {
    if (!signal.aborted) setReviewing(false);
  }
}

export async function showBetterLine() {
  const { judged, parent } = state.node;
  if (!judged?.mistake) return;
  await goTo(() => parent);
  showLine(judged.pv);
}

/** @param {string} text @param {() => unknown} action */
const actionButton = (text, action) => html("button", { onclick: () => attempt(action) }, text);

function drawVerdict() {
  const { node } = state;
  const { judged } = node;
  if (!judged || retry.judged) return byId("verdict").replaceChildren();
  const outlook = html(
    "strong",
    {},
    `${outlookOf(judged.black_win_rate, judged.proven)}${judged.proven ? "" : " (estimate)"}. `,
  );
  const punishment = judged.punishment?.pv ?? [];
  const actions = !judged.mistake
    ? []
    : [
        actionButton("Try again", () => tryAgain(node)),
        ...(judged.pv.length ? [actionButton("Better line", showBetterLine)] : []),
        ...(punishment.length
          ? [actionButton("Punishment", () => showLine(state.line.length ? [] : punishment))]
          : []),
      ];
  byId("verdict").replaceChildren(
    html(
      "p",
      {},
      outlook,
      judged.verdict ?? "",
      punishment.length ? ` Punished by ${punishment.slice(0, 5).join(" ")}.` : "",
    ),
    html("p", { className: "row" }, ...actions),
  );
}

function drawMistakes() {
  const nodes = moveNodes(lineFrom(state.root));
  const rows = nodes.flatMap((node) => {
    const { judged } = node;
    if (!judged?.mistake) return [];
    const row = actionButton(
      `${mistakeSign(judged)} ${judged.number}. ${colorName(judged.color)} ${judged.move}`,
      () => goTo(() => node),
    );
    const cost = judged.threw_win ? "threw the win" : `severity ${judged.severity.toFixed(2)}`;
    row.append(
      html(
        "span",
        { className: "quiet" },
        judged.best && !retry.judged ? `${cost}; better ${judged.best}` : cost,
      ),
    );
    return [row];
  });
  const isJudged = nodes.some(({ judged }) => judged);
  const focused = [...byId("mistakes").children].findIndex((row) => row === document.activeElement);
  byId("mistakes").replaceChildren(
    ...rows,
    ...(isJudged && !rows.length && !isReviewing ? ["No mistake was found."] : []),
  );
  rows[focused]?.focus();
  byId("review-key").textContent = isJudged
    ? `◆ is a proven mistake and ▲ an estimated one. Hatched positions are proven. ${state.caution}`
    : "It takes about 30 seconds.";
}

async function findProof() {
  const signal = nextProof();
  shownProof = null;
  if (state.tab !== "review" || !state.node.judged?.proven) return;
  shownProof = (await ask("knowledge", positionOf(), signal)).winning_connection;
  emit("look");
}

/** @returns {Mark[]} */
function reviewMarks() {
  if (retry.judged) return retry.marks;
  const { mistake, best } = state.node.judged ?? {};
  const better = mistake && best ? [{ cell: best, kind: "ringed", text: "★" }] : [];
  return [
    ...(shownProof ? connectionMarks(shownProof) : []).filter(({ cell }) => cell !== better[0]?.cell),
    ...better,
  ];
}

export function setUpReview() {
  panels.review = { marks: reviewMarks, takeCell: takeTry };
  onClick("run-review", reviewGame);
  on(["game"], () => setReviewing(false));
  on(["position", "tab"], findProof);
  on(["edit"], drawVerdict);
  on(["edit"], drawMistakes);
}
