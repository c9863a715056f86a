// All the script that travels with a component. It waits for library.js, which has the rest.

/** @param {string} library @param {string} module @returns {(rendering: object) => Promise<unknown>} */
export function stub(library, module) {
  return async (rendering) => {
    /** @type {any} */
    const loaded = await customElements.whenDefined(library);
    return loaded.render(module, rendering);
  };
}
