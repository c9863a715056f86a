// A list of options takes the keyboard only when the user goes to it.
//
// After a choice from a selectbox, Streamlit gives that box the focus again when Python next changes its value: when the
// chosen node gets a new label, or the box is emptied for another choice. By then the user may be typing elsewhere, and
// the rest of the word would be lost. Handing the focus back would be too late, since a box that is left sends its text.

let pressed = null; // what the pointer last went down on, unless a key has been pressed since
window.addEventListener("pointerdown", (event) => (pressed = event.target), { capture: true });
window.addEventListener("keydown", () => (pressed = null), { capture: true });

HTMLInputElement.prototype.focus = function (options) {
  const widget = this.role === "combobox" && this.closest(".stElementContainer");
  const asked = !widget || widget.contains(pressed) || window.event?.key === "Tab";
  if (asked || document.activeElement === document.body) HTMLElement.prototype.focus.call(this, options);
};
