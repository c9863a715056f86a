// All the dashboard's scripts, which a tab is sent once. A new component needs a line in COMPONENTS.

/** @import { Mount } from "./adapter.js" */
/** @import { Rendering } from "./queue.js" */
import { mount as canvas } from "../canvas/canvas.js";
import { mount as drawing } from "../canvas/drawing.js";
import { mount as taxonomy } from "../canvas/taxonomy.js";
import { mount as chart } from "../chart.js";
import { ignoreRepeatedClicks } from "../clicks.js";
import { mount as findings } from "../findings.js";
import { holdLeadOnClicks } from "../lead.js";
import { mount as link } from "../link.js";
import { mount as download } from "../network/download.js";
import { answerDownloadButtons } from "../pictures/download.js";
import { loadPlotlyWith } from "../plotly.js";
import { addPresenting } from "../presenting.js";
import { mount as screen } from "../screen.js";
import { mount as lines } from "../sensitivity/lines.js";
import { mount as slider } from "../slider.js";
import { mount as toTheTop } from "../top.js";
import { render } from "./adapter.js";
import { mount as address } from "./address.js";
import { mount as editor } from "./editor.js";
import { guardFocus } from "./focus.js";
import { mount as keeper } from "./keeper.js";
import { mount as page } from "./page.js";
import { app } from "./queue.js";
import { guardTyping } from "./typing.js";

/** @type {Record<string, Mount>} */
const COMPONENTS = {
  "canvas/canvas.js": canvas,
  "canvas/drawing.js": drawing,
  "canvas/taxonomy.js": taxonomy,
  "chart.js": chart,
  "findings.js": findings,
  "link.js": link,
  "network/download.js": download,
  "screen.js": screen,
  "sensitivity/lines.js": lines,
  "slider.js": slider,
  "streamlit/address.js": address,
  "streamlit/editor.js": editor,
  "streamlit/keeper.js": keeper,
  "streamlit/page.js": page,
  "top.js": toTheTop,
};

/**
 * Set up the page, once, and let the stubs in. Streamlit loads each script from a blob of its own, so they cannot import
 * this one. They find it among the custom elements, which is the one register of names that a script can wait on.
 * @param {{ data: { name: string, plotly: string } }} rendering  `plotly` is the script that Streamlit's own charts use.
 */
export function start({ data }) {
  if (customElements.get(data.name)) return;
  loadPlotlyWith(() => import(new URL(data.plotly, document.baseURI).href));
  ignoreRepeatedClicks();
  guardFocus();
  guardTyping();
  holdLeadOnClicks();
  addPresenting(app());
  answerDownloadButtons();
  customElements.define(data.name, class extends HTMLElement {
    /** @param {string} module @param {Rendering} rendering */
    static render(module, rendering) {
      return render(COMPONENTS[module], rendering);
    }
  });
}
