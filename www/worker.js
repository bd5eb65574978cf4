// Loads a program in a worker. The first message names its bindings, and brings its compiled module
// if the page has that. A later one is the extras' module, or a request. Those wait here for all before them.
//
// Besides the program's replies, the page gets `null` once the scripts are here, and a string with
// the cause if the program cannot be loaded.
import { addExtras } from "./__wasm_split.js";
import { compile } from "./download.js";

/** @type {Promise<boolean> | undefined} */
let loaded;

/** @param {string} address @param {WebAssembly.Module | undefined} module */
async function load(address, module) {
  const bindings = await import(address).catch(() => {
    throw new Error("its script did not arrive");
  });
  postMessage(null);
  await bindings.default({ module_or_path: module ?? (await compile(address.replace(/\.js$/, "_bg.wasm"))) });
  return true;
}

/** @param {Error} error */
function report(error) {
  postMessage(error.message);
  return false;
}

addEventListener("message", ({ data }) => {
  if (!loaded) loaded = load(data[0], data[1]).catch(report);
  else if (data instanceof WebAssembly.Module) loaded = loaded.then((listening) => listening && addExtras(data).then(() => true, report));
  else loaded.then((listening) => listening && dispatchEvent(new MessageEvent("request", { data })));
});
