// Small services of the browser that several scripts need.

/** A context to measure text with, and to read colours. Nothing is drawn on it. */
export const ruler = document.createElement("canvas").getContext("2d");

/**
 * Make an element, as the last child of `parent` unless that is null.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Element | null} parent @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, parent, properties = {}) {
  const made = Object.assign(document.createElement(tag), properties);
  parent?.append(made);
  return made;
}

/**
 * A button that submits no form.
 * @param {Element} parent @param {string} textContent @param {string} title @param {() => void} onclick
 */
export function button(parent, textContent, title, onclick) {
  return element("button", parent, { type: "button", textContent, title, onclick });
}

/**
 * Replace an element's contents with a line for each text.
 * @param {Element} parent @param {string[]} texts
 */
export function showLines(parent, texts) {
  parent.replaceChildren(...texts.map((textContent) => element("div", null, { textContent })));
}

/**
 * The nearest element that fits a selector, at or around an event's target.
 * @param {Event} event @param {string} selector @returns {HTMLElement | null}
 */
export function closest({ target }, selector) {
  return target instanceof Element ? target.closest(selector) : null;
}

/**
 * An address for a blob, which lasts long enough for the browser to read it.
 * @param {Blob} blob
 */
export function addressOf(blob) {
  const address = URL.createObjectURL(blob);
  setTimeout(() => URL.revokeObjectURL(address), 60_000);
  return address;
}

/** @param {Blob} blob @param {string} name */
export function saveFile(blob, name) {
  element("a", null, { href: addressOf(blob), download: name }).click();
}
