// The text boxes of the node editor. What is typed in them goes to Python in its order, and an answer that was made
// before Python saw it never overwrites it.
//
// A box's `edit` is the action that it sends, without the text. It addresses by handles (see
// mapind_core.session.handles), so it also tells one box from another through any renaming or reordering.

/** @import { Send } from "../component.js" */
import { Outbox } from "../component.js";
import { element } from "../dom.js";

/**
 * @typedef {"select" | "name" | "label" | "units" | "description" | "intervals" | "choice"
 *   | "type" | "paste" | "normalise" | "discard" | "accept"
 *   | "add state" | "rename state" | "label state" | "state up" | "state down" | "remove state"} Kind
 */
/** @typedef {{ kind: Kind, node: string, state?: string, row?: Record<string, string>, column?: string }} Edit */
/** @typedef {Edit & { text?: string, on?: boolean }} Action */
/** @typedef {HTMLInputElement | HTMLTextAreaElement} Box */
/** @typedef {{ eager?: boolean, emptied?: boolean, long?: boolean }} Options */

const PAUSE = 900; // milliseconds without a key, after which a cell counts as typed

/** @param {Edit} edit */
function addressOf({ kind, node, state, row, column }) {
  return JSON.stringify([kind, node, state, Object.entries(row ?? {}).sort(), column]);
}

export class Boxes {
  /** @type {Action | null} The action for the box being typed in, until it is sent. */
  typing = null;
  /** @type {string | null} That box's address, until it is left: 0,50 must not turn into 0.5 for someone who only paused. */
  busy = null;
  rebuilding = false;
  /** @type {WeakMap<Element, string>} Of each box and button. */
  addresses = new WeakMap();
  /** @type {WeakMap<Element, string>} Of each part that has been built. */
  shapes = new WeakMap();

  /** @param {Send<Action>} send */
  constructor(send) {
    this.outbox = new Outbox(send);
  }

  /**
   * The last action of a box, unless the data on show answers it.
   * @param {Box} box
   */
  unanswered(box) {
    const actions = this.typing ? [...this.outbox.pending, this.typing] : this.outbox.pending;
    return actions.findLast((action) => addressOf(action) === this.addresses.get(box));
  }

  /**
   * Send what is being typed, and then these actions.
   * @param {Action[]} actions
   */
  send(...actions) {
    clearTimeout(this.timer);
    if (this.typing) actions.unshift(this.typing);
    this.typing = null;
    if (actions.length) this.outbox.send(...actions);
  }

  /**
   * A box whose text is sent on Enter, on leaving it and, if it is `eager`, after a pause. In a `long` one, Enter starts a line.
   * @param {HTMLElement} parent @param {Edit} edit @param {Options} options
   */
  add(parent, edit, { eager = false, emptied = false, long = false } = {}) {
    const box = element(long ? "textarea" : "input", parent, { autocomplete: "off", spellcheck: false });
    this.addresses.set(box, addressOf(edit));
    const finish = () => {
      this.busy = null;
      this.send();
      if (emptied) box.value = "";
    };
    box.oninput = () => {
      this.typing = { ...edit, text: box.value };
      this.busy = addressOf(edit);
      clearTimeout(this.timer);
      if (eager) this.timer = setTimeout(() => this.send(), PAUSE);
    };
    box.onblur = () => {
      if (!this.rebuilding) finish();
    };
    box.onkeydown = (event) => {
      if (event.key === "Enter" && !event.isComposing && !long) finish();
    };
    return box;
  }

  /** @param {HTMLElement} parent @param {Edit} edit @param {string} textContent @param {string} title */
  addButton(parent, edit, textContent, title) {
    const button = element("button", parent, { type: "button", textContent, title, ariaLabel: title, onclick: () => this.send(edit) });
    this.addresses.set(button, addressOf(edit));
    return button;
  }

  /** @param {HTMLElement} parent @param {Edit} edit */
  addCheckbox(parent, edit) {
    const box = element("input", parent, { type: "checkbox", onchange: () => this.send({ ...edit, on: box.checked }) });
    this.addresses.set(box, addressOf(edit));
  }

  /**
   * Show the stored text in a box, unless something newer has been typed for it.
   * @param {Box} box @param {string} stored
   */
  show(box, stored) {
    if (this.addresses.get(box) === this.busy) return;
    const text = this.unanswered(box)?.text ?? stored;
    if (box.value === text) return;
    box.value = text;
    if (box === document.activeElement) box.select();
  }

  /**
   * Make a part of the editor anew if its `shape` has changed, and put the cursor back as it was, even in mid-word.
   * @param {HTMLElement} part @param {unknown} shape @param {() => void} build
   */
  rebuild(part, shape, build) {
    if (this.shapes.get(part) === JSON.stringify(shape)) return;
    this.shapes.set(part, JSON.stringify(shape));
    const old = part.contains(document.activeElement) ? document.activeElement : null;
    this.rebuilding = true;
    part.replaceChildren();
    build();
    this.rebuilding = false;
    if (!old) return;
    /** @type {NodeListOf<HTMLElement>} */
    const controls = part.querySelectorAll("input, textarea, button");
    const again = [...controls].find((control) => this.addresses.get(control) === this.addresses.get(old));
    if (!again) {
      this.busy = null;
      this.send();
      return;
    }
    if (isBox(again) && isBox(old)) {
      again.value = old.value;
      again.focus({ preventScroll: true });
      again.setSelectionRange(old.selectionStart, old.selectionEnd);
    } else {
      again.focus({ preventScroll: true });
    }
  }
}

/** @param {Element} control @returns {control is Box} */
function isBox(control) {
  return control.matches("input:not([type=checkbox]), textarea");
}
