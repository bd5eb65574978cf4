//! Bringing in the extras' wasm file. The page downloads and compiles it, and passes it to the engine's worker.

use wasm_bindgen::prelude::*;

use super::describe;

// The tool that splits the wasm gives the script this name.
#[wasm_bindgen(raw_module = "./__wasm_split.js")]
extern "C" {
    #[wasm_bindgen(catch, js_name = addExtras)]
    async fn add_extras() -> Result<(), JsValue>;

    #[wasm_bindgen(js_name = extrasModule)]
    pub fn module() -> Option<js_sys::WebAssembly::Module>;
}

pub async fn load() -> Result<(), String> {
    add_extras().await.map_err(|error| describe(&error))
}
