// Takes a link that has been opened out of the address, before Streamlit does. pages/parts/shell/links.py says why.

/** @import { Mounted, Send } from "../component.js" */

/** @typedef {{ parameter: string }} Data */
/** @typedef {{ kind: "gone" }} Action */

/** @param {HTMLElement} parent @param {Data} data @param {Send<Action>} send @returns {Mounted<Data>} */
export function mount(parent, data, send) {
  const address = new URL(location.href);
  address.searchParams.delete(data.parameter);
  history.replaceState(history.state, "", address);
  send({ kind: "gone" });
  return { update() {} };
}
