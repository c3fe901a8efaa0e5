"use strict";
// Whatever comes from the record is set as text, never as markup.
const byId = (id) => document.getElementById(id);
const review = JSON.parse(byId("data").textContent);
const frames = review.frames;
const lastFrame = frames.length - 1;
const mistakes = frames.map((frame) => frame.move).filter((move) => move && move.mistake);
const kindOf = (move) => (move.threw_win ? "proven" : "estimated");
const titled = (word) => word[0].toUpperCase() + word.slice(1);
let current = 0;
let showsLine = false;

function draw(parent, tag, attributes, text = "") {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return parent.appendChild(element);
}

// The board. A hexagon's corners are 1 from its centre.
const centre = (column, row) => [Math.sqrt(3) * (column + row / 2), 1.5 * row];
const columnName = (column) => (column < 26 ? "" : "a") + String.fromCharCode(97 + (column % 26));

function corner([x, y], sixths, radius = 1) {
  const angle = (sixths * Math.PI) / 3;
  return [x + radius * Math.sin(angle), y - radius * Math.cos(angle)];
}

function drawEdges(board, width, height) {
  const along = (count, cell, corners) =>
    Array.from({ length: count }, (_, index) => corners.map((sixths) => corner(cell(index), sixths))).flat();
  const edges = [
    ["white", along(height, (row) => centre(0, row), [5, 4])],
    ["white", along(height, (row) => centre(width - 1, row), [1, 2])],
    ["black", along(width, (column) => centre(column, 0), [5, 0, 1])],
    ["black", along(width, (column) => centre(column, height - 1), [4, 3, 2])],
  ];
  for (const [, points] of edges) draw(board, "polyline", { class: "edge rim", points });
  for (const [color, points] of edges) draw(board, "polyline", { class: `edge ${color}`, points });
  const label = ([x, y], text) => draw(board, "text", { x, y }, text);
  for (let column = 0; column < width; column++) label(centre(column + 0.3, -1.3), columnName(column));
  for (let row = 0; row < height; row++) label(centre(-1.1, row), row + 1);
}

function drawBoard(frame) {
  const move = frame.move;
  const rows = showsLine ? move.rows_before : frame.rows;
  const connection = showsLine ? null : frame.connection;
  const [width, height] = [rows[0].length, rows.length];
  const [right, bottom] = centre(width - 1, height - 1);
  const board = byId("board");
  board.replaceChildren();
  board.setAttribute("viewBox", `-2.6 -2.6 ${right + 4} ${bottom + 4.1}`);
  drawEdges(board, width, height);

  const places = new Map();
  const disc = (name, r, style) => {
    const [cx, cy] = places.get(name);
    draw(board, "circle", { class: style, cx, cy, r, "data-cell": name });
  };
  rows.forEach((letters, row) =>
    [...letters].forEach((letter, column) => {
      const [name, place] = [columnName(column) + (row + 1), centre(column, row)];
      places.set(name, place);
      const carries = connection?.carrier.includes(name);
      const isPart = carries || connection?.stones.includes(name);
      const points = [0, 1, 2, 3, 4, 5].map((sixths) => corner(place, sixths));
      draw(draw(board, "polygon", { class: isPart ? "cell carrier" : "cell", points }), "title", {}, name);
      if (carries) disc(name, name === connection.key ? 0.34 : 0.12, "dot");
      if (letter !== ".") disc(name, 0.72, letter === "B" ? "stone black" : "stone white");
    }),
  );

  if (showsLine) {
    move.better_line.forEach(([color, name], index) => {
      disc(name, 0.7, `stone planned ${color}`);
      const [x, y] = places.get(name);
      draw(board, "text", { class: color, x, y }, index + 1);
    });
  } else if (move && places.has(move.move)) {
    disc(move.move, 0.2, `last ${move.color}`);
    if (move.mistake) disc(move.move, 0.78, "fault");
    if (move.mistake && places.has(move.better)) {
      const tip = (_, index) => corner(places.get(move.better), 0.6 * index, index % 2 ? 0.3 : 0.72);
      draw(board, "polygon", { class: "better", points: Array.from({ length: 10 }, tip) });
    }
  }
}

// The graph. Black's share is the dark area.
const plot = { left: 42, right: 470, top: 10, bottom: 170, width: 480, height: 196 };
const plotX = (number) => plot.left + ((plot.right - plot.left) * number) / Math.max(lastFrame, 1);
const plotY = (rate) => plot.bottom - (plot.bottom - plot.top) * rate;

