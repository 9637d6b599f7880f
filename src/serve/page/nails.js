// The nails of a wall's picture, as controls: press one to pull it, and drag it or use the arrow keys to move it.

import { ARROWS } from "./cells.js";
import { h } from "./dom.js";
import { figure } from "./stage.js";

/** @import {Stage} from "./stage.js" */

/**
 * @typedef {Record<string, [number, number]>} Positions As in an instance, with y upwards.
 * @typedef {object} NailListeners
 * @property {(name: string) => void} press
 * @property {(name: string) => void} remove
 * @property {(positions: Positions) => void} drag
 * @property {(positions: Positions) => void} drop
 */

/** A pointer that moves fewer pixels than this is pressing, not dragging. */
const SLACK = 6;
/** An arrow key moves a nail by this share of the wall's width. */
const NUDGE = 0.04;

export class Nails {
  #stage;
  #listeners;
  /** @type {Map<string, HTMLButtonElement>} */
  #buttons = new Map();
  isDragging = false;

  /**
   * @param {Stage} stage
   * @param {NailListeners} listeners
   */
  constructor(stage, listeners) {
    this.#stage = stage;
    this.#listeners = listeners;
  }

  /**
   * Frames a new picture and follows its nails. The library scales a wall to make room for the cord, so during a drag
   * the frame undoes that, which keeps each nail where the pointer left it.
   * @param {string[]} pulled
   * @param {Positions} [held] The positions that the picture was drawn for, in pixels of the stage.
   */
  refresh(pulled, held) {
    const heads = headsIn(this.#stage.svg);
    const { width, height } = this.#stage.element.getBoundingClientRect();
    const own = this.#stage.svg?.viewBox.baseVal;
    if (!own) return;
    let scale = Math.max(own.width / width, own.height / height);
    let corner = [(own.width - scale * width) / 2, own.height - scale * height];
    if (held) {
      const drawn = [...heads.values()].map((head) => [figure(head, "cx"), figure(head, "cy")]);
      const seen = [...heads.keys()].map((name) => [held[name][0], -held[name][1]]);
      scale = extent(drawn) / extent(seen) || scale;
      corner = [0, 1].map((axis) => drawn[0][axis] - scale * seen[0][axis]);
    }
    this.#stage.svg?.setAttribute("viewBox", [...corner, scale * width, scale * height].join(" "));
    for (const [name, button] of this.#buttons) {
      if (!heads.has(name) && this.#buttons.delete(name)) button.remove();
    }
    for (const [name, head] of heads) {
      const button = this.#buttons.get(name) ?? this.#add(name);
      button.ariaPressed = String(pulled.includes(name));
      this.#stage.cover(button, head);
    }
  }

  /** Where the nails are seen, in pixels of the stage. */
  #positions() {
    const whole = this.#stage.element.getBoundingClientRect();
    const places = [...headsIn(this.#stage.svg)].map(([name, head]) => {
      const { x, y, width, height } = head.getBoundingClientRect();
      return [name, [Math.round(x + width / 2 - whole.x), Math.round(whole.y - y - height / 2)]];
    });
    return /** @type {Positions} */ (Object.fromEntries(places));
  }

  /** @param {string} name */
  #add(name) {
    const ariaLabel = `Nail ${name}`;
    const button = h("button", { type: "button", className: "nail", ariaLabel, title: "Press to pull, or drag" });
    /** @type {(from: Positions, right: number, down: number) => Positions} */
    const moved = (from, right, down) => ({
      ...from,
      [name]: [Math.round(from[name][0] + right), Math.round(from[name][1] - down)],
    });
    /** @type {Positions | null} */
    let dragged = null;

    button.onpointerdown = (start) => {
      const from = this.#positions();
      dragged = null;
      button.setPointerCapture(start.pointerId);
      button.onpointermove = (event) => {
        const [right, down] = [event.clientX - start.clientX, event.clientY - start.clientY];
        if (!dragged && Math.hypot(right, down) < SLACK) return;
        this.isDragging = true;
        dragged = moved(from, right, down);
        this.#listeners.drag(dragged);
      };
    };
    button.addEventListener("lostpointercapture", () => {
      button.onpointermove = null;
      this.isDragging = false;
      if (dragged) this.#listeners.drop(dragged);
    });
    button.onclick = (event) => {
      // A drag ends with a click, but one from the keyboard has no count.
      if (!dragged || event.detail === 0) this.#listeners.press(name);
    };
    button.onkeydown = (event) => {
      const [step, pixels] = [ARROWS[event.key], NUDGE * this.#stage.element.clientWidth];
      if (event.key === "Delete" || event.key === "Backspace") this.#listeners.remove(name);
      if (!step || event.altKey) return;
      event.preventDefault();
      this.#listeners.drop(moved(this.#positions(), step[1] * pixels, step[0] * pixels));
    };
    this.#buttons.set(name, button);
    this.#stage.overlay.append(button);
    return button;
  }
}

/**
 * The head of each nail in a picture, by name.
 * @param {ParentNode | null} picture
 */
export function headsIn(picture) {
  const heads = [...(picture?.querySelectorAll("circle.nail") ?? [])];
  return new Map(heads.map((head) => [head.nextElementSibling?.textContent?.trim() ?? "", head]));
}

/**
 * The positions of just these nails. One that is new stands to the right of the others.
 * @param {Positions} positions
 * @param {string[]} names
 */
export function arrange(positions, names) {
  const kept = Object.fromEntries(Object.entries(positions).filter(([name]) => names.includes(name)));
  const points = Object.values(kept);
  if (points.length < 2) return {};
  const [gap, last] = [Math.ceil(extent(points) / (points.length - 1)), points.reduce((a, b) => (b[0] > a[0] ? b : a))];
  for (const [index, name] of names.filter((name) => !kept[name]).entries())
    kept[name] = [last[0] + gap * (index + 1), last[1]];
  return kept;
}

/**
 * The diagonal of the box round some points.
 * @param {number[][]} points
 */
function extent(points) {
  const side = (/** @type {number} */ axis) =>
    Math.max(...points.map((at) => at[axis])) - Math.min(...points.map((at) => at[axis]));
  return Math.hypot(side(0), side(1));
}
