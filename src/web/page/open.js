// Opens records and new boards. The engine reads them; a bad one leaves the board as it was.

import { attempt, byId, dialog, field, html, notify, onClick, showDialog } from "./dom.js";
import { reviewGame } from "./review.js";
import { ask, isRecorded } from "./source.js";
import { load, state } from "./state.js";
import { lineFrom, moveNodes } from "./tree.js";
import { colorName } from "./words.js";

/** The number of the game on the board, among those of its record. */
export const opened = { game: 1 };

/** @param {object} record @param {number} game */
export async function openGame(record, game) {
  const tree = await ask("read-record", { ...record, game });
  opened.game = game;
  await load(tree);
  for (const open of document.querySelectorAll("dialog")) open.close();
  notify("");
  if (isRecorded && moveNodes(lineFrom(state.root)).length) await reviewGame();
}

/** @param {Listed} game */
function gameTitle({ error, black_player, white_player, width, height, move_count, result }) {
  const players = `${black_player ?? colorName("black")} v ${white_player ?? colorName("white")}`;
  return (
    error ??
    `${players}, ${width}x${height}, ${move_count} moves${result ? `, ${colorName(result)} won` : ""}`
  );
}

/** Lists a record's games for the button, and returns their number. @param {object} record */
export async function listGames(record) {
  const { games } = await ask("games", record);
  if (games.every((game) => game.error)) throw new Error(games[0]?.error ?? "The record has no game.");
  const row = (/** @type {Listed} */ game, /** @type {number} */ place) =>
    html(
      "button",
      { disabled: Boolean(game.error), onclick: () => attempt(() => openGame(record, place + 1)) },
      `${place + 1}. ${gameTitle(game)}`,
    );
  byId("game-list").replaceChildren(...games.map(row));
  byId("games").hidden = games.length < 2;
  return games.length;
}

/** @param {object} record */
export async function openRecord(record) {
  if ((await listGames(record)) === 1) return openGame(record, 1);
  dialog("open").close();
  showDialog("games");
}

/** @param {string | number[]} record */
function openInput(record) {
  if (!record.length) throw new Error("The record is empty.");
  // An address of this page holds a record's fields.
  const address = typeof record === "string" && /^https?:\S*#((size|record)=\S*)$/.exec(record.trim());
  const size = (dialog("open").open && field("record-size").value.trim()) || null;
  return openRecord(address ? recordIn(address[1]) : { record, size });
}

/** The record that the part of an address after its `#` holds. @param {string} fragment */
export function recordIn(fragment) {
  const fields = new URLSearchParams(fragment);
  return { record: fields.get("record"), size: fields.get("size") };
}

/** As bytes, since the engine knows a record's encodings. @param {File | undefined} file */
async function openFile(file) {
  if (file && file.size > 8 << 20) throw new Error(`${file.name} is over 8 MiB.`);
  if (file) await openInput([...new Uint8Array(await file.arrayBuffer())]);
}

export function setUpOpening() {
  onClick("games", () => showDialog("games"));
  if (isRecorded) return;
  onClick("new", () => showDialog("new"));
  onClick("open", () => showDialog("open"));
  onClick("new-start", () => openRecord({ size: field("new-size").value.trim() }));
  byId("new-size").addEventListener("keydown", ({ key }) => key === "Enter" && byId("new-start").click());
  onClick("open-record", () => openInput(field("record").value));
  byId("file").addEventListener("change", () =>
    attempt(() => openFile(field("file").files?.[0])).then(() => (field("file").value = "")),
  );
  document.addEventListener("paste", (event) => {
    if (/** @type {Element} */ (event.target).matches("input, textarea")) return;
    attempt(() => openInput(event.clipboardData?.getData("text") ?? ""));
  });
  document.addEventListener("dragover", (event) => event.preventDefault());
  document.addEventListener("drop", (event) => {
    event.preventDefault();
    const [file, text] = [event.dataTransfer?.files[0], event.dataTransfer?.getData("text") ?? ""];
    attempt(() => (file ? openFile(file) : openInput(text)));
  });
}
