// Streamlit calls a component's script anew with each change of data. This turns that into mount, update and unmount.

/** @import { Mounted, Send } from "../component.js" */
/** @import { Rendering } from "./queue.js" */
import { ActionQueue } from "./queue.js";

/** @typedef {(parent: HTMLElement, data: any, send: Send<any>) => Mounted<any>} Mount */

/** @type {WeakMap<HTMLElement, Mounted<object>>} */
const mounted = new WeakMap();
/** @type {WeakMap<HTMLElement, ActionQueue>} */
export const queues = new WeakMap();

/**
 * Mount or update a component, and return its clean-up.
 * @param {Mount} mount @param {Rendering} rendering
 */
export function render(mount, rendering) {
  const { parentElement: parent, data } = rendering;
  const queue = queues.get(parent) ?? new ActionQueue();
  queues.set(parent, queue);
  queue.update(rendering);
  if (mounted.has(parent)) mounted.get(parent).update(data);
  else mounted.set(parent, mount(parent, data, (...actions) => queue.send(...actions)));

  return () => {
    if (parent.isConnected) return; // Streamlit also cleans up when new data overtakes the old, though the component stays.
    mounted.get(parent)?.unmount?.();
    mounted.delete(parent);
  };
}
