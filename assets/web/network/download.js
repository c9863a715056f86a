// Hands a file to the browser, once for each token, and says when it has. pages/parts/shell/saving.py mounts it.

/** @import { Mounted, Send } from "../component.js" */
import { saveFile } from "../dom.js";

/** @typedef {{ token: string, name: string, text: string }} Data  Each file has a component of its own. */
/** @typedef {{ kind: "delivered" }} Action */

let lastToken = "";

/** @param {HTMLElement} parent @param {Data} data @param {Send<Action>} send @returns {Mounted<Data>} */
export function mount(parent, data, send) {
  if (data.token !== lastToken) saveFile(new Blob([data.text], { type: "application/octet-stream" }), data.name);
  lastToken = data.token;
  send({ kind: "delivered" });
  return { update() {} };
}
