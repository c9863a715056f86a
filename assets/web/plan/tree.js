// The plan's tree. Python sends it as markup whose names are escaped, and a click on an outcome sends back its findings.

/** @import { Mounted, Send } from "../component.js" */
import { closest, element } from "../dom.js";
import { offerPicture } from "../pictures/buttons.js";

/** @typedef {{ markup: string, picture: string }} Data */
/** @typedef {{ findings: unknown }} Action  The findings are as Python wrote them on the outcome's button. */

/** @param {HTMLElement} parent @param {Data} data @param {Send<Action>} send @returns {Mounted<Data>} */
export function mount(parent, data, send) {
  const root = element("div", parent, { className: "mi-plan" });
  let drawn = "";
  root.addEventListener("click", (event) => {
    const findings = closest(event, "button")?.dataset.findings;
    if (findings) send({ findings: JSON.parse(findings) });
  });

  /** @param {Data} data */
  function update(data) {
    offerPicture(parent, data.picture);
    if (data.markup !== drawn) root.innerHTML = data.markup;
    drawn = data.markup;
  }

  update(data);
  return { update };
}
