// A text box that underlines the place of an error.

import { fill, h, labelled } from "./dom.js";

/** @import {Cause} from "./channel.js" */

/** Typing must rest this long before its text is sent. */
const REST = 120;

export class Editor {
  /** The same text, unseen behind the box, which carries the underline and gives the box its height. */
  #backdrop = h("pre", { ariaHidden: "true" });
  #box = h("textarea", { spellcheck: false, autocapitalize: "off", rows: 1 });

  /**
   * @param {string} caption
   * @param {string} text
   * @param {{typed: (text: string) => void, rested: () => void}} listeners
   * @param {string} [className] `line` wraps its text, and any other scrolls it.
   */
  constructor(caption, text, { typed, rested }, className = "block") {
    let timer = 0;
    this.#box.oninput = () => {
      this.mark(undefined);
      typed(this.#box.value);
      clearTimeout(timer);
      timer = setTimeout(rested, REST);
    };
    this.#box.ariaLabel = caption;
    const sheet = h("div", {}, this.#backdrop, this.#box);
    this.element = labelled(caption, h("div", { className: `editor ${className}` }, sheet));
    this.set(text);
  }

  /** @param {string} text */
  set(text) {
    this.#box.value = text;
    this.mark(undefined);
  }

  /**
   * Underlines an error's place, if that is in this text.
   * @param {Cause | undefined} cause
   * @param {string[]} [sources] The names that the library may know this text by.
   */
  mark(cause, sources = []) {
    const text = this.#box.value;
    const place = cause?.place && sources.includes(cause.place.source) ? cause.place : null;
    this.#box.ariaInvalid = String(place !== null);
    if (!place) return fill(this.#backdrop, `${text} \n`);
    // What is missing at the end is marked on the last character that is there.
    const start = Math.max(0, Math.min(place.start, text.trimEnd().length - 1));
    const end = Math.max(place.end, start + 1);
    fill(this.#backdrop, text.slice(0, start), h("mark", {}, text.slice(start, end)), `${text.slice(end)} \n`);
  }
}

/**
 * A button that reads a file of the user's choice in the browser.
 * @param {(text: string) => void} opened
 */
export function opener(opened) {
  const input = h("input", { type: "file", className: "unseen" });
  input.onchange = async () => {
    const bytes = new Uint8Array((await input.files?.[0]?.arrayBuffer()) ?? []);
    const encoding = { 65534: "utf-16le", 65279: "utf-16be" }[bytes[0] * 256 + bytes[1]];
    input.value = "";
    opened(new TextDecoder(encoding).decode(bytes).replace(/\r\n?/g, "\n"));
  };
  return h("label", { className: "button" }, "Open a file…", input);
}
