// The tab's storage, which may be full or forbidden.

/**
 * The text under a key, or null.
 * @param {string} key
 */
export function stored(key) {
  try {
    return sessionStorage.getItem(key);
  } catch {
    return null;
  }
}

/**
 * The value whose JSON is under a key, or null.
 * @param {string} key
 */
export function storedJson(key) {
  try {
    return JSON.parse(stored(key));
  } catch {
    return null;
  }
}

/**
 * Put text under a key, or remove the key with null. Returns whether the browser let it be done.
 * @param {string} key @param {string | null} text
 */
export function store(key, text) {
  try {
    if (text === null) sessionStorage.removeItem(key);
    else sessionStorage.setItem(key, text);
    return true;
  } catch {
    return false;
  }
}
