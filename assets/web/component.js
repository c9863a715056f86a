// What a component and its host promise each other. A host is whatever shows a component and takes its actions.
//
// A component is a module that exports `mount(parent, data, send)`. That draws the data inside the element `parent`, and
// returns a `Mounted`. The component tells what the user did by calling `send`, and knows nothing else of its host.

/**
 * @template Data
 * @typedef {object} Mounted
 * @property {(data: Data) => void} update  The host calls this with newer data, which follows every action on the page.
 * @property {() => void} [unmount]  The host calls this once the element has left the page.
 */

/**
 * The host takes each action once, and in the order in which they were sent.
 * @template Action
 * @typedef {(...actions: Action[]) => Receipt} Send
 */

/**
 * @typedef {object} Receipt  All that a component learns of what became of its actions.
 * @property {(data: object) => boolean} answeredBy  Whether this data, of any component, was made after they were taken.
 * @property {() => Promise<void>} settled  Resolves once they have been taken and the whole page has been drawn.
 */

/**
 * The actions that a component has sent, and that the data on show does not yet answer.
 * @template Action
 */
export class Outbox {
  #send;
  /** @type {{ actions: Action[], receipt: Receipt }[]} */
  #sent = [];

  /** @param {Send<Action>} send */
  constructor(send) {
    this.#send = send;
  }

  get pending() {
    return this.#sent.flatMap(({ actions }) => actions);
  }

  /** @param {Action[]} actions */
  send(...actions) {
    const receipt = this.#send(...actions);
    this.#sent.push({ actions, receipt });
    return receipt;
  }

  /** @param {object} data */
  update(data) {
    this.#sent = this.#sent.filter(({ receipt }) => !receipt.answeredBy(data));
  }
}
