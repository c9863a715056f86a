// Runs Python in a worker. host.js is the other side, and mapind_core/live/worker.py is what runs here.

/** @typedef {{ packs: string[] } | { actions: string }} Request  The first has the files, and each later one has JSON. */
/** @typedef {{ progress: number } | { screen: string } | { failure: string }} Reply  The start ends at a progress of 1. */

const NOWHERE = "file:///"; // Pyodide wants an address for its files.

/** @param {Reply} reply */
const post = (reply) => postMessage(reply);
/** @param {unknown} error */
const fail = (error) => post({ failure: String(error) });

/**
 * Answer the host's requests.
 * @param {(options: object) => Promise<any>} loadPyodide @param {Function} createPyodideModule @param {string} abi
 */
export function serve(loadPyodide, createPyodideModule, abi) {
  const lockFileContents = { info: { abi_version: abi }, packages: {} }; // so that it looks for no package
  const load = () => loadPyodide({ indexURL: NOWHERE, lockFileContents, createPyodideModule });
  /** @type {(actions: string) => string} */
  let answer;
  addEventListener("message", async (/** @type {MessageEvent<Request>} */ { data }) => {
    try {
      if ("packs" in data) {
        answer = await started(data.packs, load);
        post({ progress: 1 });
      } else post({ screen: answer(data.actions) });
    } catch (error) {
      fail(error);
    }
  });
}

/**
 * Start Python from the first pack, give it the files of the others, and return the function that answers actions.
 * @param {string[]} packs @param {() => Promise<any>} load
 */
async function started([first, ...others], load) {
  const own = await unpacked(first);
  const headers = { "Content-Type": "application/wasm" };
  globalThis.fetch = async (address) => new Response(own.get(String(address).slice(NOWHERE.length)), { headers });
  // If this fails, as it does in an old browser or for lack of memory, Pyodide only logs that and waits for ever.
  const instantiate = WebAssembly.instantiateStreaming;
  WebAssembly.instantiateStreaming = (source, imports) => {
    const instance = instantiate(source, imports);
    instance.catch(fail);
    return instance;
  };
  post({ progress: 0.15 });
  const [pyodide, ...folders] = await Promise.all([load(), ...others.map(unpacked)]);
  own.clear();
  for (const [name, bytes] of folders.flatMap((files) => [...files])) {
    const path = `${pyodide.FS.cwd()}/${name}`;
    pyodide.FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    pyodide.FS.writeFile(path, bytes, { canOwn: true });
  }
  post({ progress: 0.5 });
  pyodide.runPython("import numpy");
  post({ progress: 0.75 });
  return pyodide.runPython("from mapind_core.live.worker import start; start()");
}

/**
 * Return the files that mapind_core/live/packing.py put into a text.
 * @param {string} pack @returns {Promise<Map<string, Uint8Array<ArrayBuffer>>>}
 */
async function unpacked(pack) {
  const binary = atob(pack);
  const zipped = new Uint8Array(binary.length);
  for (let i = 0; i < binary.length; i++) zipped[i] = binary.charCodeAt(i);
  const stream = new Response(zipped).body.pipeThrough(new DecompressionStream("gzip"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  let end = bytes.indexOf(0);
  const sizes = JSON.parse(new TextDecoder().decode(bytes.subarray(0, end)));
  end += 1;
  const files = new Map();
  for (const [name, size] of sizes) {
    files.set(name, bytes.subarray(end, end + size));
    end += size;
  }
  return files;
}
