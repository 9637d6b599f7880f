// A button on each cell of a picture's grid, which the arrow keys move among.

import { fill, h } from "./dom.js";
import { figure } from "./stage.js";

/** @import {Stage} from "./stage.js" */

/** A larger grid has cells too small to touch. */
const MOST_CELLS = 3600;

/** @type {Record<string, [number, number]>} */
export const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

/**
 * Rows and columns count from 0.
 * @typedef {object} CellListeners
 * @property {(row: number, col: number) => string} describe What a cell holds, for those who cannot see it.
 * @property {(row: number, col: number) => void} press
 * @property {() => void} [select] Another cell has the focus.
 * @property {(row: number, col: number, event: KeyboardEvent) => void} [key]
 */

export class Cells {
  #stage;
  #listeners;
  #grid = h("div", { className: "cells", role: "group", ariaLabel: "The grid. Move with the arrow keys" });
  /** @type {HTMLButtonElement[][]} */
  #buttons = [];
  /** The cell that last had the focus. @type {[number, number]} */
  selected = [0, 0];

  /**
   * @param {Stage} stage
   * @param {CellListeners} listeners
   */
  constructor(stage, listeners) {
    this.#stage = stage;
    this.#listeners = listeners;
    stage.overlay.append(this.#grid);
  }

  get rows() {
    return this.#buttons.length;
  }

  /** Follows a new picture. The buttons stay while the size does, and so does the focus. */
  refresh() {
    const [area] = this.#stage.parts(".cells");
    const [rows, cols] = area ? [figure(area, "data-rows"), figure(area, "data-cols")] : [0, 0];
    this.#grid.hidden = !area || rows * cols > MOST_CELLS;
    if (this.#grid.hidden) return;
    if (rows !== this.#buttons.length || cols !== this.#buttons[0].length) {
      this.#buttons = Array.from({ length: rows }, (_, row) =>
        Array.from({ length: cols }, (_, col) => this.#cell(row, col)),
      );
      this.#buttons[0][0].tabIndex = 0;
      this.selected = [0, 0];
      this.#grid.style.setProperty("--cols", String(cols));
      fill(this.#grid, ...this.#buttons.flat());
    }
    for (const [row, line] of this.#buttons.entries()) {
      for (const [col, cell] of line.entries()) {
        cell.ariaLabel = `Row ${row + 1}, column ${col + 1}: ${this.#listeners.describe(row, col)}`;
        cell.className = "";
      }
    }
    this.#stage.cover(this.#grid, area);
  }

  /**
   * Rings a cell until the next picture.
   * @param {number} row
   * @param {number} col
   * @param {string} [className]
   */
  ring(row, col, className = "ringed") {
    this.#buttons[row]?.[col]?.classList.add(className);
  }

  /**
   * @param {number} row
   * @param {number} col
   */
  #cell(row, col) {
    const cell = h("button", { type: "button", tabIndex: -1 });
    cell.onclick = () => {
      // Safari gives a button no focus when it is pressed.
      cell.focus();
      this.#listeners.press(row, col);
    };
    cell.onfocus = () => {
      for (const other of this.#buttons.flat()) other.tabIndex = other === cell ? 0 : -1;
      this.selected = [row, col];
      this.#listeners.select?.();
    };
    cell.onkeydown = (event) => {
      if (event.altKey || event.ctrlKey || event.metaKey) return;
      const step = ARROWS[event.key];
      if (!step || event.shiftKey) return this.#listeners.key?.(row, col, event);
      event.preventDefault();
      this.#buttons[row + step[0]]?.[col + step[1]]?.focus();
    };
    return cell;
  }
}
