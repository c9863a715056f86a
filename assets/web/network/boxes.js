// The text boxes of the node editor. What is typed in them goes to Python in its order, and an answer that was made
// before Python saw it never overwrites it.
//
// A box's `edit` is the action that it sends, without the text. It addresses by handles (see
// mapind_core.workspace.handles), so it also tells one box from another through any renaming or reordering.

const STASH = "mapind-typing"; // what Python has not yet acknowledged, in case the page goes before it does
const PAUSE = 900; // milliseconds without a key, after which a cell counts as typed

/** Put a value in the stash, or empty it with null, and return what it held. */
function swapStash(value) {
  try {
    const before = JSON.parse(sessionStorage.getItem(STASH));
    if (value) sessionStorage.setItem(STASH, JSON.stringify(value));
    else sessionStorage.removeItem(STASH);
    return before;
  } catch {
    return null; // The storage is full or forbidden, and the keeper says so.
  }
}

function addressOf({ kind, node, state, row, column }) {
  return JSON.stringify([kind, node, state, Object.entries(row ?? {}).sort(), column]);
}

class Boxes {
  constructor() {
    this.queue = new ActionQueue();
    this.typing = null; // the action for the box being typed in, until it is sent
    this.busy = null; // that box's address, until it is left: 0,50 must not turn into 0.5 for someone who only paused
  }

  update(component) {
    const first = !this.data;
    this.data = component.data;
    this.queue.update(component);
    if (first) this.resume(component);
    this.keep();
  }

  /** Send again what a refresh cut off, if Python knows how much of it was taken or if nothing has changed since. */
  resume(component) {
    const left = swapStash(null), { stamp, network, done } = this.data;
    if (!left?.queue || left.network !== network) return;
    if (left.stamp !== stamp && !(left.queue.sender in done)) return;
    this.queue = new ActionQueue(left.queue);
    this.queue.update(component);
    this.typing = left.typing;
    const last = this.unseen().at(-1);
    if (last) this.send({ kind: "select", node: last.node });
  }

  unseen() {
    return this.typing ? [...this.queue.pending, this.typing] : this.queue.pending;
  }

  keep() {
    const { stamp, network } = this.data;
    window.mapindTyping = this.unseen().length > 0;
    swapStash(window.mapindTyping ? { stamp, network, queue: this.queue, typing: this.typing } : null);
  }

  /** Send what is being typed, and then these actions. */
  send(...actions) {
    clearTimeout(this.timer);
    if (this.typing) actions.unshift(this.typing);
    this.typing = null;
    if (actions.length) this.queue.send(...actions);
    this.keep();
  }

  /** A box whose text is sent on Enter, on leaving it and, if it is `eager`, after a pause. In a `long` one, Enter starts a line. */
  add(parent, edit, { eager = false, emptied = false, long = false } = {}) {
    const input = element(long ? "textarea" : "input", parent, { autocomplete: "off", spellcheck: false, address: addressOf(edit) });
    const finish = () => {
      this.busy = null;
      this.send();
      if (emptied) input.value = "";
    };
    input.addEventListener("input", () => {
      this.typing = { ...edit, text: input.value };
      this.busy = input.address;
      this.keep();
      clearTimeout(this.timer);
      if (eager) this.timer = setTimeout(() => this.send(), PAUSE);
    });
    input.addEventListener("blur", () => {
      if (!this.rebuilding) finish();
    });
    input.addEventListener("keydown", (event) => {
      if (event.key === "Enter" && !event.isComposing && !long) finish();
    });
    return input;
  }

  button(parent, edit, properties) {
    return element("button", parent, { type: "button", address: addressOf(edit), onclick: () => this.send(edit), ...properties });
  }

  /** Show the stored text in a box, unless something newer has been typed for it. */
  show(input, stored) {
    if (input.address === this.busy) return;
    const text = this.unseen().findLast((action) => addressOf(action) === input.address)?.text ?? stored;
    if (input.value === text) return;
    input.value = text;
    if (input === document.activeElement) input.select();
  }

  /** Make a part of the editor anew if its `shape` has changed, and put the cursor back as it was, even in mid-word. */
  rebuild(part, shape, build) {
    if (part.shape === JSON.stringify(shape)) return;
    part.shape = JSON.stringify(shape);
    const old = part.contains(document.activeElement) ? document.activeElement : null;
    this.rebuilding = true;
    part.replaceChildren();
    build();
    this.rebuilding = false;
    if (!old) return;
    const again = [...part.querySelectorAll("input, textarea, button")].find(({ address }) => address === old.address);
    if (!again) {
      this.busy = null;
      return this.send();
    }
    again.value = old.value;
    again.focus({ preventScroll: true });
    again.setSelectionRange?.(old.selectionStart, old.selectionEnd);
  }
}
