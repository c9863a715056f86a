// The tab's copy of the work, from which a new session goes on. pages/parts/shell/keeper.py says how it is used.

/** @import { Mounted, Send } from "../component.js" */
import { store, stored, storedJson } from "../storage.js";
import { atRisk } from "./leaving.js";
import { app } from "./queue.js";

/**
 * @typedef {object} Copy
 * @property {string} secret  Finds the server's fuller copy.
 * @property {boolean} unsaved
 * @property {object} lessons
 * @property {number} version  Of the saved file.
 * @property {string | null} network  That file's network, which is null if the tab should have it already.
 * @property {string} rest  The rest of that file.
 * @property {number} stamp  Counts the networks sent.
 * @property {boolean} fits  Whether any browser could hold the network.
 * @property {boolean} full  Whether Python has been told that this one could not.
 */
/** @typedef {{ asking: true } | Copy} Data */
/** @typedef {{ kind: "kept", kept: object } | { kind: "missing" } | { kind: "full", full: boolean }} Action */

const NETWORK = "mapind-network";
const REST = "mapind-rest";
const LEFT = "mapind-left";

// A page marks the storage as it is left. A duplicated tab gets the storage of a page that is still there, unmarked.
let sameTab = stored(LEFT) !== null;
store(LEFT, null);
window.addEventListener("pageshow", () => store(LEFT, null));
window.addEventListener("pagehide", () => store(LEFT, ""));

let held = ""; // names the network in the storage
let refused = ""; // names the last one that had no room there

function recall() {
  const rest = storedJson(REST);
  return rest ? { ...rest, sameTab, network: stored(NETWORK) } : {};
}

/** @param {Copy} copy @param {Send<Action>} send */
function keep({ secret, unsaved, lessons, version, network, rest, stamp, fits, full }, send) {
  const wanted = `${secret} ${stamp}`, mayFit = fits && wanted !== refused;
  atRisk.unsaved = unsaved;
  sameTab = true; // Any later session is this page reconnecting.
  if (mayFit && wanted !== held && network === null) {
    send({ kind: "missing" }); // The old copy stays whole until the network comes.
    return;
  }
  const hasNetwork = mayFit && (wanted === held || store(NETWORK, network));
  const kept = hasNetwork && store(REST, JSON.stringify({ secret, unsaved, lessons, rest, version }));
  held = kept ? wanted : "";
  if (!kept) {
    // An older copy would come back as if it were the work, so none of it stays.
    refused = wanted;
    store(NETWORK, null);
    store(REST, JSON.stringify({ secret, unsaved, lessons }));
  }
  const noRoom = fits && !kept;
  if (noRoom !== full) send({ kind: "full", full: noRoom });
}

/** @param {HTMLElement} parent @param {Data} data @param {Send<Action>} send @returns {Mounted<Data>} */
export function mount(parent, data, send) {
  if ("asking" in data) {
    send({ kind: "kept", kept: recall() });
    return { update() {} };
  }
  // A restarted server hears nothing until the next click, and would lose that click. So call it as soon as it is back.
  const connection = new MutationObserver(() => {
    if (app().dataset.testConnectionState === "CONNECTED") send({ kind: "missing" });
  });
  connection.observe(app(), { attributeFilter: ["data-test-connection-state"] });
  keep(data, send);
  return { update: (copy) => keep(/** @type {Copy} */ (copy), send), unmount: () => connection.disconnect() };
}
