// The wall: from a rule to the shortest cord that obeys it, or from a word to its rule.

import { Address } from "./address.js";
import { Channel } from "./channel.js";
import { Cord } from "./cord.js";
import { button, fill, h, layout, row, select, toggle } from "./dom.js";
import { Editor } from "./editor.js";
import { Outcome } from "./outcome.js";
import { Share } from "./share.js";
import { Ways } from "./ways.js";
import { turnsOf } from "./word.js";

/** @import {Positions} from "./nails.js" */

const RULES = ["A or B", "2 of 3", "(A and B) or (C and D)", "3 of 5"];
const KEYS = ["A", "B", "C", "D"];

/** @type {import("./main.js").View} */
export function wall({ families }) {
  const [positions, pulled] = [/** @type {Positions} */ ({}), /** @type {string[]} */ ([])];
  const address = new Address("wall", {
    mode: "rule",
    rule: "2 of 3",
    way: "search",
    found: "",
    word: "ABab",
    positions,
    pulled,
  });
  const { state } = address;
  const [outcome, chores] = [new Outcome(), new Channel()];
  const cord = new Cord(/** @type {Address<any>} */ (address), {
    remove: (name) => rewrite({ "remove-nail": name }),
    refused: (report) => outcome.show(report),
    drawn: (echo) => {
      showRemover();
      // A cord that was searched for is shown by `solve`, whereas its picture came from `check`.
      if (echo && state.mode === "rule")
        share.show({ ...echo, command: echo.command.replace("check", "solve").replace(/ --answer=.*/, "") });
      else share.show(echo);
    },
  });
  const [share, remover, adopt] = [new Share(cord.stage), h("span"), h("div")];
  const ways = new Ways(families.hanging, state.way, (way) => {
    address.push({ way });
    showChosen();
  });

  /** @param {Partial<typeof state>} changes */
  const typed = (changes) => {
    address.type(changes);
    forget();
  };
  const rule = new Editor(
    "The picture falls when these nails are pulled",
    state.rule,
    { typed: (rule) => typed({ rule, found: "" }), rested: start },
    "line",
  );
  const word = new Editor("Your word", state.word, { typed: (word) => typed({ word }), rested: start }, "line");

  function forget() {
    for (const work of [outcome, chores, ways]) work.drop();
    cord.clear();
    fill(adopt);
  }

  /** @param {Partial<typeof state>} changes */
  function change(changes) {
    address.push(changes);
    rule.set(state.rule);
    word.set(state.word);
    start();
  }

  function start() {
    forget();
    byRule.hidden = ways.element.hidden = state.mode !== "rule";
    byWord.hidden = state.mode === "rule";
    return state.mode === "rule" ? search() : judge();
  }

  async function search() {
    const instance = { puzzle: "hanging", rule: state.rule };
    // A word in the address may have come from anywhere, so it is checked before it is shown.
    const known = state.found && (await chores.run({ task: "check", instance, answer: state.found }));
    if (known === null) return;
    offer(known && known.report.status === "valid" ? state.found : "");
    ways.compare(instance, (way) => way === state.way && showChosen());
    const reply = await outcome.run(
      { task: "solve", instance },
      {
        solution: ({ fields, objective = 0 }) => {
          if (!state.found || objective < turnsOf(state.found).length) offer(fields.word);
        },
      },
    );
    if (!reply) return;
    rule.mark(reply.report.cause, ["rule"]);
    const { objective, bound, status } = reply.report;
    const letters = turnsOf(state.found).length;
    if (status === "optimal")
      outcome.say("yes", `${objective} letter${objective === 1 ? "" : "s"}, and none is shorter`, ["That is proved."]);
    else if (status === "solved")
      outcome.say("yes", `${letters} letters`, [
        bound ? `A shorter cord may exist, but none has fewer than ${bound}.` : "A shorter cord may exist.",
      ]);
  }

  /** @param {string} found The best word of the search so far. */
  function offer(found) {
    address.amend({ found });
    ways.set("search", found);
    if (state.way === "search") showChosen();
  }

  function showChosen() {
    const answer = ways.words.get(state.way);
    if (answer) cord.show({ puzzle: "hanging", rule: state.rule }, answer);
    else if (ways.words.has(state.way) && state.way !== "search") ways.choose("search");
  }

  async function judge() {
    const instance = { puzzle: "hanging" };
    if (!state.word.trim()) return outcome.say("plain", "Wind a first turn.");
    const reply = await outcome.run({ task: "check", instance, answer: state.word });
    if (!reply) return;
    word.mark(reply.report.cause, ["answer"]);
    if (reply.report.cause) return;
    /** @type {string[]} */
    const remarks = reply.report.remarks ?? [];
    const obeyed = remarks.find((line) => line.startsWith("obeys: "))?.slice("obeys: ".length);
    cord.show(instance, state.word);
    if (!obeyed) return;
    outcome.say(
      "yes",
      `It obeys the rule ${obeyed}`,
      remarks.filter((line) => !line.startsWith("obeys: ")),
    );
    const shorten = () => {
      address.push({ rule: obeyed, found: "", way: "search" });
      rule.set(obeyed);
      modes.querySelector("button")?.click();
    };
    fill(adopt, button("Find the shortest cord for this rule", shorten));
  }

  /** @param {string | Record<string, string>} task */
  async function rewrite(task) {
    if (state.mode !== "rule") return;
    const reply = await chores.run({ task, instance: { puzzle: "hanging", rule: state.rule } });
    if (reply?.report.rule) change({ rule: reply.report.rule, found: "" });
    else if (reply) outcome.show(reply.report);
  }

  function showRemover() {
    const choices = ["Remove a nail…", ...(cord.names ?? [])];
    if (remover.textContent === choices.join("")) return;
    fill(
      remover,
      Object.assign(
        select(choices, choices[0], (name) => rewrite({ "remove-nail": name })),
        { ariaLabel: "Remove a nail" },
      ),
    );
  }

  const turn = (/** @type {string} */ letter, /** @type {string} */ sign, /** @type {string} */ way) =>
    Object.assign(
      button(`${letter} ${sign}`, () => change({ word: state.word + letter })),
      { ariaLabel: `${way} round ${letter.toUpperCase()}` },
    );
  const byRule = h(
    "div",
    { className: "stack" },
    rule.element,
    h(
      "div",
      { className: "row samples" },
      "Try",
      ...RULES.map((rule) => button(rule, () => change({ rule, found: "" }))),
    ),
    row(
      button("Add a nail", () => rewrite("add-nail")),
      remover,
    ),
  );
  const byWord = h(
    "div",
    { className: "stack" },
    word.element,
    h(
      "div",
      { className: "keys" },
      ...KEYS.map((key) => turn(key, "↻", "Clockwise")),
      ...KEYS.map((key) => turn(key.toLowerCase(), "↺", "Anticlockwise")),
    ),
    row(button("Unwind a turn", () => change({ word: turnsOf(state.word).slice(0, -1).join("") }))),
  );
  const modes = toggle({ rule: "Give a rule", word: "Wind a word" }, state.mode, (mode) => change({ mode }));
  start();
  return layout({
    title: "Pull a nail, drop a picture",
    lead: "Press a nail to pull it or put it back. Drag it, and the cord follows.",
    setup: [modes, byRule, byWord],
    picture: [cord.stage.element, cord.chips, cord.word.element],
    tools: [outcome.element, adopt, ways.element, share.element],
  });
}
