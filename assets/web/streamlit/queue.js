// Streamlit may drop a message, so actions are numbered, and each is sent again until Python acknowledges it.
// pages/parts/widgets/actions.py is the other side.

/** @import { Receipt } from "../component.js" */

/** @typedef {{ done?: Record<string, number> }} Acknowledging  Data that has, by sender, the number of the last action taken. */
/** @typedef {{ sender: string, number: number }} Numbered */

/**
 * @typedef {object} Rendering  What Streamlit gives a component's script each time that it has new data.
 * @property {HTMLElement} parentElement
 * @property {Acknowledging} data
 * @property {(name: string, value: unknown) => void} setStateValue
 */

const LOOK_AGAIN = 15; // milliseconds

/** @returns {HTMLElement} */
export const app = () => document.querySelector('[data-testid="stApp"]');

/** @param {Numbered} action @param {Acknowledging} data */
export const isAcknowledged = ({ sender, number }, { done }) => number <= (done?.[sender] ?? 0);

export class ActionQueue {
  sender = Math.random().toString(36).slice(2);
  count = 0;
  /** @type {Numbered[]} */
  pending = [];

  /** @param {Rendering} rendering */
  update(rendering) {
    this.rendering = rendering;
    this.pending = this.pending.filter((action) => !isAcknowledged(action, rendering.data));
  }

  /** @param {object[]} actions @returns {Receipt} */
  send(...actions) {
    for (const action of actions) {
      this.count += 1;
      this.pending.push({ ...action, sender: this.sender, number: this.count });
    }
    this.rendering.setStateValue("actions", [...this.pending]);
    const last = { sender: this.sender, number: this.count };
    return { answeredBy: (data) => isAcknowledged(last, data), settled: () => this.settled(last) };
  }

  /**
   * An action that was sent any sooner would stop the run short of its figures.
   * @param {Numbered} action @returns {Promise<void>}
   */
  settled(action) {
    return new Promise((resolve) => {
      const look = () => {
        if (!this.rendering.parentElement.isConnected) return;
        if (this.pending[0]?.number <= action.number || app().dataset.testScriptState !== "notRunning") setTimeout(look, LOOK_AGAIN);
        else resolve();
      };
      look();
    });
  }
}
