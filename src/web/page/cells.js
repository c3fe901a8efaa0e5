// The names of cells.

/** @param {number} column */
export const columnName = (column) => (column < 26 ? "" : "a") + String.fromCharCode(97 + (column % 26));

/** In row order. @param {{width: number, height: number}} size */
export const cellNames = ({ width, height }) =>
  Array.from(
    { length: width * height },
    (_, index) => columnName(index % width) + (Math.floor(index / width) + 1),
  );
