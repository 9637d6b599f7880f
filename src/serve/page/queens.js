// The queens' board.

import { Address } from "./address.js";
import { board } from "./board.js";
import { toggle } from "./dom.js";

/** @type {import("./main.js").View} */
export function queens({ families }) {
  const none = /** @type {number[][]} */ ([]);
  const address = new Address("queens", {
    size: 8,
    placed: none,
    blocked: none,
    toroidal: false,
    tool: "placed",
    asked: "",
  });
  const { state } = address;

  /** @type {(cell: number[], row: number, col: number) => boolean} */
  const isAt = (cell, row, col) => cell[0] === row + 1 && cell[1] === col + 1;
  /** @type {(cells: number[][], row: number, col: number) => boolean} */
  const has = (cells, row, col) => cells.some((cell) => isAt(cell, row, col));
  /** Cells that a smaller board leaves out are kept, for when it grows again. @param {number[][]} cells */
  const onBoard = (cells) => cells.filter((cell) => Math.max(...cell) <= state.size);

  return board(families.queens, address, {
    title: "Queens",
    lead: "Put a queen on every row, so that no two share a column or a diagonal. Press a cell to place one or lift it.",
    captions: { size: "Size", toroidal: "Diagonals wrap round" },
    tools: toggle({ placed: "Place queens", blocked: "Block cells" }, state.tool, (tool) => address.amend({ tool })),
    instance: () => {
      const [placed, blocked] = [onBoard(state.placed), onBoard(state.blocked)];
      const unusual = { ...(placed.length && { placed }), ...(blocked.length && { blocked }) };
      return { puzzle: "queens", size: state.size, ...unusual, ...(state.toroidal && { toroidal: true }) };
    },
    describe: (row, col) =>
      has(state.placed, row, col) ? "a queen" : has(state.blocked, row, col) ? "blocked" : "empty",
    pressed: (row, col) => {
      const field = state.tool === "blocked" ? "blocked" : "placed";
      const others = state[field].filter((cell) => !isAt(cell, row, col));
      return { [field]: has(state[field], row, col) ? others : [...others, [row + 1, col + 1]] };
    },
    completed: (/** @type {{queens: number[]}} */ { queens }) => ({ placed: queens.map((col, row) => [row + 1, col]) }),
    missing: (/** @type {{queens: number[]}} */ { queens }) =>
      queens
        .map((col, row) => ({ row, col: col - 1, what: "a queen" }))
        .filter(({ row, col }) => !has(state.placed, row, col)),
    cleared: { placed: [], blocked: [] },
  });
}