function drawGraph() {
  const graph = byId("graph");
  graph.setAttribute("viewBox", `0 0 ${plot.width} ${plot.height}`);
  const band = (from, to, style) =>
    draw(graph, "rect", { x: from, y: plot.top, width: to - from, height: plot.bottom - plot.top, ...style });
  const hatch = { id: "hatch", width: 7, height: 7, patternUnits: "userSpaceOnUse", patternTransform: "rotate(45)" };
  draw(draw(graph, "pattern", hatch), "line", { class: "hatch", y2: 7 });
  band(plot.left, plot.right, { class: "white" });
  const curve = frames.map((frame, number) => [plotX(number), plotY(frame.black_win_rate)]);
  draw(graph, "polygon", { class: "black", points: [[plot.left, plot.bottom], ...curve, [plotX(lastFrame), plot.bottom]] });
  frames.forEach((frame, number) => {
    const [from, to] = [Math.max(number - 0.5, 0), Math.min(number + 0.5, lastFrame)];
    if (frame.proven) band(plotX(from), plotX(to), { fill: "url(#hatch)" });
  });
  draw(graph, "line", { class: "even", x1: plot.left, x2: plot.right, y1: plotY(0.5), y2: plotY(0.5) });
  for (const [rate, text] of [[1, "Black"], [0.5, "even"], [0, "White"]]) draw(graph, "text", { x: 19, y: plotY(rate) }, text);
  const step = 10 * Math.ceil(frames.length / 100);
  for (let number = 0; number <= lastFrame; number += step) draw(graph, "text", { x: plotX(number), y: plot.bottom + 16 }, number);
  draw(graph, "line", { id: "cursor", class: "cursor", y1: plot.top - 6, y2: plot.bottom + 6 });
  for (const move of mistakes) {
    const [x, y] = curve[move.number];
    if (move.threw_win) draw(graph, "polygon", { class: "proven", points: [x, y - 8, x + 8, y, x, y + 8, x - 8, y] });
    else draw(graph, "polygon", { class: "estimated", points: [x, y - 6, x + 6, y + 5, x - 6, y + 5] });
  }
  const follow = (event) => {
    const box = graph.getBoundingClientRect();
    const x = ((event.clientX - box.left) / box.width) * plot.width;
    show(Math.round(((x - plot.left) / (plot.right - plot.left)) * lastFrame));
  };
  graph.addEventListener("click", follow);
  graph.addEventListener("pointermove", (event) => event.buttons === 1 && follow(event));
}

function listMistakes() {
  for (const move of mistakes) {
    const button = document.createElement("button");
    const cost = move.threw_win ? "threw the win" : `lost ${Math.min(99, Math.round(100 * move.loss))}%`;
    const parts = [
      [kindOf(move), move.threw_win ? "\u25c6" : "\u25b3"],
      [`player ${move.color}`, `${move.number}. ${move.move}`],
      ["", move.better ? `${cost}; better ${move.better}` : cost],
    ];
    for (const [className, textContent] of parts) button.append(Object.assign(document.createElement("span"), { className, textContent }));
    button.dataset.number = move.number;
    button.addEventListener("click", () => {
      show(move.number);
      byId("game").scrollIntoView({ block: "nearest" });
    });
    byId(`${kindOf(move)}-mistakes`).appendChild(document.createElement("li")).append(button);
  }
}

function boardKey(frame) {
  if (showsLine) return `The numbered stones are the better line, in place of move ${current}.`;
  const star = frame.move?.mistake && frame.move.better_line.length ? "The star is the better move. " : "";
  if (!frame.connection) return star;
  const carrier = frame.connection.carrier.length ? "; the dotted ones are its carrier" : "";
  const key = frame.connection.key ? `, and ${frame.connection.key} comes first` : "";
  return `${star}The blue cells are ${titled(frame.connection.color)}'s connection${carrier}${key}.`;
}

function show(number, withLine = false) {
  current = Math.min(Math.max(number, 0), lastFrame);
  const frame = frames[current];
  const move = frame.move;
  const hasLine = Boolean(move?.better_line.length);
  showsLine = withLine && hasLine;
  drawBoard(frame);
  byId("counter").textContent = `${current} / ${lastFrame}`;
  byId("heading").textContent = move ? `Move ${current}: ${titled(move.color)} ${move.move}` : "The start";
  byId("outlook").textContent = frame.outlook + (current === review.proven_from ? ". From here on every position is proven." : "");
  byId("verdict").textContent = move?.verdict ?? "";
  byId("verdict").className = move ? kindOf(move) : "";
  byId("key").textContent = boardKey(frame);
  byId("line").textContent = showsLine ? "Back to the game" : `Show the better line${hasLine ? ` from ${move.better}` : ""}`;
  byId("line").disabled = !hasLine;
  byId("line").setAttribute("aria-pressed", showsLine);
  byId("first").disabled = byId("previous").disabled = current === 0;
  byId("last").disabled = byId("next").disabled = current === lastFrame;
  for (const end of ["x1", "x2"]) byId("cursor").setAttribute(end, plotX(current));
  for (const button of document.querySelectorAll("li button")) button.setAttribute("aria-current", Number(button.dataset.number) === current);
}

const actions = {
  first: () => show(0),
  previous: () => show(current - 1),
  next: () => show(current + 1),
  last: () => show(lastFrame),
  line: () => show(current, !showsLine),
};
const keys = {
  Home: actions.first,
  ArrowLeft: actions.previous,
  ArrowRight: actions.next,
  End: actions.last,
  b: actions.line,
  B: actions.line,
  ArrowUp: () => show(mistakes.findLast((move) => move.number < current)?.number ?? current),
  ArrowDown: () => show(mistakes.find((move) => move.number > current)?.number ?? current),
};
for (const [id, action] of Object.entries(actions)) byId(id).addEventListener("click", action);
document.addEventListener("keydown", (event) => {
  if (!keys[event.key] || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  keys[event.key]();
});

for (const id of ["black", "white", "summary"]) byId(id).textContent = review[id];
drawGraph();
listMistakes();
// Open at the move that the address names, or else at the worst mistake.
const weight = (move) => (move.threw_win ? 1 + move.number : move.loss);
const worst = mistakes.reduce((worse, move) => (worse && weight(worse) >= weight(move) ? worse : move), null);
const named = parseInt(location.hash.slice(1), 10);
show(Number.isNaN(named) ? (worst?.number ?? lastFrame) : named);
