// A hanging word as a row of turns, which can be wound one by one or be seen to cancel.

import { button, fill, h, motion, pause, row } from "./dom.js";
import { figure } from "./stage.js";

/** @import {Stage} from "./stage.js" */

/** A longer word is given only by its length. */
const MOST_SHOWN = 500;
const WINDING_STEP = 1300;
/** A cancellation takes up to the first, and all of them together up to the second. */
const [CANCEL_STEP, CANCEL_ALL] = [550, 4000];

/**
 * The turns of a word: a letter, perhaps with digits.
 * @param {string} word
 */
export function turnsOf(word) {
  return word === "nothing" ? [] : [...(word.match(/\p{L}\d*/gu) ?? [])];
}

export class Word {
  #stage;
  #tiles = h("div", { className: "turns" });
  #caption = h("p", { className: "caption", role: "status" });
  #slider = h("input", { type: "range", min: "0", ariaLabel: "Turns wound" });
  #play = button("Play the winding", () => (this.#play.ariaPressed === "true" ? this.#halt() : this.#run()));
  /** The library's line for each turn. @type {string[]} */
  #steps = [];
  /** Counts the animations, so that each can tell when another has taken over. */
  #shows = 0;
  #rewind;

  /**
   * @param {Stage} stage
   * @param {() => Promise<unknown>} rewind Puts every nail back, and draws the whole cord.
   */
  constructor(stage, rewind) {
    this.#stage = stage;
    this.#rewind = rewind;
    const go = async (/** @type {(wound: number) => number} */ to) => {
      const wound = this.#slider.valueAsNumber;
      this.#halt();
      await rewind();
      this.#wind(to(wound));
    };
    this.#slider.oninput = () => go((wound) => wound);
    const back = Object.assign(
      button("‹", () => go((wound) => wound - 1)),
      { ariaLabel: "One turn back" },
    );
    const on = Object.assign(
      button("›", () => go((wound) => (wound % this.#steps.length) + 1)),
      { ariaLabel: "One turn on" },
    );
    this.element = h("div", { className: "word" }, this.#tiles, this.#caption, row(this.#play, back, this.#slider, on));
  }

  /**
   * Shows a word at rest.
   * @param {string} text What `solve` prints: the word, its turns, and what pulling nails does.
   */
  show(text) {
    this.#halt();
    const lines = text.trimEnd().split("\n");
    const left = lines.findLast((line) => /^(pull|cancel) /.test(line));
    this.#steps = lines.flatMap((line) => /^\s*\d+\. (.*)/.exec(line)?.[1] ?? []);
    this.#slider.max = String(this.#steps.length);
    this.#slider.value = this.#slider.max;
    this.#play.disabled = this.#slider.disabled = this.#steps.length === 0;
    this.#spell(turnsOf(left?.split(": ")[1] ?? lines[0]), () => "");
    this.#caption.textContent = left
      ? `${lines.find((line) => line.startsWith("pull "))?.split(":")[0]}: ${lines.at(-1)}`
      : "A capital is a clockwise turn, and a small letter undoes it.";
    this.#caption.dataset.fate = left ? (left.endsWith(": nothing") ? "falls" : "hangs") : "";
  }

  /**
   * Plays the library's account of pulling nails.
   * @param {string} text
   * @returns {Promise<boolean>} Whether it came to its end.
   */
  async cancel(text) {
    const show = this.#halt();
    const lines = text.split("\n");
    const steps = lines.filter((line) => /^(pull|cancel) /.test(line)).map((line) => line.split(": "));
    const time = motion(Math.min(CANCEL_STEP, CANCEL_ALL / steps.length));
    let before = turnsOf(lines[0]);
    this.#caption.dataset.fate = "";
    for (const [deed, left] of time && before.length <= MOST_SHOWN ? steps : []) {
      const [after, gone] = [turnsOf(left), turnsOf(deed.slice("cancel ".length))];
      const pair = before.findIndex((turn, at) => turn === gone[0] && before[at + 1] === gone[1]);
      const isPull = deed.startsWith("pull");
      this.#spell(before, (at) =>
        (isPull ? !after.includes(before[at]) : at === pair || at === pair + 1) ? "struck" : "",
      );
      this.#caption.textContent = deed;
      await pause(isPull ? motion(CANCEL_STEP) : time);
      if (show !== this.#shows) return false;
      before = after;
    }
    return true;
  }

  #halt() {
    Object.assign(this.#play, { ariaPressed: "false", textContent: "Play the winding" });
    return ++this.#shows;
  }

  async #run() {
    const start = this.#slider.valueAsNumber % this.#steps.length;
    await this.#rewind();
    const show = this.#halt();
    Object.assign(this.#play, { ariaPressed: "true", textContent: "Pause" });
    for (
      let wound = start + 1;
      wound <= this.#steps.length && show === this.#shows && this.element.isConnected;
      wound++
    ) {
      this.#wind(wound);
      await pause(WINDING_STEP);
    }
    if (show === this.#shows) this.#halt();
  }

  /**
   * Shows the cord as far as a turn. Each pass of the picture starts the next piece of cord.
   * @param {number} turns
   */
  #wind(turns) {
    const wound = Math.max(0, Math.min(turns, this.#steps.length));
    const passes = this.#stage.parts(".pass");
    const made = passes.findLastIndex((pass) => pass.hasAttribute("data-step") && figure(pass, "data-step") <= wound);
    const last = wound === this.#steps.length ? passes.length : made;
    for (const [index, pass] of passes.entries()) pass.classList.toggle("ahead", index > last);
    for (const [index, strand] of this.#stage.parts(".strand").entries()) {
      strand.classList.toggle("ahead", index > last + 1);
      strand.previousElementSibling?.classList.toggle("ahead", index > last + 1);
      strand.classList.toggle("current", index === made || index === made + 1);
    }
    for (const [index, tile] of [...this.#tiles.children].entries()) {
      tile.className = index < wound - 1 ? "" : index === wound - 1 ? "current" : "ahead";
    }
    this.#slider.value = String(wound);
    this.#caption.textContent = wound
      ? `Turn ${wound} of ${this.#steps.length}: ${this.#steps[wound - 1]}`
      : "Start at the picture's hook.";
  }

  /**
   * @param {string[]} turns
   * @param {(at: number) => string} classOf
   */
  #spell(turns, classOf) {
    if (turns.length === 0 || turns.length > MOST_SHOWN)
      fill(this.#tiles, turns.length ? `${turns.length} turns` : "nothing is left");
    else fill(this.#tiles, ...turns.map((turn, at) => h("span", { className: classOf(at) }, turn)));
  }
}
