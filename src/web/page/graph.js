// The win rate along the main line.

import { attempt, byId, svg } from "./dom.js";
import { goTo, on, state } from "./state.js";
import { lineFrom, moveNodes } from "./tree.js";
import { colorName } from "./words.js";

const [GRAPH_WIDTH, GRAPH_HEIGHT, GRAPH_MARGIN] = [400, 130, 8];

/** @param {Judged} judged */
export const mistakeSign = (judged) => (judged.threw_win ? "◆" : "▲");

function drawGraph() {
  const nodes = moveNodes(lineFrom(state.root));
  const step = (GRAPH_WIDTH - GRAPH_MARGIN) / nodes.length;
  const known = nodes.flatMap(({ judged }, place) =>
    judged
      ? [
          {
            judged,
            x: (place + 1) * step,
            y: GRAPH_MARGIN + (1 - judged.black_win_rate) * (GRAPH_HEIGHT - 2 * GRAPH_MARGIN),
          },
        ]
      : [],
  );
  if (!known.length) return byId("graph").replaceChildren();
  const [first, last, below] = [known[0], known[known.length - 1], GRAPH_HEIGHT + 1];
  const outline = [
    [first.x - step, below],
    [first.x - step, first.y],
    ...known.map(({ x, y }) => [x, y]),
    [last.x + GRAPH_MARGIN, last.y],
    [last.x + GRAPH_MARGIN, below],
  ];
  const now = (nodes.indexOf(state.node) + 1) * step;
  byId("graph").replaceChildren(
    svg(
      "pattern",
      { id: "hatch", width: 7, height: 7, patternUnits: "userSpaceOnUse" },
      svg("path", { class: "hatch", d: "M0 7 7 0" }),
    ),
    svg("polygon", { class: "area", points: outline.join(" ") }),
    ...known
      .filter(({ judged }) => judged.proven)
      .map(({ x }) =>
        svg("rect", { x: x - step / 2, width: step, height: GRAPH_HEIGHT, fill: "url(#hatch)" }),
      ),
    svg("path", { class: "even", d: `M0 ${GRAPH_HEIGHT / 2}H${GRAPH_WIDTH}` }),
    svg("text", { class: "side", x: 4, y: 10 }, `${colorName("black")} ahead`),
    svg("text", { class: "side", x: 4, y: GRAPH_HEIGHT - 10 }, `${colorName("white")} ahead`),
    svg("path", { class: "now", d: `M${now} 0V${GRAPH_HEIGHT}` }),
    ...known
      .filter(({ judged }) => judged.mistake)
      .map(({ judged, x, y }) => svg("text", { x, y }, mistakeSign(judged))),
  );
}

export function setUpGraph() {
  on(["edit", "look"], drawGraph);
  byId("graph").addEventListener("click", ({ clientX }) => {
    const [box, nodes] = [byId("graph").getBoundingClientRect(), moveNodes(lineFrom(state.root))];
    const share = ((clientX - box.left) / box.width) * (GRAPH_WIDTH / (GRAPH_WIDTH - GRAPH_MARGIN));
    attempt(() =>
      goTo(() => nodes[Math.min(nodes.length, Math.round(share * nodes.length)) - 1] ?? state.root),
    );
  });
}
