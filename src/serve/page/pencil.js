// Filling a genre's puzzle in by hand. What may be written is learnt from the picture and from a solution.

import { ARROWS } from "./cells.js";
import { button, fill, h } from "./dom.js";
import { mapWork, valueAt } from "./places.js";

/** @import {Place, Work} from "./places.js" */

/** A press goes through the values if there are no more than this. More are chosen from the keypad. */
const MOST_CYCLED = 2;

export class Pencil {
  keypad = h("div", { className: "row keypad" });
  /** @type {Work} */
  work = {};
  /** The greatest value to offer. */
  #most = 1;
  #changed;
  #selected;

  /**
   * @param {(work: Work) => void} changed
   * @param {() => [number, number]} selected The row and the column of the cell that has the focus.
   */
  constructor(changed, selected) {
    this.#changed = changed;
    this.#selected = selected;
  }

  get drawsLines() {
    return Object.hasOwn(this.work, "across");
  }

  get writesNumbers() {
    return this.#most > MOST_CYCLED;
  }

  /** @param {Work | undefined} solution */
  learn(solution) {
    const most = Object.values(solution ?? {})
      .flat(2)
      .reduce((/** @type {number} */ most, value) => Math.max(most, value ?? 0), 1);
    // Nine keys, unless the grid's side sets their number, give nothing away.
    this.#most = most <= MOST_CYCLED || most === solution?.grid?.length ? most : Math.max(most, 9);
    const write = (/** @type {number | null} */ value) => () => this.write(["grid", ...this.#selected()], value);
    const keys = Array.from({ length: this.#most }, (_, key) => button(String(key + 1), write(key + 1)));
    fill(this.keypad, ...(this.writesNumbers ? [...keys, button("Erase", write(null))] : []));
  }

  /**
   * @param {Place} place
   * @param {number | null} value
   */
  write(place, value) {
    this.#changed(mapWork(this.work, (other, old) => (String(other) === String(place) ? value : old)));
  }

  /**
   * Goes from open through the values to known to be empty, and back to open.
   * @param {Place} place
   */
  press(place) {
    const old = valueAt(this.work, place);
    if (!this.writesNumbers) this.write(place, old === null ? 1 : old === 0 ? null : old < this.#most ? old + 1 : 0);
  }

  /**
   * @param {number} row
   * @param {number} col
   * @param {KeyboardEvent} event
   * @param {number} rows How many rows of cells there are.
   */
  key(row, col, { key, shiftKey }, rows) {
    const step = ARROWS[key];
    if (this.drawsLines && shiftKey && step) {
      // Lines run along the cells' sides if there is a row of them more than of cells, and otherwise join the cells.
      const isOnSides = this.work.across.length > rows;
      const table = (step[0] === 0) === isOnSides ? "down" : "across";
      const [down, right] = step.map((move) => (isOnSides ? Math.max(move, 0) : Math.min(move, 0)));
      this.press([table, row + down, col + right]);
    } else if (key === "Delete" || key === "Backspace") {
      this.write(["grid", row, col], null);
    } else if (/^\d$/.test(key) && this.writesNumbers) {
      const longer = 10 * (valueAt(this.work, ["grid", row, col]) ?? 0) + Number(key);
      this.write(["grid", row, col], (longer <= this.#most ? longer : Number(key)) || null);
    }
  }
}
