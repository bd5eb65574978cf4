//! Runs the store in this page, and has it write its journal whenever the page may be about to close.

use std::rc::Rc;

use gloo_events::{EventListener, EventListenerOptions};
use js_sys::{Date, Math, Number};
use wasm_bindgen_futures::{JsFuture, spawn_local};
use yew::Callback;

use super::database::BrowserDatabase;
use super::{document, storage, window};
use crate::app::state::Action;
use crate::app::state::library::LibraryAction;
use crate::app::store::Store;
use crate::app::store::protocol::Request;

pub struct StoreHost {
    store: Rc<Store<BrowserDatabase>>,
    dispatch: Callback<LibraryAction>,
    _listeners: [EventListener; 4],
}

impl StoreHost {
    pub fn new(dispatch: &Callback<Action>) -> Self {
        let writer = unique_name();
        dispatch.emit(Action::StoreStarted { writer: writer.clone(), memory: storage::tab_memory() });
        let dispatch = dispatch.reform(Action::Library);
        let store = Rc::new(Store::new(BrowserDatabase::default(), writer));
        let [leaving, left, hidden] = [(); 3].map(|()| store.clone());
        let refresh = dispatch.clone();
        let options = EventListenerOptions::enable_prevent_default();
        let listeners = [
            // The browser asks before it leaves a page that holds the only copy of something.
            EventListener::new_with_options(&window(), "beforeunload", options, move |event| {
                if !leaving.write_journal() {
                    event.prevent_default();
                }
            }),
            EventListener::new(&window(), "pagehide", move |_| _ = left.write_journal()),
            // A phone may end a hidden page with no further event.
            EventListener::new(&document(), "visibilitychange", move |_| _ = hidden.write_journal()),
            EventListener::new(&window(), "focus", move |_| refresh.emit(LibraryAction::Refresh)),
        ];
        Self { store, dispatch, _listeners: listeners }
    }

    pub fn ask(&self, request: Request) {
        let (store, dispatch) = (self.store.clone(), self.dispatch.clone());
        if request == Request::List {
            spawn_local(report_persistence(dispatch.clone()));
        }
        if store.push(request) {
            spawn_local(async move {
                store.run(|reply| dispatch.emit(LibraryAction::Replied(reply.into()))).await
            });
        }
    }
}

async fn report_persistence(dispatch: Callback<LibraryAction>) {
    // Plain http has no storage manager.
    let manager = Some(window().navigator().storage()).filter(|manager| !manager.is_undefined());
    if let Some(Ok(answer)) = manager.map(|manager| manager.persisted()) {
        dispatch.emit(LibraryAction::Persistent(
            JsFuture::from(answer).await.is_ok_and(|answer| answer.is_truthy()),
        ));
    }
}

/// The time and a random number, in base 36.
fn unique_name() -> String {
    let digits = |number: f64| {
        Number::from(number.floor()).to_string_with_radix(36).map(String::from).unwrap_or_default()
    };
    digits(Date::now()) + &digits(Math::random() * 36f64.powi(4))
}
