// A double click on a button acts once. After the first click, a button for the next node or finding may already lie
// under the pointer. A button that steps, such as Undo, says in its style that every click counts: `--mi-repeats: 1`.

import { closest } from "./dom.js";

export function ignoreRepeatedClicks() {
  window.addEventListener("click", (event) => {
    const button = closest(event, "button");
    if (event.detail < 2 || !button || getComputedStyle(button).getPropertyValue("--mi-repeats")) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  }, { capture: true });
}
