// The ways to a word for one rule, side by side: the search, and each construction that the family has.

import { Channel } from "./channel.js";
import { h } from "./dom.js";
import { words } from "./fields.js";
import { turnsOf } from "./word.js";

/** @import {Instance} from "./channel.js" */
/** @import {Family} from "./main.js" */

export class Ways {
  /** Each way's word, which is empty if it has none. @type {Map<string, string>} */
  words = new Map();
  element = h("div", { className: "ways", role: "group", ariaLabel: "Ways to a cord" });
  #channel = new Channel();
  #rows;
  #chosen;

  /**
   * @param {Family} family
   * @param {string} way
   * @param {(way: string) => void} chosen
   */
  constructor({ schema }, way, chosen) {
    this.#chosen = chosen;
    this.#rows = ["search", ...words(schema, schema.properties.construction)].map((name) => {
      const [bar, length] = [h("span", { className: "bar" }), h("span", { className: "length" })];
      const ariaPressed = String(name === way);
      const control = h(
        "button",
        { type: "button", ariaPressed, onclick: () => this.choose(name) },
        h("span", {}, name),
        h("span", {}, bar),
        length,
      );
      return { name, control, bar, length };
    });
    this.element.append(h("h2", {}, "Compared with the constructions"), ...this.#rows.map(({ control }) => control));
  }

  /** @param {string} way */
  choose(way) {
    for (const { name, control } of this.#rows) control.ariaPressed = String(name === way);
    this.#chosen(way);
  }

  /** Forgets the words of a rule that has changed. */
  drop() {
    this.#channel.drop();
    this.words.clear();
    this.#show();
  }

  /**
   * Follows each construction in turn.
   * @param {Instance} instance
   * @param {(way: string) => void} known
   */
  async compare(instance, known) {
    for (const { name, control } of this.#rows.slice(1)) {
      const reply = await this.#channel.run({ task: "solve", instance: { ...instance, construction: name } });
      if (!reply) return;
      control.title = reply.report.cause?.message ?? "";
      this.set(name, reply.solutions[0]?.fields.word ?? "");
      known(name);
    }
  }

  /**
   * @param {string} way
   * @param {string} word
   */
  set(way, word) {
    this.words.set(way, word);
    this.#show();
  }

  #show() {
    const lengths = this.#rows.map(({ name }) => turnsOf(this.words.get(name) ?? "").length);
    for (const [index, { name, control, bar, length }] of this.#rows.entries()) {
      bar.style.width = `${(100 * lengths[index]) / Math.max(1, ...lengths)}%`;
      control.disabled = lengths[index] === 0;
      length.textContent = lengths[index]
        ? String(lengths[index])
        : index > 0 && this.words.has(name)
          ? "does not apply"
          : "…";
    }
  }
}
