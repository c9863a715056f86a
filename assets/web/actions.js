// What the components share: the queue of their actions, a way to make elements, and their download buttons.
// pages/parts/actions.py puts this before their scripts, and takes the actions.

function element(tag, parent, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

/** Give a component's figure the download buttons in its data (see pages/parts/pictures.py). Old ones keep their focus. */
function offerPicture({ parentElement, data }) {
  const buttons = Object.assign(document.createElement("template"), { innerHTML: data.picture }).content.firstChild;
  const old = parentElement.querySelector(":scope > .mi-save");
  if (buttons && old?.dataset.name === buttons.dataset.name) return void (old.dataset.sheet = buttons.dataset.sheet);
  old?.remove();
  parentElement.classList.add("mi-saves");
  if (buttons) parentElement.append(buttons);
}

/** A component's clean-up. Streamlit also asks for it when new data overtakes the old, though the component stays. */
function whenGone({ parentElement }, cleanUp) {
  return () => parentElement.isConnected || cleanUp();
}

/** Streamlit may drop a message, so actions are numbered, and each is sent again until Python acknowledges it. */
class ActionQueue {
  /** A queue can carry on from one that was stored as JSON. */
  constructor({ sender = Math.random().toString(36).slice(2), count = 0, pending = [] } = {}) {
    Object.assign(this, { sender, count, pending });
  }

  /** Call this whenever the component is given new data. */
  update({ data, setStateValue }) {
    this.setStateValue = setStateValue;
    const acknowledged = data.done[this.sender] ?? 0;
    this.pending = this.pending.filter(({ number }) => number > acknowledged);
  }

  send(...actions) {
    for (const action of actions) this.pending.push({ ...action, sender: this.sender, number: ++this.count });
    if (this.pending.length) this.setStateValue("actions", [...this.pending]);
  }
}
