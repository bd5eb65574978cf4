//! The page. [`app::App`] holds the state, and `page` puts the parts together; every other file turns a
//! part of the state into elements. Only the stage follows the clock.

mod app;
mod catalogue;
mod code;
mod course;
mod dialogs;
mod editor;
pub mod extras;
mod findings;
#[cfg(feature = "first-picture")]
pub mod first_picture;
mod hand_in;
mod handles;
mod header;
mod jobs;
mod key_strip;
mod keyboard;
mod lens;
mod lens_parts;
mod loading;
mod marks;
mod overview;
mod page;
mod panel;
mod pills;
mod program;
mod prose;
mod question;
mod remarks;
mod share;
mod stage;
mod teacher;
mod transport;
mod widgets;
mod worksheet;

use wasm_bindgen_futures::spawn_local;
use yew::{Callback, Html};

use crate::app::browser;
use crate::app::state::{Action, State};
use extras::{Extras, Part};

/// Starts the page or, inside a worker, the engine. `extras` is the one way to them, and is taken only once
/// their file is here.
pub fn main(extras: impl AsyncFn() -> &'static Extras + Copy + 'static) {
    if web_sys::window().is_none() {
        return browser::programs::engine(async move || extras().await.engine);
    }
    let root = browser::document().get_element_by_id("app").expect("index.html has a place for the page");
    root.set_inner_html("");
    let load_extras = Callback::from(move |done: Callback<_>| {
        spawn_local(async move {
            done.emit(match browser::extras::load().await {
                Ok(()) => Ok(extras().await),
                Err(why) => Err(why),
            })
        })
    });
    yew::Renderer::<app::App>::with_root_and_props(root, app::Props { load_extras }).render();
}

/// What every part of the page is drawn from.
struct Ui<'a> {
    state: &'a State,
    dispatch: &'a Callback<Action>,
    extras: Option<&'static Extras>,
}

impl Ui<'_> {
    fn extra(&self, part: Part) -> Option<Html> {
        (self.extras?.view)(self, part)
    }

    /// A listener that dispatches `action`.
    fn on<E: 'static>(&self, action: Action) -> Callback<E> {
        self.dispatch.reform(move |_| action.clone())
    }
}
