// The editor of queries.

import { Address } from "./address.js";
import { Channel } from "./channel.js";
import { button, download, fill, h, labelled, layout, row, select } from "./dom.js";
import { Editor, opener } from "./editor.js";
import { Outcome } from "./outcome.js";
import { Share } from "./share.js";
import { Stage } from "./stage.js";

/** @import {Solution} from "./channel.js" */

/** The ending of each kind of export. @type {Record<string, string>} */
const ENDINGS = { dimacs: "cnf", wcnf: "wcnf", lp: "lp" };
const OWN = "your own";

/** @type {import("./main.js").View} */
export function query({ examples }) {
  const params = /** @type {Record<string, string>} */ ({});
  const address = new Address("query", { text: Object.values(examples)[0], params, format: "dimacs", asked: "solve" });
  const { state } = address;
  const [stages, outcome, readings] = [[new Stage(), new Stage()], new Outcome(), new Channel()];
  const [share, boxes, answers] = [
    new Share(stages[0]),
    h("div", { className: "row fields" }),
    h("div", { className: "answers" }),
  ];
  const example = () => Object.keys(examples).find((name) => examples[name] === state.text) ?? OWN;
  const chooser = select([...Object.keys(examples), OWN], example(), (name) => open(examples[name] ?? ""));
  const editor = new Editor("Query", state.text, { typed: (text) => edit({ text }), rested: read });

  /** The names after `param`, each with the start of its default. */
  const declared = () => [...state.text.matchAll(/^[ \t]*param\s+([\p{L}_][\p{L}\d_]*)[ \t]*=?[ \t]*(.*)/gmu)];

  function question() {
    const set = declared().filter(([, name]) => Object.hasOwn(state.params, name) && state.params[name]);
    return {
      instance: { puzzle: "query", text: state.text },
      settings: set.map(([, name]) => `${name}=${state.params[name]}`),
    };
  }

  /** @param {Partial<typeof state>} changes */
  function edit(changes) {
    address.type({ ...changes, asked: "" });
    outcome.drop();
    readings.drop();
    chooser.value = example();
    answers.classList.add("stale");
  }

  /** @param {string} text */
  function open(text) {
    address.push({ text, params: {}, asked: "solve" });
    chooser.value = example();
    editor.set(text);
    fill(boxes);
    read();
  }

  /** Has the library read the text, and then answers the question that the address holds. */
  async function read() {
    showParams();
    if (["solve", "count", "unique"].includes(state.asked)) return ask(state.asked);
    const reply = await readings.run({ task: "read", ...question() });
    if (!reply) return;
    share.show(reply.echo);
    editor.mark(reply.report.cause, ["text"]);
    if (reply.report.cause) outcome.show(reply.report);
    else outcome.say("plain", "The query reads well. Ctrl+Enter solves it.");
  }

  function showParams() {
    const names = [...boxes.querySelectorAll("input")].map((input) => input.name + input.placeholder);
    if (
      names.join() ===
      declared()
        .map(([, name, usual]) => name + usual)
        .join()
    )
      return;
    const controls = declared().map(([, name, placeholder]) => {
      const value = Object.hasOwn(state.params, name) ? state.params[name] : "";
      const input = h("input", { type: "text", name, placeholder, value });
      input.oninput = () => {
        edit({ params: { ...state.params, [name]: input.value } });
        read();
      };
      return labelled(name, input);
    });
    fill(boxes, ...controls);
  }

  /** @param {string} task */
  async function ask(task) {
    address.amend({ asked: task });
    readings.drop();
    answers.classList.add("stale");
    const reply = await outcome.run(
      { task, ...question() },
      { echo: share.show, solution: (solution) => show([solution]) },
    );
    if (!reply) return;
    editor.mark(reply.report.cause, ["text"]);
    show(task === "unique" ? reply.solutions : reply.solutions.slice(-1));
  }

  /** @param {Solution[]} solutions */
  function show(solutions) {
    for (const [index, stage] of stages.entries()) stage.show(solutions[index]?.picture);
    answers.classList.remove("stale");
    fill(
      answers,
      ...solutions.map(({ text }, index) => h("figure", {}, stages[index].element, h("pre", { tabIndex: 0 }, text))),
    );
  }

  async function save() {
    readings.drop();
    const reply = await outcome.run({ task: { export: state.format }, ...question() }, { echo: share.show });
    if (!reply?.report.document) return;
    const name = `query.${ENDINGS[state.format]}`;
    download(name, reply.report.document);
    outcome.say("yes", `Saved as ${name}`, reply.report.notes);
  }

  const format = select(Object.keys(ENDINGS), state.format, (format) => address.amend({ format }));
  format.ariaLabel = "Format of the export";
  editor.element.onkeydown = (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) ask("solve");
  };
  read();
  return layout({
    className: "wide",
    title: "Query",
    lead: "Name the unknowns, say what must hold, and let the engine find the rest.",
    setup: [
      row(labelled("Example", chooser), opener(open)),
      editor.element,
      boxes,
      row(
        button("Solve", () => ask("solve"), "primary"),
        button("Count", () => ask("count")),
        button("Unique?", () => ask("unique")),
        row(button("Export", save), format),
      ),
    ],
    picture: [outcome.element, answers],
    tools: [share.element],
  });
}
