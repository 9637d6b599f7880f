// A mobile, and weights to try on it.

import { Address } from "./address.js";
import { Channel } from "./channel.js";
import { button, fill, h, labelled, layout, randomSeed, row } from "./dom.js";
import { Editor, opener } from "./editor.js";
import { fields } from "./fields.js";
import { Outcome } from "./outcome.js";
import { Share } from "./share.js";
import { figure, Stage } from "./stage.js";

const EXAMPLE = `               |
         +--+--+--+--+--+
         |        A     B
+--+--+--+--+--+
C           4  D`;

/** @type {import("./main.js").View} */
export function mobile({ families }) {
  const tried = /** @type {Record<string, number>} */ ({});
  const address = new Address("mobile", { file: EXAMPLE, weights: "", size: 7, tried, asked: "" });
  const { state } = address;
  const [stage, outcome, previews] = [new Stage(), new Outcome(), new Channel()];
  const [share, unknowns] = [new Share(stage), h("div", { className: "row unknowns" })];
  const typed = (/** @type {string} */ file) => address.type({ file, tried: {}, asked: "" });
  const editor = new Editor("A drawing, offsets or JSON", state.file, { typed, rested: redraw });
  /** @type {string[]} */
  let names = [];

  const question = () => ({
    instance: { puzzle: "mobile", ...(state.weights && { weights: state.weights }) },
    file: state.file,
  });

  async function redraw() {
    outcome.drop();
    const asked = JSON.stringify(state);
    const reply = await previews.follow({ task: "preview", ...question(), work: { weights: state.tried } });
    if (!reply || asked !== JSON.stringify(state)) return;
    share.show(reply.echo);
    editor.mark(reply.report.cause, ["file", "drawing"]);
    outcome.judge(reply.report, "Every bar whose weights are all known balances.");
    if (!reply.report.picture) return stage.fade();
    stage.show(reply.report.picture);
    showUnknowns();
    if (["count", "unique"].includes(state.asked)) {
      outcome.run({ task: state.asked, ...question() }, { echo: share.show });
    } else if (reply.report.faults.length === 0 && names.every((name) => Number.isInteger(state.tried[name]))) {
      const weights = state.tried;
      outcome.run({ task: "check", ...question(), answer: JSON.stringify({ weights }) }, { echo: share.show });
    }
  }

  /** A box for each unknown of the picture. They stay while the names do, and so does the focus. */
  function showUnknowns() {
    const known = names.join();
    names = [];
    for (const weight of stage.parts("[data-position]")) {
      const position = figure(weight, "data-position");
      names[position] = JSON.parse(weight.dataset.name ?? "");
      weight.onclick = () => unknowns.querySelectorAll("input")[position].focus();
    }
    if (names.join() !== known) fill(unknowns, ...names.map((name) => labelled(name, box(name))));
    for (const [position, input] of unknowns.querySelectorAll("input").entries()) {
      if (input !== document.activeElement) input.value = String(state.tried[names[position]] ?? "");
    }
  }

  /** @param {string} name */
  function box(name) {
    const input = h("input", { type: "number", min: "0" });
    input.oninput = () => {
      const tried = { ...state.tried, [name]: input.valueAsNumber };
      if (!Number.isSafeInteger(input.valueAsNumber)) delete tried[name];
      address.type({ tried, asked: "" });
      redraw();
    };
    return input;
  }

  /** @param {Partial<typeof state>} changes */
  function change(changes) {
    address.push({ asked: "", ...changes });
    editor.set(state.file);
    redraw();
  }

  async function solve() {
    const [solution] = (await outcome.run({ task: "solve", ...question() }, { echo: share.show }))?.solutions ?? [];
    if (solution) change({ tried: solution.fields.weights });
  }

  async function generate() {
    const reply = await outcome.run({
      task: "generate",
      instance: { puzzle: "mobile", size: state.size },
      seed: randomSeed(),
    });
    if (reply?.report.document) change({ file: reply.report.document.replaceAll("},", "},\n "), tried: {} });
  }

  const size = h("input", {
    type: "number",
    min: "2",
    value: String(state.size),
  });
  size.oninput = () => Number.isInteger(size.valueAsNumber) && address.amend({ size: size.valueAsNumber });
  const allowed = fields(families.mobile, { weights: "Allowed weights, such as 1..9" }, state, (changes) => {
    address.type(changes);
    redraw();
  });
  redraw();
  return layout({
    title: "Mobile",
    lead: "Find weights that balance every bar: distance times load must be the same on both sides.",
    setup: [
      editor.element,
      allowed,
      row(
        opener((file) => change({ file, tried: {} })),
        labelled("Weights", size),
        button("Generate", generate),
      ),
    ],
    picture: [stage.element, unknowns],
    tools: [
      outcome.element,
      row(
        button("Solve", solve, "primary"),
        button("Count", () => change({ asked: "count" })),
        button("Unique?", () => change({ asked: "unique" })),
        button("Clear", () => change({ tried: {} })),
      ),
      share.element,
    ],
  });
}
