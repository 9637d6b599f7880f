// Controls for a family's fields, made from its JSON Schema.

import { h, labelled, select } from "./dom.js";

/** @import {Family} from "./main.js" */

/**
 * @param {Family} family
 * @param {Record<string, string>} captions The caption of each field that gets a control.
 * @param {Record<string, any>} values
 * @param {(changes: Record<string, any>) => void} change A field that is left empty is `undefined`.
 */
export function fields({ schema }, captions, values, change) {
  const controls = Object.entries(captions).map(([name, caption]) => {
    const field = schema.properties[name];
    const own = control(schema, field, values[name], (value) => change({ [name]: value }));
    own.name = name;
    const label = own.type === "checkbox" ? h("label", { className: "tick" }, own, caption) : labelled(caption, own);
    return Object.assign(label, { title: field.description });
  });
  return h("div", { className: "row fields" }, ...controls);
}

/**
 * @param {any} schema
 * @param {any} field
 * @param {any} value
 * @param {(value: unknown) => void} change
 */
function control(schema, field, value, change) {
  const [choices, types] = [words(schema, field), [field.type].flat()];
  if (choices.length > 0) return select(choices, value, change);
  const input = h("input", { autocapitalize: "off", spellcheck: false });
  if (types.includes("boolean")) {
    return Object.assign(input, { type: "checkbox", checked: value, onchange: () => change(input.checked) });
  }
  const isNumber = types.includes("integer");
  Object.assign(input, isNumber ? { type: "number", min: field.minimum ?? "" } : { type: "text" }, {
    value: value ?? "",
  });
  input.oninput = () => change(isNumber ? (input.value === "" ? undefined : input.valueAsNumber) : input.value);
  return input;
}

/**
 * The words that a field is a choice among.
 * @param {any} schema
 * @param {any} field
 * @returns {string[]}
 */
export function words(schema, field) {
  const named = field.$ref ? [schema.$defs[field.$ref.split("/").pop()]] : [];
  const inner = [...named, ...(field.oneOf ?? []), ...(field.anyOf ?? [])].flatMap((part) => words(schema, part));
  return [...(field.enum ?? []), field.const, ...inner].filter((word) => typeof word === "string");
}
