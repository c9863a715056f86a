// A screen that is a whole page. pages/parts/widgets/screens.py is the other side.
//
// An action runs only the screen. The sidebar's findings are drawn from the same data at once, and the rest of the frame
// catches up when the user pauses.
/** @import { Mounted, Send } from "../component.js" */
/** @import { Data as Findings } from "../findings.js" */
/** @import { Action, Data as ScreenData } from "../screen.js" */
import { showFindings } from "../findings.js";
import { mount as mountScreen } from "../screen.js";
import { atRisk } from "./leaving.js";

/** @typedef {ScreenData & { findings: Findings["lines"], behind: boolean }} Data */

const PAUSE = 200; // milliseconds

/** @param {HTMLElement} parent @param {Data} data @param {Send<Action>} send @returns {Mounted<Data>} */
export function mount(parent, data, send) {
  let timer = 0;
  const cancel = () => {
    clearTimeout(timer);
    timer = 0;
  };
  const screen = mountScreen(parent, data, (...actions) => {
    if (actions.some(({ kind }) => kind !== "work")) cancel();
    return send(...actions);
  });

  /** @param {Data} data */
  function update(data) {
    screen.update(data);
    showFindings(data.findings);
    atRisk.behind = data.behind;
    if (timer || !data.behind) return;
    timer = setTimeout(() => {
      cancel();
      send({ kind: "frame" });
    }, PAUSE);
  }

  return {
    update,
    unmount() {
      cancel();
      atRisk.behind = false;
      screen.unmount();
    },
  };
}
