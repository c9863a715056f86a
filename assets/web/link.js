// The box that shows a link to the present question, and copies it. pages/parts/shell/links.py mounts it.

/** @import { Mounted } from "./component.js" */
import { element } from "./dom.js";

/** @typedef {{ parameter: string, link: string }} Data */

const THIS_COMPUTER = ["localhost", "127.0.0.1", "[::1]"];

/**
 * Whether the field's text reached the clipboard. A page on plain http has no clipboard API, only the old command.
 * @param {HTMLInputElement} field
 */
async function copied(field) {
  field.focus();
  field.select();
  if (document.execCommand("copy")) return true;
  try {
    await navigator.clipboard.writeText(field.value);
    return true;
  } catch {
    return false;
  }
}

/** @param {HTMLElement} parent @param {Data} data @returns {Mounted<Data>} */
export function mount(parent, data) {
  const root = element("div", parent, { className: "mi-link" });
  const field = element("input", root, { readOnly: true, ariaLabel: "The link" });
  element("button", root, { type: "button", textContent: "Copy", onclick: copy });
  const status = element("div", root, { role: "status" });

  async function copy() {
    status.textContent = (await copied(field)) ? "Copied." : "Press Copy, or Ctrl+C.";
    if (THIS_COMPUTER.includes(location.hostname)) status.textContent += " This address works on this computer only.";
  }

  /** @param {Data} data */
  function update(data) {
    const wanted = `${location.origin}${location.pathname}?${data.parameter}=${data.link}`;
    if (field.value === wanted) return;
    field.value = wanted;
    copy();
  }

  update(data);
  return { update };
}
