// A genre's instance as tables that can be edited a cell at a time. The library says whether a clue is a good one.

/** @import {Instance} from "./channel.js" */

/**
 * The instance with each table that is written as `1.3/.2.` cut into its cells.
 * @param {Instance} instance
 * @returns {Instance}
 */
export function inTables(instance) {
  /** @param {unknown} line */
  const cut = (line) => (typeof line === "string" ? line.trim().split(line.includes(" ") ? /\s+/ : "") : line);
  const tables = Object.entries(instance).map(([name, value]) => {
    const rows = typeof value === "string" && /[/\s]/.test(value) ? value.trim().split(/[/\n]/) : value;
    return [name, Array.isArray(rows) ? rows.map(cut) : value];
  });
  return Object.fromEntries(tables);
}

/**
 * The instance as JSON with a row on each line, for the text box.
 * @param {Instance} instance
 */
export function asText(instance) {
  return JSON.stringify(instance).replaceAll("],", "],\n ").replaceAll(":[[", ":[\n [");
}

/**
 * The clues that bear on one cell: its own in each table, and the lists beside its row and its column.
 * @param {Instance} instance In tables.
 * @param {number} row
 * @param {number} col
 * @returns {{name: string, text: string, edited: (text: string) => Instance}[]}
 */
export function cluesAt(instance, row, col) {
  /** @param {string} text */
  const clue = (text) => (/^\d+$/.test(text) ? Number(text) : text || ".");
  const tables = Object.entries(instance).filter(([, rows]) => Array.isArray(rows));
  return tables.map(([name, rows]) => {
    const line = { rows: row, columns: col }[name];
    /** @param {string} text */
    const edited = (text) => {
      const copy = structuredClone(rows);
      if (line === undefined) copy[row][col] = clue(text.trim());
      else copy[line] = (text.match(/[^\s,]+/g) ?? []).map(clue);
      return { ...instance, [name]: copy };
    };
    return { name, text: String(line === undefined ? (rows[row]?.[col] ?? "") : (rows[line] ?? [])), edited };
  });
}
