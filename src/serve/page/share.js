// Taking the work away: the picture, the instance, the address, and the command that does the same.

import { button, download, h, pause, row } from "./dom.js";

/** @import {Echo} from "./channel.js" */
/** @import {Stage} from "./stage.js" */

export class Share {
  /** @type {Echo | undefined} */
  #echo;
  #command = h("code", { tabIndex: 0, ariaLabel: "The command line" });

  /** @param {Stage} stage */
  constructor(stage) {
    const name = () => this.#echo?.instance.puzzle ?? "picture";
    const svg = button("Download SVG", () => download(`${name()}.svg`, stage.source));
    const follow = () => Object.assign(svg, { disabled: !stage.source });
    new MutationObserver(follow).observe(stage.element, { attributeFilter: ["hidden"] });
    this.element = h(
      "div",
      { className: "share" },
      h("h2", {}, "The same on the command line"),
      this.#command,
      row(
        copier("Copy command", () => this.#echo?.command ?? ""),
        copier("Copy link", () => location.href),
        follow(),
        button("Download instance", () =>
          download(`${name()}.json`, `${JSON.stringify(this.#echo?.instance ?? {})}\n`),
        ),
      ),
    );
  }

  /** @param {Echo | undefined} echo */
  show = (echo) => {
    this.#echo = echo ?? this.#echo;
    this.#command.textContent = this.#echo?.command ?? "";
  };
}

/**
 * @param {string} label
 * @param {() => string} text
 */
function copier(label, text) {
  const own = button(label, async () => {
    own.textContent = await navigator.clipboard.writeText(text()).then(
      () => "Copied",
      () => "Not allowed",
    );
    await pause(1200);
    own.textContent = label;
  });
  return own;
}
