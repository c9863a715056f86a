// The browser's storage, which may be full or forbidden.

/** @typedef {"sessionStorage" | "localStorage"} Area  The first is the tab's own, and the second outlasts it. */

/**
 * The text under a key, or null.
 * @param {string} key @param {Area} area
 */
export function stored(key, area = "sessionStorage") {
  try {
    return window[area].getItem(key);
  } catch {
    return null;
  }
}

/**
 * The value whose JSON is under a key, or null.
 * @param {string} key @param {Area} area
 */
export function storedJson(key, area = "sessionStorage") {
  try {
    return JSON.parse(stored(key, area));
  } catch {
    return null;
  }
}

/**
 * Put text under a key, or remove the key with null. Returns whether the browser let it be done.
 * @param {string} key @param {string | null} text @param {Area} area
 */
export function store(key, text, area = "sessionStorage") {
  try {
    if (text === null) window[area].removeItem(key);
    else window[area].setItem(key, text);
    return true;
  } catch {
    return false;
  }
}
