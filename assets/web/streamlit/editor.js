// The node editor, with a stash of what Python has not yet acknowledged, in case the page goes before it does.

/** @import { Mounted, Send } from "../component.js" */
/** @import { Action } from "../network/boxes.js" */
/** @import { Data as EditorData } from "../network/editor.js" */
/** @import { Acknowledging, Numbered } from "./queue.js" */
import { mount as mountEditor } from "../network/editor.js";
import { store, storedJson } from "../storage.js";
import { queues } from "./adapter.js";
import { atRisk } from "./leaving.js";
import { isAcknowledged } from "./queue.js";

/** @typedef {{ network: string, stamp: string }} Work  Which network is on show, and how it stands. */
/** @typedef {EditorData & Work & Acknowledging} Data */
/** @typedef {Work & { queue: { sender: string, pending: (Action & Numbered)[] }, typing: Action | null }} Stash */

const STASH = "mapind-typing";

/**
 * What a refresh cut off. It is given only if Python knows how much of it was taken, or if nothing has changed since.
 * @param {Data} data
 */
function cutOff(data) {
  /** @type {Stash | null} */
  const left = storedJson(STASH);
  if (!left?.queue || left.network !== data.network) return [];
  if (left.stamp !== data.stamp && !(left.queue.sender in data.done)) return [];
  const untaken = left.queue.pending.filter((action) => !isAcknowledged(action, data));
  return left.typing ? [...untaken, left.typing] : untaken;
}

/** @param {HTMLElement} parent @param {Data} data @param {Send<Action>} send @returns {Mounted<Data>} */
export function mount(parent, data, send) {
  const queue = queues.get(parent), again = cutOff(data);
  const editor = mountEditor(parent, data, (...actions) => {
    const receipt = send(...actions);
    stash();
    return receipt;
  });

  function stash() {
    const { sender, pending } = queue, { typing } = editor.boxes, { stamp, network } = data;
    atRisk.typing = pending.length > 0 || typing !== null;
    store(STASH, atRisk.typing ? JSON.stringify({ stamp, network, queue: { sender, pending }, typing }) : null);
  }

  /** @param {Data} newer */
  function update(newer) {
    data = newer;
    editor.update(data);
    stash();
  }

  function unmount() {
    atRisk.typing = false;
  }

  parent.addEventListener("input", stash);
  if (again.length) {
    editor.boxes.send(...again, { kind: "select", node: again.at(-1).node });
    editor.update(data);
  }
  stash();
  return { update, unmount };
}
