// The colours and the font that figures are drawn in.

/** @typedef {typeof PAPER} Theme */

export const PAPER = {
  page: "#FFFFFF", panel: "#EEF1F5", text: "#1B2430", primary: "#2F80D0", warning: "#E06C1B", border: "#D5DBE3",
  slate: "#39434F", line: "#AEB7C4", arc: "#7F8A9A", letters: "#2B3644",
  bar: 0.28, // the opacity of a bar
  font: "Arial, Helvetica, sans-serif", // Every system has it, or a face of the same widths.
};
const DARK = { slate: "#C5CDD8", line: "#566273", arc: "#7C889A", letters: "#D5DCE5", bar: 0.5 };

/**
 * The theme at an element. The host gives it in the same CSS variables that the style sheets read.
 * @param {Element} root @returns {Theme}
 */
export function readTheme(root) {
  const style = getComputedStyle(root);
  /** @param {string} name */
  const read = (name) => style.getPropertyValue(`--st-${name}`).trim();
  return {
    ...PAPER,
    ...(style.colorScheme === "dark" ? DARK : {}),
    page: read("background-color"),
    panel: read("secondary-background-color"),
    text: read("text-color"),
    primary: read("primary-color"),
    warning: read("orange-color"),
    border: read("border-color"),
    font: read("font"),
  };
}
