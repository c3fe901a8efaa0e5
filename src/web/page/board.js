// Draws a board with marks, in units of a cell's radius.

import { byId, svg } from "./dom.js";
import { cellNames, columnName } from "./cells.js";
import { settings } from "./settings.js";

/** @typedef {[number, number]} Point */

/** @param {Point} point @returns {Point} */
function tilt([x, y]) {
  const angle = settings.shape === "diamond" ? -Math.PI / 6 : 0;
  return [x * Math.cos(angle) - y * Math.sin(angle), x * Math.sin(angle) + y * Math.cos(angle)];
}

/** @param {number} column @param {number} row */
const centre = (column, row) => tilt([Math.sqrt(3) * (column + row / 2), 1.5 * row]);

/** Clockwise from the top of a flat board. @param {Point} point @param {number} number @returns {Point} */
function corner([x, y], number) {
  const [right, down] = tilt([Math.sin((number * Math.PI) / 3), -Math.cos((number * Math.PI) / 3)]);
  return [x + right, y + down];
}

/** @param {Point} point */
const hexagon = (point) => [0, 1, 2, 3, 4, 5].map((number) => corner(point, number)).join(" ");

/** @param {number} length */
const upTo = (length) => [...Array(length).keys()];

/** @param {number} width @param {number} height */
function drawEdges(width, height) {
  const top = upTo(width).flatMap((column) => [5, 0].map((number) => corner(centre(column, 0), number)));
  const right = upTo(height).flatMap((row) => [1, 2].map((number) => corner(centre(width - 1, row), number)));
  const [from, far] = [top[top.length - 1], centre(width - 1, height - 1)];
  const shared = /** @type {Point} */ ([(from[0] + right[0][0]) / 2, (from[1] + right[0][1]) / 2]);
  const sides = Object.entries({ black: [...top, shared], white: [shared, ...right] }).flatMap(
    ([color, line]) =>
      [line, line.map(([x, y]) => [far[0] - x, far[1] - y])].map((points) => ({
        color,
        points: points.join(" "),
      })),
  );
  return [
    ...sides.map(({ points }) => svg("polyline", { class: "edge outline", points })),
    ...sides.map(({ color, points }) => svg("polyline", { class: `edge ${color}`, points })),
  ];
}

/** Browsers set tiny fonts badly, so this is a large one scaled down.
 * @param {string} text @param {Point} point @param {string} kind */
const boardText = (text, point, kind = "") =>
  svg("text", { class: kind, transform: `translate(${point}) scale(0.01)` }, text);

/** @param {Mark} mark @param {Point} point */
function drawMark({ cell, kind, text, small, strength = 1 }, point) {
  const group = svg("g", { class: kind, "data-cell": cell, transform: `translate(${point})` });
  if (kind === "proof" || kind === "refuted")
    group.append(svg("rect", { x: -0.56, y: -0.56, width: 1.12, height: 1.12, rx: 0.1 }));
  else if (kind === "heat")
    group.append(svg("polygon", { points: hexagon([0, 0]), "fill-opacity": 0.8 * strength }));
  else if (kind !== "sign") group.append(svg("circle", { r: kind === "carrier" ? 0.17 : 0.74 }));
  if (kind === "stone white") group.append(svg("circle", { class: "ring", r: 0.6 }));
  if (text) group.append(boardText(text, [0, small ? -0.16 : 0]));
  if (small) group.append(boardText(small, [0, 0.36], "small"));
  return group;
}

let drawnLayout = "";
/** @type {Map<string, Point>} */
let centres = new Map();
const markLayer = svg("g", {});

/** The cells stay from one call to the next, so that a click in the midst of one is not lost.
 * @param {{width: number, height: number}} size @param {Mark[]} marks */
export function drawBoard({ width, height }, marks) {
  const layout = [width, height, settings.shape, settings.coordinates].join();
  if (layout !== drawnLayout) {
    drawnLayout = layout;
    centres = new Map(
      cellNames({ width, height }).map((cell, index) => [
        cell,
        centre(index % width, Math.floor(index / width)),
      ]),
    );
    const labels =
      settings.coordinates === "off"
        ? []
        : [
            ...upTo(width).map((column) => ({ text: columnName(column), point: centre(column, -1.08) })),
            ...upTo(height).map((row) => ({ text: `${row + 1}`, point: centre(-1, row) })),
          ];
    const extent = [
      ...[...centres.values()].map((point) => ({ point, reach: 1.3 })),
      ...labels.map(({ point }) => ({ point, reach: 0.5 })),
    ];
    const [left, top] = [0, 1].map((axis) =>
      Math.min(...extent.map(({ point, reach }) => point[axis] - reach)),
    );
    const [right, bottom] = [0, 1].map((axis) =>
      Math.max(...extent.map(({ point, reach }) => point[axis] + reach)),
    );
    byId("board").setAttribute("viewBox", `${left} ${top} ${right - left} ${bottom - top}`);
    byId("board").replaceChildren(
      ...drawEdges(width, height),
      ...[...centres].map(([cell, point]) =>
        svg("polygon", { class: "cell", "data-cell": cell, points: hexagon(point) }),
      ),
      ...labels.map(({ text, point }) => boardText(text, point, "coordinate")),
      markLayer,
    );
  }
  const drawn = marks.flatMap((mark) => {
    const point = centres.get(mark.cell);
    return point ? [drawMark(mark, point)] : [];
  });
  markLayer.replaceChildren(...drawn);
}

/** @param {Event} event */
export const cellUnder = (event) => /** @type {Element} */ (event.target).getAttribute("data-cell");
