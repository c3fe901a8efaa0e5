// Answers that `hein review --html` has written into the page.

import { cellNames } from "./cells.js";
import { byId } from "./dom.js";

/** @typedef {{cells: string, to_move: Color, winner: Color | null, connection?: Connection | null}} RecordedBoard */
/** @typedef {{tree: FlatTree, boards: RecordedBoard[], review: Reviewed, result: Color | null}} RecordedGame */

/** @returns {Source} */
export function recordedSource() {
  /** @type {RecordedGame[]} */
  const games = JSON.parse(byId("recorded").textContent ?? "");
  let game = games[0];

  /** @param {FlatNode[]} line */
  function boardAfter(line) {
    const name = (/** @type {Step} */ { color, move, setup }) => JSON.stringify([color, move, setup]);
    const find = (/** @type {number} */ parent, /** @type {Step} */ step) =>
      game.tree.nodes.findIndex((node) => node.parent === parent && name(node) === name(step));
    const board = game.boards[line.slice(1).reduce(find, 0)];
    if (!board)
      throw new Error("This file holds only the game's own moves. Open the game in hein web to try others.");
    return board;
  }

  /** @param {Question} question */
  function answer(question) {
    if (question.do === "games") {
      const list = games.map(({ tree, review, result }) => ({
        ...review,
        ...tree,
        result,
        move_count: review.moves.at(-1)?.number ?? 0,
      }));
      return { games: list };
    }
    if (question.do === "read-record") return (game = games[Number(question.game) - 1] ?? game).tree;
    if (question.do === "review") return game.review;
    const board = boardAfter(/** @type {FlatNode[]} */ (question.nodes));
    if (question.do === "knowledge") return { winning_connection: board.connection };
    const stones = (/** @type {string} */ letter) =>
      cellNames(game.tree).filter((_, index) => board.cells[index] === letter);
    return { ...board, black: stones("B"), white: stones("W") };
  }

  return {
    start: async () => ({ record: "recorded", has_book: false }),
    send: async (question, take) => take({ done: true, result: answer(question) }),
  };
}
