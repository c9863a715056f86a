// A list of options takes the keyboard only when the user goes to it.
//
// After a choice from a selectbox, Streamlit gives that box the focus again when Python next changes its value: when the
// chosen node gets a new label, or the box is emptied for another choice. By then the user may be typing elsewhere, and
// the rest of the word would be lost. Handing the focus back would be too late, since a box that is left sends its text.

export function guardFocus() {
  /** @type {Node | null} What the pointer last went down on, unless a key has been pressed since. */
  let pressed = null;
  window.addEventListener("pointerdown", ({ target }) => {
    pressed = /** @type {Node} */ (target);
  }, { capture: true });
  window.addEventListener("keydown", () => {
    pressed = null;
  }, { capture: true });

  /** @param {FocusOptions} [options] */
  HTMLInputElement.prototype.focus = function (options) {
    const widget = this.role === "combobox" && this.closest(".stElementContainer");
    const tabbed = window.event instanceof KeyboardEvent && window.event.key === "Tab";
    const asked = !widget || widget.contains(pressed) || tabbed;
    if (asked || document.activeElement === document.body) HTMLElement.prototype.focus.call(this, options);
  };
}
