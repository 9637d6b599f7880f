// Pencil puzzles: solving one by hand, and editing its clues.

import { Address } from "./address.js";
import { Cells } from "./cells.js";
import { Channel } from "./channel.js";
import { asText, cluesAt, inTables } from "./clues.js";
import { button, fill, h, labelled, layout, randomSeed, row, select, toggle } from "./dom.js";
import { Editor, opener } from "./editor.js";
import { Outcome } from "./outcome.js";
import { Pencil } from "./pencil.js";
import { blankWork, mapWork, mark, placeNamed, placeOf, ringEmpty, valueAt } from "./places.js";
import { Share } from "./share.js";
import { Stage } from "./stage.js";

/** @import {Instance, Reply} from "./channel.js" */
/** @import {Work} from "./places.js" */

/** @type {import("./main.js").View} */
export function genres({ families, genres }) {
  const address = new Address("genres", {
    genre: "sudoku",
    file: "",
    mode: "solve",
    work: /** @type {Work} */ ({}),
    size: 9,
  });
  const { state } = address;
  if (!Object.hasOwn(genres, state.genre)) state.genre = "sudoku";
  const [stage, outcome, previews, judge] = [new Stage(), new Outcome(), new Channel(), new Channel()];
  const [share, boxes, rivals, offer] = [new Share(stage), row(), h("div", { className: "rivals" }), h("div")];
  const [rule, usage] = [h("p"), h("p", { className: "caption" })];
  const text = () => state.file || asText(inTables(genres[state.genre]));
  const typed = (/** @type {string} */ file) => address.type({ file, work: {} });
  const editor = new Editor("A grid, a puzz.link address or JSON", text(), { typed, rested: load });
  /** The instance that the text was last read as, and what `unique` said of it. @type {Instance} */
  let instance = { puzzle: state.genre };
  /** @type {Reply | null} */
  let uniqueness = null;

  const pencil = new Pencil(
    (work) => {
      // What may be written is not known until the puzzle has been solved.
      if (!uniqueness || state.mode !== "solve") return;
      address.push({ work });
      drawWork();
    },
    () => cells.selected,
  );
  const cells = new Cells(stage, {
    describe: (row, col) =>
      [
        ...cluesAt(instance, row, col).map(({ name, text }) => `${name} ${text}`),
        valueAt(state.work, ["grid", row, col]) ?? "open",
      ].join(", "),
    press: (row, col) => state.mode === "solve" && pencil.press(["grid", row, col]),
    select: showBoxes,
    key: (row, col, event) => {
      if (state.mode === "solve") return pencil.key(row, col, event, cells.rows);
      const clue = ["Delete", "Backspace"].includes(event.key) ? "" : /^\S$/.exec(event.key)?.[0];
      if (clue !== undefined) edit(cluesAt(instance, row, col)[0].edited(clue));
    },
  });
  stage.element.addEventListener("click", ({ target }) => {
    if (target instanceof Element && target.matches("[data-kind]")) pencil.press(placeOf(target));
  });

  /** @param {Partial<typeof state>} changes */
  function change(changes) {
    address.push(changes);
    editor.set(text());
    load();
  }

  /** @param {Instance} edited */
  function edit(edited) {
    instance = edited;
    address.type({ file: asText(edited), work: {} });
    editor.set(text());
    load();
  }

  /** Reads the text, draws its puzzle and asks whether that is unique. */
  async function load() {
    for (const work of [outcome, judge]) work.drop();
    for (const part of [rivals, offer]) fill(part);
    uniqueness = null;
    rule.textContent = `${families[state.genre].summary}.`;
    const asked = state.genre + text();
    const reply = await previews.follow({ task: "preview", instance: { puzzle: state.genre }, file: text() });
    if (!reply || asked !== state.genre + text()) return;
    editor.mark(reply.report.cause, ["file"]);
    if (!reply.report.picture || !reply.echo) {
      stage.fade();
      return outcome.show(reply.report);
    }
    instance = inTables(reply.echo.instance);
    stage.show(reply.report.picture);
    pencil.work = mapWork(blankWork(stage), (place) => (state.mode === "solve" ? valueAt(state.work, place) : null));
    cells.refresh();
    showBoxes();
    uniqueness = await outcome.run({ task: "unique", instance }, { echo: share.show });
    if (!uniqueness) return;
    const [first, second] = uniqueness.solutions;
    pencil.learn(first?.fields);
    showMode();
    if (state.mode === "solve") return drawWork();
    if (second) mark(stage, "differs", (place) => valueAt(first.fields, place) !== valueAt(second.fields, place));
    for (const { picture } of uniqueness.solutions) {
      const small = new Stage();
      small.show(picture);
      rivals.append(small.element);
    }
  }

  function showMode() {
    const isSolving = state.mode === "solve";
    [solving.hidden, pencil.keypad.hidden, boxes.hidden] = [!isSolving, !isSolving, isSolving];
    stage.element.classList.toggle("lines", isSolving && pencil.drawsLines);
    stage.element.classList.toggle("selects", !isSolving || pencil.writesNumbers);
    if (!isSolving) usage.textContent = "Choose a cell and type its clue. Dashes show where two solutions differ.";
    else if (pencil.drawsLines)
      usage.textContent = "Press where a line goes, or use Shift and an arrow. A ring is no line.";
    else
      usage.textContent = pencil.writesNumbers
        ? "Choose a cell and type its number."
        : "Press a cell to fill it, and again for a ring that says it is empty.";
  }

  function showBoxes() {
    if (boxes.contains(document.activeElement)) return;
    const [row, col] = cells.selected;
    const controls = cluesAt(instance, row, col).map(({ name, text }, index) => {
      const input = h("input", { type: "text", value: text, autocapitalize: "off", onfocus: () => input.select() });
      input.oninput = () => edit(cluesAt(instance, row, col)[index].edited(input.value));
      return labelled(`${name} at row ${row + 1}, column ${col + 1}`, input);
    });
    fill(boxes, ...controls);
  }

  /** Draws the work so far, and has the checker say if it is already a solution. */
  async function drawWork() {
    const work = mapWork(pencil.work, (place) => valueAt(state.work, place));
    pencil.work = work;
    outcome.drop();
    judge.drop();
    fill(offer);
    const reply = await previews.follow({ task: "preview", instance, work });
    if (!reply?.report.picture || work !== pencil.work) return;
    stage.show(reply.report.picture);
    ringEmpty(stage, work);
    cells.refresh();
    const isUnique = uniqueness?.report.status === "unique";
    if (isUnique) outcome.say("plain", "This puzzle has exactly one solution.");
    else if (uniqueness) outcome.show(uniqueness.report);
    // A number that is printed need not be written again, and whatever else is open counts as empty.
    const printed = (/** @type {number} */ row, /** @type {number} */ col) =>
      (pencil.writesNumbers && Number(instance.clues?.[row][col])) || 0;
    const answer = JSON.stringify(mapWork(work, ([, row, col], value) => value ?? printed(row, col)));
    if ((await judge.run({ task: "check", instance, answer }))?.report.status === "valid") outcome.say("yes", "Solved");
  }

  /** @param {string} task */
  async function ask(task) {
    judge.drop();
    const reply = await outcome.run({ task, instance, answer: JSON.stringify(pencil.work) }, { echo: share.show });
    if (!reply) return;
    const { wrong = [], hint } = reply.report;
    /** @type {(className: string, names: string[], work: Work) => void} */
    const markNamed = (className, names, work) =>
      mark(stage, className, (place) => names.some((name) => String(placeNamed(name, work)) === String(place)));
    markNamed("wrong", wrong, pencil.work);
    markNamed("hinted", hint ? [hint.cell] : [], pencil.work);
    markNamed("reason", hint?.clues ?? [], {});
    fill(
      offer,
      hint && button("Write it in", () => pencil.write(placeNamed(hint.cell, pencil.work), Number(hint.value))),
    );
  }

  async function generate() {
    const reply = await outcome.run({
      task: "generate",
      instance: { puzzle: state.genre, size: state.size },
      seed: randomSeed(),
    });
    if (reply?.report.document) change({ file: asText(JSON.parse(reply.report.document)), work: {} });
  }

  const size = h("input", { type: "number", min: "2", value: String(state.size) });
  size.oninput = () => Number.isInteger(size.valueAsNumber) && address.amend({ size: size.valueAsNumber });
  const solving = row(
    button("Check", () => ask("check"), "primary"),
    button("Hint", () => ask("hint")),
    button("Solve", () => uniqueness?.solutions[0] && change({ work: uniqueness.solutions[0].fields })),
    button("Clear", () => change({ work: {} })),
  );
  showMode();
  load();
  return layout({
    title: "Pencil puzzles",
    lead: "Solve one by hand, or change its clues and see whether it is still unique.",
    setup: [
      row(
        labelled(
          "Genre",
          select(Object.keys(genres), state.genre, (genre) => change({ genre, file: "", work: {} })),
        ),
        labelled("Size", size),
        button("Generate", generate),
      ),
      rule,
      toggle({ solve: "Fill it in", edit: "Edit the clues" }, state.mode, (mode) => change({ mode })),
    ],
    picture: [stage.element, usage, pencil.keypad, boxes, rivals],
    tools: [
      outcome.element,
      offer,
      solving,
      editor.element,
      row(opener((file) => change({ file, work: {} }))),
      share.element,
    ],
  });
}
