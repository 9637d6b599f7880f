// A view's state, kept after the `#` of the address: `#queens?size=6&placed=[[1,2]]`.

/** Typing with gaps shorter than this is one step of the history. */
const BURST = 1500;

/** @template {Record<string, unknown>} State */
export class Address {
  #view;
  #typing = { keys: "", at: 0 };

  /**
   * @param {string} view
   * @param {State} defaults A value in the address must be of the same kind as its default.
   */
  constructor(view, defaults) {
    this.#view = view;
    this.defaults = defaults;
    const given = new URLSearchParams(location.hash.replace(/^[^?]*/, ""));
    const entries = Object.entries(defaults).map(([key, usual]) => [key, parse(given.get(key), usual)]);
    /** @type {State} */
    this.state = Object.fromEntries(entries);
  }

  /**
   * Makes a change that Back undoes.
   * @param {Partial<State>} changes
   */
  push(changes) {
    this.#typing.keys = "";
    this.#write(changes, true);
  }

  /**
   * The same, for one keystroke of many.
   * @param {Partial<State>} changes
   */
  type(changes) {
    const [last, now] = [this.#typing, { keys: Object.keys(changes).join(), at: performance.now() }];
    this.#typing = now;
    this.#write(changes, now.keys !== last.keys || now.at - last.at > BURST);
  }

  /**
   * Records what follows from the last change.
   * @param {Partial<State>} changes
   */
  amend(changes) {
    this.#write(changes, false);
  }

  /**
   * @param {Partial<State>} changes
   * @param {boolean} isStep
   */
  #write(changes, isStep) {
    Object.assign(this.state, changes);
    const changed = Object.entries(this.state).filter(([key, value]) => spell(value) !== spell(this.defaults[key]));
    const query = new URLSearchParams(changed.map(([key, value]) => [key, spell(value)])).toString();
    const hash = `#${this.#view}${query && "?"}${query}`;
    if (hash !== location.hash) history[isStep ? "pushState" : "replaceState"](null, "", hash);
  }
}

/** @param {unknown} value */
function spell(value) {
  return typeof value === "string" ? value : JSON.stringify(value);
}

/**
 * @param {string | null} text
 * @param {unknown} usual
 */
function parse(text, usual) {
  if (text === null || typeof usual === "string") return text ?? structuredClone(usual);
  try {
    const value = JSON.parse(text);
    return value?.constructor === usual?.constructor ? value : structuredClone(usual);
  } catch {
    return structuredClone(usual);
  }
}
