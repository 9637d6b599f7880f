// Making elements. Text only ever becomes a text node, so nothing that a user types can become markup.

/** @typedef {Node | string | null | undefined | false} Child */

/**
 * An element with these properties and children.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} [properties]
 * @param {Child[]} children
 */
export function h(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  fill(element, ...children);
  return /** @type {HTMLElementTagNameMap[Tag]} */ (element);
}

/**
 * Replaces an element's children, leaving out those that are absent.
 * @param {Element} element
 * @param {Child[]} children
 */
export function fill(element, ...children) {
  element.replaceChildren(.../** @type {(Node | string)[]} */ (children.filter(Boolean)));
}

/**
 * @param {string} label
 * @param {() => unknown} onclick
 * @param {string} [className]
 */
export function button(label, onclick, className = "") {
  return h("button", { type: "button", className, onclick }, label);
}

/** @param {Child[]} children */
export function row(...children) {
  return h("div", { className: "row" }, ...children);
}

/**
 * A control under its caption.
 * @param {string} caption
 * @param {Node} control
 */
export function labelled(caption, control) {
  return h("label", { className: "field" }, h("span", {}, caption), control);
}

/**
 * A drop-down list.
 * @param {string[]} choices
 * @param {string} chosen
 * @param {(choice: string) => unknown} choose
 */
export function select(choices, chosen, choose) {
  const list = h("select", {}, ...choices.map((choice) => h("option", { selected: choice === chosen }, choice)));
  list.onchange = () => choose(list.value);
  return list;
}

/**
 * Buttons of which one is pressed.
 * @param {Record<string, string>} labels The label of each choice.
 * @param {string} chosen
 * @param {(choice: string) => unknown} choose
 */
export function toggle(labels, chosen, choose) {
  const group = h("div", { className: "toggle", role: "group" });
  for (const [choice, label] of Object.entries(labels)) {
    const own = button(label, () => {
      for (const other of group.children) other.ariaPressed = String(other === own);
      choose(choice);
    });
    own.ariaPressed = String(choice === chosen);
    group.append(own);
  }
  return group;
}

/**
 * The three parts of every view. A phone shows them in this order, and a wide screen puts the picture first.
 * @param {{title: string, lead: string, setup: Child[], picture: Child[], tools: Child[], className?: string}} parts
 */
export function layout({ title, lead, setup, picture, tools, className = "" }) {
  return h(
    "div",
    { className: `view ${className}` },
    h("section", { className: "setup" }, h("h1", {}, title), h("p", { className: "lead" }, lead), ...setup),
    h("section", { className: "picture" }, ...picture),
    h("section", { className: "tools" }, ...tools),
  );
}

/**
 * Offers text as a file.
 * @param {string} name
 * @param {string} text
 */
export function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  h("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}

/** @param {number} milliseconds */
export function pause(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/**
 * How long an animation takes, for those who want any.
 * @param {number} milliseconds
 */
export function motion(milliseconds) {
  return matchMedia("(prefers-reduced-motion: reduce)").matches ? 0 : milliseconds;
}

/** A seed for `generate`. */
export function randomSeed() {
  return 1 + Math.floor(Math.random() * 1e6);
}
