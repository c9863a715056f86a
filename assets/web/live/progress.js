// Keeps a class file's progress in the browser's lasting storage, and its place in the address.
// mapind_core/live/class_reader.py is the other side.

/** @import { Mounted, Send } from "../component.js" */
import { element } from "../dom.js";
import { store, storedJson } from "../storage.js";

/** @typedef {{ key: string, kept: object, address: Record<string, string> }} Data */
/** @typedef {{ kind: "restore", kept: object | null, address: Record<string, string> }} Action */

const UNKEPT = "This browser cannot keep your progress, so download your answers before you close or reload the page.";

/** @param {HTMLElement} parent @param {Data} data @param {Send<Action>} send @returns {Mounted<Data>} */
export function mount(parent, { key }, send) {
  const warning = element("div", parent, { className: "mi-notice mi-warning", textContent: UNKEPT, hidden: true });
  const address = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  const restore = () => send({ kind: "restore", kept: storedJson(key, "localStorage"), address: address() });
  let receipt = restore();
  // A tab that takes over another's progress writes nothing until it is used, or the two would answer each other for ever.
  let isFollowing = false;
  addEventListener("storage", (event) => {
    if (event.key !== key) return;
    isFollowing = true;
    receipt = restore();
  });
  addEventListener("hashchange", () => (receipt = restore()));
  for (const use of ["pointerdown", "keydown", "click"]) addEventListener(use, () => (isFollowing = false), { capture: true });

  return {
    update(data) {
      if (!receipt.answeredBy(data) || isFollowing) return;
      warning.hidden = store(key, JSON.stringify(data.kept), "localStorage");
      const place = Object.assign(new URL(location.href), { hash: String(new URLSearchParams(data.address)) });
      if (place.href !== location.href) history.replaceState(null, "", place);
    },
  };
}
