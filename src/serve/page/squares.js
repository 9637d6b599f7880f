// The grid of single-symbol squares.

import { Address } from "./address.js";
import { board } from "./board.js";

/** An open cell, and then the symbols in the order that the family names them. */
const SYMBOLS = ".XOABCDEFGHIJKLMNPQRSTUVWYZ";
/** A larger grid is sent without its givens, and the library then says why it is not drawn. */
const MOST_ROWS = 100;

/** @type {import("./main.js").View} */
export function squares({ families }) {
  const address = new Address("squares", {
    size: 6,
    colors: 2,
    shape: "square",
    given: /** @type {string[]} */ ([]),
    asked: "",
  });
  const { state } = address;

  const usable = () => SYMBOLS.slice(0, state.colors + 1);
  /** @type {(row: number, col: number) => string} */
  const at = (row, col) => [...usable()].find((symbol) => symbol === state.given[row]?.[col]) ?? ".";
  /** @param {(row: number, col: number) => string} symbol */
  const rows = (symbol) => {
    const side = [...Array(Math.max(0, Math.min(Math.trunc(state.size), MOST_ROWS))).keys()];
    return side.map((row) => side.map((col) => symbol(row, col)).join(""));
  };

  return board(families.squares, address, {
    title: "Squares",
    lead: "Fill the grid so that no square has one symbol on all four corners. Press a cell to change its symbol.",
    captions: { size: "Size", colors: "Symbols", shape: "Forbidden shape" },
    instance: () => {
      const { size, colors, shape } = state;
      const given = size <= MOST_ROWS && /[^.]/.test(rows(at).join("")) && { given: rows(at) };
      return {
        puzzle: "squares",
        size,
        ...(colors !== 2 && { colors }),
        ...(shape !== "square" && { shape }),
        ...given,
      };
    },
    describe: (row, col) => at(row, col).replace(".", "open"),
    pressed: (row, col) => {
      const next = usable()[usable().indexOf(at(row, col)) + 1] ?? ".";
      return { given: rows((r, c) => (r === row && c === col ? next : at(r, c))) };
    },
    completed: ({ grid }) => ({ given: grid }),
    missing: (/** @type {{grid: string[]}} */ { grid }) =>
      grid
        .flatMap((line, row) => [...line].map((what, col) => ({ row, col, what })))
        .filter(({ row, col }) => at(row, col) === "."),
    cleared: { given: [] },
  });
}
