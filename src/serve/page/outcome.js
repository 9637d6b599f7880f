// The verdict of a view's latest job, with its progress and a Stop button while it runs.

import { Channel } from "./channel.js";
import { button, fill, h } from "./dom.js";

/** @import {Listeners, Report, Request} from "./channel.js" */

/** A job shorter than this shows no progress, which would only flicker. */
const PATIENCE = 200;

/** Each tone has a sign as well as a colour. */
const SIGNS = { yes: "✓", no: "✗", unsure: "?", error: "!", plain: "→" };

/** @type {Record<string, keyof typeof SIGNS>} */
const TONES = {
  solved: "yes",
  optimal: "yes",
  unique: "yes",
  valid: "yes",
  impossible: "no",
  hint: "plain",
  invalid: "no",
  multiple: "no",
  refused: "error",
  failed: "error",
};

export class Outcome {
  #channel = new Channel();
  #verdict = h("div", { className: "verdict", role: "status" });
  #bar = h("progress", { ariaLabel: "Progress" });
  #busy = h(
    "div",
    { className: "busy", hidden: true },
    this.#bar,
    button("Stop", () => this.#channel.stop()),
  );
  #timer = 0;
  element = h("div", { className: "outcome" }, this.#verdict, this.#busy);

  /**
   * Runs a job in place of any other, and shows its report.
   * @param {Request} request
   * @param {Listeners} [listeners]
   */
  async run(request, listeners = {}) {
    this.drop();
    this.element.ariaBusy = "true";
    this.#bar.removeAttribute("value");
    let hasSpoken = false;
    this.#timer = setTimeout(() => {
      this.#busy.hidden = false;
      if (!hasSpoken) this.say("plain", "Working…");
    }, PATIENCE);
    const reply = await this.#channel.run(request, {
      ...listeners,
      progress: ({ done, steps }) => {
        if (steps > 0) this.#bar.value = done / steps;
        else this.#bar.removeAttribute("value");
      },
      solution: (solution) => {
        hasSpoken = true;
        if (solution.score)
          this.say("plain", `${solution.score} so far`, ["Looking for better; nothing is proved yet."]);
        listeners.solution?.(solution);
      },
    });
    if (reply) this.drop();
    if (reply) this.show(reply.report);
    return reply;
  }

  /** Gives up the job under way, whose question no longer stands. */
  drop() {
    this.#channel.drop();
    clearTimeout(this.#timer);
    this.#busy.hidden = true;
    this.element.ariaBusy = "false";
  }

  /** @param {Report} report */
  show({ status, text, cause, count, notes = [], remarks = [] }) {
    if (cause) return this.say("error", cause.message, cause.help ? [cause.help] : []);
    const words = count === text ? `${BigInt(count).toLocaleString("en")} solution${count === "1" ? "" : "s"}` : text;
    this.say(TONES[status] ?? "unsure", words.replace(/; improvements: \d+$/, ""), [...remarks, ...notes]);
  }

  /**
   * @param {keyof typeof SIGNS} tone
   * @param {string} text
   * @param {string[]} [details]
   */
  say(tone, text, details = []) {
    this.#verdict.dataset.tone = tone;
    const sign = h("span", { className: "sign", ariaHidden: "true" }, SIGNS[tone]);
    const lines = details.map((line) => h("p", { className: "detail" }, line));
    fill(this.#verdict, sign, h("div", {}, h("p", { className: "headline" }, text), ...lines));
  }

  /**
   * Shows what a preview found wrong, or else these words.
   * @param {Report} report
   * @param {string} otherwise
   */
  judge(report, otherwise) {
    if (report.cause || !report.faults) this.show(report);
    else if (report.faults.length > 0) this.say("no", report.faults[0], report.faults.slice(1));
    else this.say("plain", otherwise, report.notes);
  }
}
