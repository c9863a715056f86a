// Streamlit's boxes send their text when they are left. This closes the ways of leaving one that would lose the text,
// and keeps the keyboard in a control that Python has replaced (see pages/parts/widgets/edits.py).

import { closest } from "../dom.js";
import { app } from "./queue.js";

const BOX = ".stTextInput input, .stTextArea textarea";
const CONTROL = `${BOX}, .stSelectbox input, .stMultiSelect input`;
const PATIENCE = 2000; // ms that a change of page waits for the server

export function guardTyping() {
  sendOnEscape();
  sendBeforeChangingPage();
  keepKeyboard();
}

/** Escape removes a floating box without leaving the field in it. */
function sendOnEscape() {
  window.addEventListener("keydown", (event) => {
    if (event.key === "Escape" && !event.isComposing) closest(event, `[data-testid="stPopoverBody"] :is(${BOX})`)?.blur();
  }, { capture: true });
}

/** A change of page overtakes the message before it, and leaves out the old page's text. So it waits for the answer. */
function sendBeforeChangingPage() {
  /** @type {number | null} */
  let waiting = null;
  /** @type {HTMLElement | null} */
  let link = null;

  function answered() {
    if (waiting !== null) clearTimeout(waiting);
    const held = link;
    waiting = null;
    link = null;
    held?.click();
  }

  window.addEventListener("change", (event) => {
    if (closest(event, BOX) && !closest(event, ".stForm")) waiting ??= setTimeout(answered, PATIENCE);
  }, { capture: true });
  window.addEventListener("click", (event) => {
    if (waiting === null || !(link = closest(event, '[data-testid="stTopNavLink"]'))) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  }, { capture: true });
  new MutationObserver(() => app().dataset.testScriptState === "notRunning" && answered())
    .observe(app(), { attributeFilter: ["data-test-script-state"] });
}

/** A control that must show another value is a new element, with the same class as the old one. */
function keepKeyboard() {
  let name = "";
  const watch = new MutationObserver(() => {
    const successor = document.querySelector(`.${name} :is(${CONTROL})`);
    if (document.activeElement === document.body && successor instanceof HTMLElement) successor.focus({ preventScroll: true });
  });
  window.addEventListener("pointerdown", () => watch.disconnect(), { capture: true });
  window.addEventListener("focusin", (event) => {
    watch.disconnect();
    const holder = closest(event, CONTROL)?.closest(".stElementContainer");
    name = [...(holder?.classList ?? [])].find((each) => each.startsWith("st-key-")) ?? "";
    if (name && holder?.parentElement) watch.observe(holder.parentElement, { childList: true, subtree: true });
  });
}
