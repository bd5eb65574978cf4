// Adds the extras, the second part of the page's wasm, to the first. The tool that splits the wasm
// chooses this file's name and that of its last function. Its own version of this file needs the server
// to know wasm's media type, and would have each worker download the extras again.
import { compile } from "./download.js";

/** @type {WebAssembly.Module | undefined} */
let added;
/** The first part's memory, table and stack pointer. @type {WebAssembly.Exports} */
let shared;

/** @param {WebAssembly.Module} [given] The page's, in a worker. */
export async function addExtras(given) {
  const module = given ?? (await compile(new URL("extras.wasm", import.meta.url).href));
  // Initialising again only gives the exports.
  shared = (await import(new URL("app.js", import.meta.url).href)).initSync();
  await WebAssembly.instantiate(module, { __wasm_split: shared });
  added = module;
}

export const extrasModule = () => added;

/** The wasm asks for the extras only once they have been added. @param {number} callback @param {number} data */
export function __wasm_split_load_extras(callback, data) {
  /** @type {WebAssembly.Table} */ (shared.__indirect_function_table).get(callback)(data, true);
}
