// The picture of a word on its wall, kept in step with the word, the nails' places and which of them are pulled.

import { Channel } from "./channel.js";
import { button, fill, h, motion } from "./dom.js";
import { arrange, headsIn, Nails } from "./nails.js";
import { Stage } from "./stage.js";
import { Word } from "./word.js";

/** @import {Address} from "./address.js" */
/** @import {Echo, Instance, Report} from "./channel.js" */
/** @import {Positions} from "./nails.js" */

const FALL = 650;

/**
 * @typedef {object} CordListeners
 * @property {(name: string) => void} remove
 * @property {(report: Report) => void} refused
 * @property {(echo: Echo | undefined) => void} drawn
 */

export class Cord {
  stage = new Stage();
  word = new Word(this.stage, async () => this.#address.state.pulled.length > 0 && this.#pull([]));
  /** A button for each nail, for fingers too large for those in the picture. */
  chips = h("div", { className: "row chips" });
  /** The names of the nails, once a picture has shown them. @type {string[] | null} */
  names = null;
  #drawings = new Channel();
  /** @type {{instance: Instance, answer: string} | null} */
  #subject = null;
  #address;
  #listeners;
  #nails;

  /**
   * @param {Address<{positions: Positions, pulled: string[]}>} address
   * @param {CordListeners} listeners
   */
  constructor(address, listeners) {
    this.#address = address;
    this.#listeners = listeners;
    this.stage.element.classList.add("wall");
    this.#nails = new Nails(this.stage, {
      press: (name) => this.#toggle(name),
      remove: listeners.remove,
      drag: (positions) => this.#drag(positions),
      drop: (positions) => this.#drop(positions),
    });
    // The wall is framed for the shape of the stage, which a window can change.
    new ResizeObserver(() => {
      if (!this.names || !this.stage.element.isConnected) return;
      this.stage.show(this.stage.source);
      this.#nails.refresh(address.state.pulled);
    }).observe(this.stage.element);
  }

  /** Forgets the word, since its nails may no longer be the wall's. */
  clear() {
    this.#drawings.clear();
    this.#subject = this.names = null;
    this.stage.fade();
    this.word.show("nothing");
  }

  /**
   * @param {Instance} instance
   * @param {string} answer
   */
  async show(instance, answer) {
    this.#subject = { instance, answer };
    if (!this.names) {
      // Only the library knows which nails a rule has, so the first picture has none moved or pulled.
      const plain = await this.#draw({}, []);
      if (!plain) return;
      const names = [...headsIn(new DOMParser().parseFromString(plain.picture, "image/svg+xml")).keys()];
      const { positions, pulled } = this.#address.state;
      this.names = names;
      this.#address.amend({
        positions: arrange(positions, names),
        pulled: pulled.filter((name) => names.includes(name)),
      });
    }
    if (!this.#nails.isDragging) await this.#redraw();
  }

  /**
   * @param {Positions} positions
   * @param {string[]} removed
   * @param {boolean} [isQuiet] Two nails may meet for a moment while one is dragged.
   */
  async #draw(positions, removed, isQuiet = false) {
    if (!this.#subject) return null;
    const placed = { ...(Object.keys(positions).length && { positions }), ...(removed.length && { removed }) };
    const reply = await this.#drawings.follow({
      task: "draw",
      answer: this.#subject.answer,
      instance: { ...this.#subject.instance, ...placed },
    });
    const [{ picture, text } = { picture: "", text: "" }] = reply?.solutions ?? [];
    if (reply && !picture && !isQuiet) this.#listeners.refused(reply.report);
    return picture ? { picture, text, echo: reply?.echo } : null;
  }

  /** @param {boolean} [isPull] */
  async #redraw(isPull = false) {
    const { positions, pulled } = this.#address.state;
    const drawing = await this.#draw(positions, pulled);
    if (!drawing || (isPull && !(await this.word.cancel(drawing.text)))) return;
    const hadFallen = this.stage.parts("#fallen").length > 0;
    this.stage.show(drawing.picture);
    this.#nails.refresh(pulled);
    this.word.show(drawing.text);
    this.#showChips();
    this.#listeners.drawn(drawing.echo);
    const fall = [
      { translate: "0 -160px", easing: "ease-in" },
      { translate: "0 0", offset: 0.7 },
      { translate: "0 -10px" },
      { translate: "0 0" },
    ];
    if (isPull && !hadFallen) this.stage.parts("#fallen")[0]?.animate(fall, motion(FALL));
  }

  /** @param {Positions} positions */
  async #drag(positions) {
    const drawing = this.names && (await this.#draw(positions, this.#address.state.pulled, true));
    if (!drawing || !this.#nails.isDragging) return;
    this.stage.show(drawing.picture);
    this.#nails.refresh(this.#address.state.pulled, positions);
  }

  /** @param {Positions} positions */
  #drop(positions) {
    const places = Object.values(positions).map(String);
    if (this.names && new Set(places).size === places.length) this.#address.type({ positions });
    if (this.names) this.#redraw();
  }

  /** @param {string} name */
  #toggle(name) {
    const { pulled } = this.#address.state;
    this.#pull(pulled.includes(name) ? pulled.filter((other) => other !== name) : [...pulled, name]);
  }

  /** @param {string[]} pulled */
  async #pull(pulled) {
    if (!this.names) return;
    this.#address.push({ pulled });
    for (const [name, head] of headsIn(this.stage.svg))
      head.parentElement?.classList.toggle("ahead", pulled.includes(name));
    this.#showChips();
    await this.#redraw(true);
  }

  #showChips() {
    const names = this.names ?? [];
    if (this.chips.dataset.names !== names.join()) {
      this.chips.dataset.names = names.join();
      fill(this.chips, h("span", {}, "Pull"), ...names.map((name) => button(name, () => this.#toggle(name))));
    }
    for (const chip of this.chips.querySelectorAll("button")) {
      chip.ariaPressed = String(this.#address.state.pulled.includes(chip.textContent));
      chip.ariaLabel = `Pull ${chip.textContent}`;
    }
  }
}
