// The switch for presenting, which hides the sidebar and enlarges the text. It is the tab's own, and sends nothing.

import { closest, element } from "./dom.js";
import { store, stored } from "./storage.js";

const REMEMBERED = "mapind-presenting";

const presenting = () => document.documentElement.classList.contains("mi-presenting");

/** @param {HTMLElement} parent */
export function addPresenting(parent) {
  const toggle = element("button", null, { className: "mi-present", onclick: () => present(!presenting()) });

  /** @param {boolean} on */
  function present(on) {
    document.documentElement.classList.toggle("mi-presenting", on);
    toggle.textContent = on ? "Stop presenting" : "Present";
    toggle.title = on ? "Bring back the sidebar (Esc)" : "Hide the sidebar and enlarge the text";
    store(REMEMBERED, String(on)); // Where the browser refuses storage, a refresh ends the presenting.
  }

  // Escape first serves whatever is open or being typed in.
  window.addEventListener("keydown", (event) => {
    if (event.key !== "Escape" || !presenting() || closest(event, "input:not([type=range]), textarea, form")) return;
    if (!document.querySelector("[role=dialog], [role=listbox], [role=menu]")) present(false);
  }, { capture: true });

  parent.querySelector(".mi-present")?.remove();
  parent.prepend(toggle);
  present(stored(REMEMBERED) === "true");
}
