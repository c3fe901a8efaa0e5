// Colours and figures as the page names them.

import { settings } from "./settings.js";

/** @param {Color} color @returns {Color} */
export const opponent = (color) => (color === "black" ? "white" : "black");

/** @param {Color} color */
export const colorName = (color) =>
  (settings.stones === "red-blue" ? { black: "Red", white: "Blue" } : { black: "Black", white: "White" })[
    color
  ];

/** An estimate never reads as 0 or 100: those are for proofs. @param {number} rate */
export const points = (rate) => `${Math.min(99, Math.max(1, Math.round(100 * rate)))}`;

/** @param {number} number */
export const brief = (number) => number.toLocaleString("en", { notation: "compact" });

/** @param {number} blackRate @param {Color | null} proven */
export function outlookOf(blackRate, proven) {
  if (proven) return `${colorName(proven)} wins: proven`;
  return `${colorName(blackRate >= 0.5 ? "black" : "white")} ${points(Math.max(blackRate, 1 - blackRate))}%`;
}
