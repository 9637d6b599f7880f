// The cells and lines of a genre's picture. Each is named as in a solution: `grid`, `across` or `down`, then its
// row and its column, here from 0.

import { figure } from "./stage.js";

/** @import {Stage} from "./stage.js" */

/**
 * @typedef {[string, number, number]} Place
 * @typedef {Record<string, (number | null)[][]>} Work Shaped like a solution, with null where nothing is filled in.
 */

/**
 * @param {Element} target
 * @returns {Place}
 */
export function placeOf(target) {
  const kind = target.getAttribute("data-kind") ?? "cell";
  return [kind === "cell" ? "grid" : kind, figure(target, "data-row") - 1, figure(target, "data-column") - 1];
}

/**
 * The place that the library calls `down[2,3]`, say. A name that is none of the work's tables is of a cell.
 * @param {string} name
 * @param {Work} work
 * @returns {Place}
 */
export function placeNamed(name, work) {
  const [, table = "", row, col] = /(\w+)\[(\d+), ?(\d+)\]/.exec(name) ?? [];
  return [Object.hasOwn(work, table) ? table : "grid", Number(row) - 1, Number(col) - 1];
}

/**
 * Work with nothing filled in: the lines if the picture has any, and otherwise the cells.
 * @param {Stage} stage
 */
export function blankWork(stage) {
  const places = stage.parts("[data-kind]").map(placeOf);
  const lines = places.filter(([table]) => table !== "grid");
  /** @type {Work} */
  const work = {};
  for (const [table, row, col] of lines.length > 0 ? lines : places) {
    work[table] ??= [];
    work[table][row] ??= [];
    work[table][row][col] = null;
  }
  return work;
}

/**
 * Work of the same shape, with these values.
 * @param {Work} work
 * @param {(place: Place, value: number | null) => number | null} value
 * @returns {Work}
 */
export function mapWork(work, value) {
  const mapped = Object.entries(work).map(([table, rows]) => [
    table,
    rows.map((line, row) => line.map((old, col) => value([table, row, col], old))),
  ]);
  return Object.fromEntries(mapped);
}

/**
 * @param {Work} work
 * @param {Place} place
 */
export function valueAt(work, [table, row, col]) {
  return work[table]?.[row]?.[col] ?? null;
}

/**
 * Gives a class to just those places of the picture that pass a test.
 * @param {Stage} stage
 * @param {string} className
 * @param {(place: Place) => boolean} test
 */
export function mark(stage, className, test) {
  for (const target of stage.parts("[data-kind]")) target.classList.toggle(className, test(placeOf(target)));
}

/**
 * Puts a small ring on each place that is known to be empty, of which the library draws nothing.
 * @param {Stage} stage
 * @param {Work} work
 */
export function ringEmpty(stage, work) {
  for (const target of stage.parts("[data-kind]").filter((target) => valueAt(work, placeOf(target)) === 0)) {
    const { x, y, width, height } = target.getBBox();
    const ring = document.createElementNS("http://www.w3.org/2000/svg", "circle");
    const attributes = { class: "empty", cx: x + width / 2, cy: y + height / 2, r: width / 14 };
    for (const [name, value] of Object.entries(attributes)) ring.setAttribute(name, String(value));
    target.after(ring);
  }
}
