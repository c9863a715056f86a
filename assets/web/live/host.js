// The live file's host (see ../component.js). It shows the author's screen at once, and takes actions to Python in a worker.

/** @import { Receipt } from "../component.js" */
/** @import { Reply } from "./worker.js" */
/** @import { Data } from "../screen.js" */
import { ignoreRepeatedClicks } from "../clicks.js";
import { mount } from "../screen.js";

/** @typedef {{ kind: string }} Action */

/** @param {string} id */
const byId = (id) => document.getElementById(id);
/** @param {Action} action */
const isChoice = ({ kind }) => kind !== "work";

class Host {
  /** @type {Worker} */
  #worker;
  #idle = false; // The worker has started, and has one request at most, so that a choice can overtake further work.
  #started = false;
  /** @type {Action[]} */
  #waiting = [];
  #sent = 0; // actions that the screen has sent
  #posted = 0; // of those, how many the worker was given
  /** @type {{ count: number, resolve: () => void }[]} */
  #unsettled = [];
  #shown = 0; // actions that the screen on show answers
  #lastChoice = 0;
  #screen;

  constructor() {
    byId("screen").replaceChildren(); // The same markup is drawn again at once.
    this.#screen = mount(byId("screen"), JSON.parse(byId("first").textContent), (...actions) => this.#send(actions));
  }

  /** Start the worker. Its files must have been read by now. */
  start() {
    const packs = [...document.querySelectorAll(".mi-pack")];
    try {
      // From the disk, a page may start a module as a worker only by an address of this kind.
      this.#worker = new Worker(`data:text/javascript;base64,${byId("worker").textContent}`, { type: "module" });
    } catch (error) {
      this.#fail(String(error));
      return;
    }
    this.#worker.onmessage = ({ data }) => this.#receive(data);
    this.#worker.onerror = ({ message }) => this.#fail(message ?? "The browser refused to start a worker.");
    this.#worker.postMessage({ packs: packs.map((pack) => pack.textContent) });
  }

  /** @param {Action[]} actions @returns {Receipt} */
  #send(actions) {
    this.#waiting.push(...actions);
    this.#sent += actions.length;
    const count = this.#sent;
    if (actions.some(isChoice)) this.#lastChoice = count;
    this.#post();
    this.#markStale();
    return {
      answeredBy: (/** @type {{ taken?: number }} */ data) => (data.taken ?? 0) >= count,
      settled: () => new Promise((resolve) => (this.#shown >= count ? resolve() : this.#unsettled.push({ count, resolve }))),
    };
  }

  /** Give the worker all that waits. A choice makes it needless to work on the screen before it. */
  #post() {
    if (!this.#idle || !this.#waiting.length) return;
    const choices = this.#waiting.filter(isChoice);
    this.#worker.postMessage({ actions: JSON.stringify(choices.length ? choices : this.#waiting.slice(-1)) });
    this.#idle = false;
    this.#waiting = [];
    this.#posted = this.#sent;
  }

  /** @param {Reply} reply */
  #receive(reply) {
    if ("progress" in reply) {
      byId("starting").querySelector("progress").value = reply.progress;
      if (reply.progress < 1) return;
      this.#started = true;
      document.body.dataset.engine = "live";
    }
    const count = this.#posted;
    this.#idle = this.#started;
    this.#post();
    if ("failure" in reply) this.#fail(reply.failure);
    if ("screen" in reply) this.#show(JSON.parse(reply.screen), count);
  }

  /** @param {Data} data @param {number} count */
  #show(data, count) {
    document.body.dataset.engine = "live";
    this.#shown = count;
    const numbered = { ...data, taken: count };
    this.#screen.update(numbered);
    this.#markStale();
    for (const each of this.#unsettled) if (each.count <= count) each.resolve();
    this.#unsettled = this.#unsettled.filter((each) => each.count > count);
  }

  #markStale() {
    document.body.classList.toggle("mi-stale", this.#shown < this.#lastChoice);
  }

  /** @param {string} cause */
  #fail(cause) {
    document.body.dataset.engine = this.#started ? "failed" : "dead";
    byId("cause").textContent = cause.trim().split("\n").at(-1);
  }
}

export function run() {
  document.body.dataset.engine = "starting";
  document.querySelector("fieldset").disabled = false;
  ignoreRepeatedClicks();
  const host = new Host();
  addEventListener("DOMContentLoaded", () => host.start());
}
