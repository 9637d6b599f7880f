// Shows the view that the address names. A view is built anew from the address on every load, Back and Forward.

import { dropAll } from "./channel.js";
import { h } from "./dom.js";
import { genres } from "./genres.js";
import { mobile } from "./mobile.js";
import { necklace } from "./necklace.js";
import { queens } from "./queens.js";
import { query } from "./query.js";
import { squares } from "./squares.js";
import { wall } from "./wall.js";

/**
 * @typedef {{summary: string, schema: any}} Family
 * @typedef {{families: Record<string, Family>, examples: Record<string, string>,
 *   genres: Record<string, import("./channel.js").Instance>}} Catalog Each genre has an example.
 * @typedef {(catalog: Catalog) => HTMLElement} View
 */

/** @type {Record<string, View>} */
const VIEWS = { wall, queens, squares, mobile, necklace, genres, query };

/** @type {Catalog} */
const catalog = await (await fetch("catalog.json")).json();

/** Where each view was left, so that a visit to another loses nothing. @type {Record<string, string>} */
const left = {};
let shown = "";

const links = Object.keys(VIEWS).map((name) => {
  const onclick = () => {
    left[shown] = location.hash;
    link.hash = left[name] || name;
  };
  /** @type {HTMLAnchorElement} */
  const link = h("a", { href: `#${name}`, onclick }, name[0].toUpperCase() + name.slice(1));
  return { name, link };
});

function show() {
  const named = location.hash.slice(1).split("?")[0];
  shown = Object.hasOwn(VIEWS, named) ? named : "wall";
  dropAll();
  for (const { name, link } of links) link.ariaCurrent = name === shown ? "page" : null;
  document.title = `gordian: ${shown}`;
  document.querySelector("main")?.replaceChildren(VIEWS[shown](catalog));
}

document.querySelector("nav")?.append(...links.map(({ link }) => link));
addEventListener("hashchange", show);
show();
