// A picture from the library, with a layer above it for the controls that lie on its parts.

import { fill, h } from "./dom.js";

/** A small picture is enlarged up to this many times. */
const MOST_ZOOM = 2;

export class Stage {
  #canvas = h("div", { className: "canvas" });
  overlay = h("div", { className: "overlay" });
  element = h("div", { className: "stage", hidden: true }, this.#canvas, this.overlay);
  /** The picture as it came, for downloading. */
  source = "";
  /** @type {SVGSVGElement | null} */
  svg = null;

  /** @param {string | null | undefined} source */
  show(source) {
    this.source = source ?? "";
    const root = source ? new DOMParser().parseFromString(source, "image/svg+xml").documentElement : null;
    this.svg = root instanceof SVGSVGElement ? root : null;
    this.element.hidden = !this.svg;
    this.element.classList.remove("stale");
    fill(this.#canvas, this.svg);
    if (!this.svg) return;
    // The title would pop up under every move of the pointer.
    const title = this.svg.querySelector("title");
    Object.assign(this.svg, { role: "img", ariaLabel: title?.textContent });
    title?.remove();
    const { width, height } = this.svg.viewBox.baseVal;
    this.element.style.setProperty("--ratio", String(width / height));
    this.element.style.setProperty("--widest", `${width * MOST_ZOOM}px`);
  }

  /** Fades a picture that the input has moved on from. */
  fade() {
    this.element.classList.add("stale");
  }

  /**
   * The parts of the picture that a selector names.
   * @param {string} selector
   * @returns {SVGGraphicsElement[]}
   */
  parts(selector) {
    return [.../** @type {NodeListOf<SVGGraphicsElement>} */ (this.#canvas.querySelectorAll(selector))];
  }

  /**
   * Lays a control of the overlay over a part of the picture, where it stays at any size.
   * @param {HTMLElement} control
   * @param {Element} part
   */
  cover(control, part) {
    const [whole, own] = [this.element.getBoundingClientRect(), part.getBoundingClientRect()];
    Object.assign(control.style, {
      left: `${(100 * (own.left + own.width / 2 - whole.left)) / whole.width}%`,
      top: `${(100 * (own.top + own.height / 2 - whole.top)) / whole.height}%`,
      width: `${(100 * own.width) / whole.width}%`,
      height: `${(100 * own.height) / whole.height}%`,
    });
  }
}

/**
 * A number among the attributes of a picture's part.
 * @param {Element} part
 * @param {string} name
 */
export function figure(part, name) {
  return Number(part.getAttribute(name));
}
