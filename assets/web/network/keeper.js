// The tab's copy of the work, and the question before it closes. pages/parts/keeper.py says how it is used.

const [NETWORK, REST, LEFT] = ["mapind-network", "mapind-rest", "mapind-left"];

// `held` names the network in the storage, and `refused` the last one that had no room there.
const tab = (window.mapindKeeper ??= (() => {
  window.addEventListener("beforeunload", (event) => (tab.unsaved || window.mapindTyping) && event.preventDefault());
  // A restarted server hears nothing until the next click, and would lose that click. So call it as soon as it is back.
  const app = document.querySelector('[data-testid="stApp"]');
  new MutationObserver(() => app.dataset.testConnectionState === "CONNECTED" && tab.tell?.("missing", Date.now()))
    .observe(app, { attributeFilter: ["data-test-connection-state"] });
  // A page marks the storage as it is left. A duplicated tab gets the storage of a page that is still there, unmarked.
  let sameTab = false;
  tried(() => (sameTab = sessionStorage.getItem(LEFT) !== null));
  const arrive = () => tried(() => sessionStorage.removeItem(LEFT));
  arrive();
  window.addEventListener("pageshow", arrive);
  window.addEventListener("pagehide", () => tried(() => sessionStorage.setItem(LEFT, "")));
  return { sameTab, unsaved: false, full: false, held: null, refused: null };
})());

/** Whether the storage let it be done. */
function tried(change) {
  try {
    change();
    return true;
  } catch {
    return false;
  }
}

function recall() {
  let kept = {};
  tried(() => {
    const rest = JSON.parse(sessionStorage.getItem(REST));
    if (rest) kept = { ...rest, sameTab: tab.sameTab, network: sessionStorage.getItem(NETWORK) };
  });
  return kept;
}

export default function ({ data, setStateValue }) {
  if (data.asking) return void setStateValue("kept", recall());
  const { secret, stamp, fits, unsaved, lessons, network, rest, version } = data, wanted = `${secret} ${stamp}`;
  Object.assign(tab, { unsaved, sameTab: true, tell: setStateValue }); // any later session is this page reconnecting
  if (fits && network === null && wanted !== tab.held && wanted !== tab.refused) {
    return void setStateValue("missing", wanted); // the old copy stays whole until the network comes
  }
  const kept = fits && wanted !== tab.refused && tried(() => {
    if (wanted !== tab.held) sessionStorage.setItem(NETWORK, network);
    sessionStorage.setItem(REST, JSON.stringify({ secret, unsaved, lessons, rest, version }));
    tab.held = wanted;
  });
  if (!kept) {
    // An older copy would come back as if it were the work, so none of it stays.
    Object.assign(tab, { held: null, refused: wanted });
    tried(() => {
      sessionStorage.removeItem(NETWORK);
      sessionStorage.setItem(REST, JSON.stringify({ secret, unsaved, lessons }));
    });
  }
  const full = fits && !kept && wanted;
  if (full !== tab.full) setStateValue("full", (tab.full = full));
}
