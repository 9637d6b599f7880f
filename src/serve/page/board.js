// What the queens and the squares share: a grid that is filled in by hand, and the questions that are asked of it.

import { Cells } from "./cells.js";
import { Channel } from "./channel.js";
import { button, fill, h, layout, randomSeed, row } from "./dom.js";
import { fields } from "./fields.js";
import { Outcome } from "./outcome.js";
import { Share } from "./share.js";
import { Stage } from "./stage.js";

/** @import {Address} from "./address.js" */
/** @import {Instance} from "./channel.js" */
/** @import {Child} from "./dom.js" */
/** @import {Family} from "./main.js" */

/**
 * How one family writes its cells in an instance. It says nothing of which boards are right.
 * @typedef {object} Notation
 * @property {string} title
 * @property {string} lead
 * @property {Record<string, string>} captions The fields that get a control.
 * @property {Child} [tools]
 * @property {() => Instance} instance
 * @property {(row: number, col: number) => string} describe
 * @property {(row: number, col: number) => object} pressed The changes that a press on a cell makes.
 * @property {(solution: any) => object} completed The changes that fill a solution in.
 * @property {(solution: any) => {row: number, col: number, what: string}[]} missing What a solution adds.
 * @property {object} cleared
 */

/**
 * @param {Family} family
 * @param {Address<any>} address
 * @param {Notation} notation
 */
export function board(family, address, notation) {
  const [stage, outcome, previews, controls] = [new Stage(), new Outcome(), new Channel(), h("div")];
  const share = new Share(stage);
  const press = (/** @type {number} */ row, /** @type {number} */ col) => change(notation.pressed(row, col));
  const cells = new Cells(stage, { describe: notation.describe, press });

  /** @param {object} changes */
  function change(changes) {
    address.push({ ...changes, asked: "" });
    redraw();
  }

  /** Draws the board, and then answers the question that the address holds. */
  async function redraw() {
    outcome.drop();
    const instance = notation.instance();
    const reply = await previews.follow({ task: "preview", instance });
    if (!reply || JSON.stringify(instance) !== JSON.stringify(notation.instance())) return;
    share.show(reply.echo);
    outcome.judge(reply.report, "No rule is broken so far.");
    if (!reply.report.picture) return stage.fade();
    stage.show(reply.report.picture);
    cells.refresh();
    if (address.state.asked === "hint") hint();
    else if (["count", "check"].includes(address.state.asked)) answer(address.state.asked);
  }

  /** @param {string} question */
  function ask(question) {
    address.amend({ asked: question });
    redraw();
  }

  /** @param {string} question A full board is checked by solving it. */
  function answer(question) {
    return outcome.run(
      { task: question === "count" ? "count" : "solve", instance: notation.instance() },
      { echo: share.show },
    );
  }

  async function complete() {
    const [solution] = (await answer("solve"))?.solutions ?? [];
    if (!solution) return;
    address.push({ ...notation.completed(solution.fields), asked: "check" });
    redraw();
  }

  /** A cell that is forced, if there is one, and otherwise one from any solution. */
  async function hint() {
    const reply = await outcome.run({ task: "hint", instance: notation.instance() }, { echo: share.show });
    if (reply?.report.hint) {
      // The library names a row, and either a column or the queen's column.
      const [row, col = reply.report.hint.value] = reply.report.hint.cell.match(/\d+/g);
      cells.ring(row - 1, col - 1);
    }
    if (reply?.report.status !== "none") return;
    const [solution] = (await answer("solve"))?.solutions ?? [];
    const [next] = solution ? notation.missing(solution.fields) : [];
    if (!next) return;
    outcome.say(
      "plain",
      `Nothing is forced. One way on is ${next.what} at row ${next.row + 1}, column ${next.col + 1}.`,
    );
    cells.ring(next.row, next.col);
  }

  async function generate() {
    const { puzzle, size } = notation.instance();
    const reply = await outcome.run({ task: "generate", instance: { puzzle, size }, seed: randomSeed() });
    if (!reply?.report.document) return;
    const { puzzle: _, ...made } = JSON.parse(reply.report.document);
    address.push({ ...address.defaults, ...made, asked: "count" });
    showControls();
    redraw();
  }

  function showControls() {
    const typed = (/** @type {Record<string, unknown>} */ changes) => {
      if (Object.values(changes).includes(undefined)) return;
      address.type({ ...changes, asked: "" });
      redraw();
    };
    fill(controls, fields(family, notation.captions, address.state, typed));
  }

  showControls();
  redraw();
  return layout({
    ...notation,
    setup: [controls, notation.tools],
    picture: [stage.element],
    tools: [
      outcome.element,
      row(
        button("Complete", complete, "primary"),
        button("Count", () => ask("count")),
        button("Hint", () => ask("hint")),
      ),
      row(
        button("New puzzle", generate),
        button("Clear", () => change(notation.cleared)),
      ),
      share.element,
    ],
  });
}
