//! Everything that touches the browser outside the page's own elements.

pub mod backup;
mod database;
pub mod effects;
pub mod extras;
pub mod files;
pub mod given;
pub mod job_file;
pub mod lesson_files;
pub mod programs;
mod python;
pub mod storage;
mod store;
mod text;
pub mod worker;

use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Document, HtmlDocument, HtmlInputElement, Window};

pub fn window() -> Window {
    web_sys::window().expect("the page has a window")
}

pub fn document() -> Document {
    window().document().expect("a window has a document")
}

/// The address of a script of the page's own release: beside the bindings that `boot.js` loaded.
fn script(name: &str) -> Result<String, JsValue> {
    Ok(web_sys::Url::new_with_base(name, &bindings().unwrap_or_default())?.href())
}

fn bindings() -> Option<String> {
    document().get_element_by_id("app")?.get_attribute("data-bindings")
}

/// The name of the page's release; empty where the site was not packed.
fn release() -> String {
    document().get_element_by_id("app").and_then(|app| app.get_attribute("data-release")).unwrap_or_default()
}

pub fn matches_media(query: &str) -> bool {
    window().match_media(query).ok().flatten().is_some_and(|list| list.matches())
}

pub fn now() -> f64 {
    window().performance().map_or(0.0, |performance| performance.now())
}

pub fn start_measure() {
    _ = window().performance().map(|performance| performance.mark("job-start"));
}

pub fn end_measure() {
    _ = window().performance().map(|performance| performance.measure_with_start_mark("job", "job-start"));
}

/// How much larger than usual the page's type is. The stage grows with it.
pub fn zoom() -> f32 {
    let root = document().document_element().and_then(|root| window().get_computed_style(&root).ok()?);
    let size = root.and_then(|style| style.get_property_value("font-size").ok());
    size.map_or(1.0, |size| js_sys::parse_float(&size) as f32 / 16.0)
}

pub fn present(on: bool) {
    let Some(root) = document().document_element() else { return };
    root.set_class_name(if on { "presenting" } else { "" });
    // Where full screen is refused, the larger type still serves.
    if on {
        _ = root.request_fullscreen();
    } else if document().fullscreen_element().is_some() {
        document().exit_fullscreen();
    }
}

/// The page's address, without query or fragment.
pub fn address() -> String {
    let address = window().location().href().unwrap_or_default();
    address.split(['?', '#']).next().unwrap_or_default().into()
}

/// Shows `fragment`, without the `hashchange` that would visit it.
pub fn show_address(fragment: &str, replace: bool) {
    let Ok(history) = window().history() else { return };
    _ = match replace {
        true => history.replace_state_with_url(&JsValue::NULL, "", Some(fragment)),
        false => history.push_state_with_url(&JsValue::NULL, "", Some(fragment)),
    };
}

/// Copies the text of the field with this id. The newer Clipboard API is missing over plain http.
pub fn copy(id: &str) -> Option<()> {
    document().get_element_by_id(id)?.unchecked_into::<HtmlInputElement>().select();
    document().unchecked_into::<HtmlDocument>().exec_command("copy").ok()?.then_some(())
}

/// What a JavaScript exception says.
pub fn describe(error: &JsValue) -> String {
    let message = error.dyn_ref::<js_sys::Error>().map(|error| error.message().into());
    message.or_else(|| error.as_string()).unwrap_or_else(|| "an unknown error".into())
}

pub fn focus(selector: &str) {
    if let Ok(Some(element)) = document().query_selector(selector) {
        _ = element.unchecked_into::<web_sys::HtmlElement>().focus();
    }
}
