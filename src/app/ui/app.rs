//! The root component: it listens to the browser, holds the state, and has its effects carried out.

use gloo_events::{EventListener, EventListenerOptions};
use wasm_bindgen::JsCast;
use web_sys::{Element, File, HtmlDialogElement, HtmlElement};
use yew::prelude::*;

use super::extras::Extras;
use super::{Ui, editor, keyboard, page};
use crate::app::browser::effects::{Effects, ExtraEffects};
use crate::app::browser::{self, document, window};
use crate::app::state::course::CourseAction;
use crate::app::state::share::ShareAction;
use crate::app::state::{Action, Overlay, State};
use crate::app::worker::protocol::Reply;
use crate::lessons::progress;

const DARK: &str = "(prefers-color-scheme: dark)";
const ROOM_FOR_EDITOR: &str = "(min-width: 1000px)";

pub enum Message {
    Act(Action),
    Key(KeyboardEvent),
    Dropped(Vec<File>),
    Extras(&'static Extras, ExtraEffects),
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub load_extras: Callback<Callback<Result<&'static Extras, String>>>,
}

pub struct App {
    state: State,
    dispatch: Callback<Action>,
    effects: Effects,
    extras: Option<&'static Extras>,
    /// Files that wait for the extras.
    dropped: Option<Vec<File>>,
    /// What had the focus before an overlay took it.
    opener: Option<Element>,
    _listeners: Vec<EventListener>,
}

impl App {
    fn open_dropped(&mut self) {
        if let Some(extras) = self.extras
            && let Some(files) = self.dropped.take()
        {
            (extras.open_dropped)(files, &self.dispatch);
        }
    }
}

impl Component for App {
    type Message = Message;
    type Properties = Props;

    fn create(context: &Context<Self>) -> Self {
        let dispatch = context.link().callback(Message::Act);
        let watch = |target: &web_sys::EventTarget, event, action: fn() -> Option<Action>| {
            let dispatch = dispatch.clone();
            EventListener::new(target, event, move |_| {
                action().into_iter().for_each(|action| dispatch.emit(action))
            })
        };
        let visit = || Some(Action::Visit(window().location().hash().ok()?));
        let recall =
            || Some(Action::Course(CourseAction::LoadProgress(browser::storage::load(progress::KEY)?)));
        let theme = || Some(Action::DarkMode(browser::matches_media(DARK)));
        let left_full_screen = || document().fullscreen_element().is_none().then_some(Action::Present(false));
        let on_key = context.link().callback(Message::Key);
        let mut listeners = vec![
            watch(&window(), "hashchange", visit),
            watch(&window(), "storage", recall),
            watch(&document(), "fullscreenchange", left_full_screen),
            EventListener::new_with_options(
                &window(),
                "keydown",
                EventListenerOptions::enable_prevent_default(),
                move |event| {
                    on_key.emit(event.clone().unchecked_into());
                },
            ),
        ];
        listeners
            .extend(window().match_media(DARK).ok().flatten().map(|query| watch(&query, "change", theme)));
        let room = || Some(Action::RoomForEditor(browser::matches_media(ROOM_FOR_EDITOR)));
        listeners.push(watch(&window(), "resize", room));
        listeners
            .extend(editor::files::listen_for_drops(&dispatch, &context.link().callback(Message::Dropped)));
        let to_page = dispatch.clone();
        let loaded = context.link().callback(move |extras: Result<&'static Extras, _>| match extras {
            Ok(extras) => Message::Extras(extras, (extras.effects)(&to_page)),
            Err(why) => Message::Act(Action::ExtrasFailed(why)),
        });
        let effects =
            Effects::new(dispatch.clone(), context.props().load_extras.reform(move |()| loaded.clone()));
        [room(), theme(), recall(), visit()].into_iter().flatten().for_each(|action| dispatch.emit(action));
        Self {
            state: State::default(),
            effects,
            dispatch,
            extras: None,
            dropped: None,
            opener: None,
            _listeners: listeners,
        }
    }

    fn update(&mut self, _: &Context<Self>, message: Message) -> bool {
        let action = match message {
            Message::Act(action) => action,
            Message::Key(event) => match keyboard::action(&self.state, &event) {
                Some(action) => action,
                None => return false,
            },
            Message::Dropped(files) => {
                self.dropped = Some(files);
                self.open_dropped();
                return false;
            }
            Message::Extras(extras, effects) => {
                self.extras = Some(extras);
                self.effects.add_extras(effects);
                self.state
                    .add_extras(extras.state)
                    .into_iter()
                    .for_each(|effect| self.effects.perform(effect));
                self.open_dropped();
                return true;
            }
        };
        if matches!(
            action,
            Action::Open(Some(_))
                | Action::Course(CourseAction::Define(_))
                | Action::Share(ShareAction::Open)
        ) && !matches!(self.state.overlays.current(), Some(Overlay::More))
        {
            self.opener = document().active_element();
        }
        // Only the progress of the run for the stage is shown, and a table of marks is slow to draw.
        let is_unseen = matches!(&action, Action::EngineReplied(reply) if matches!(**reply, Reply::Working { .. }))
            && !self.state.engine.is_running();
        for effect in self.state.update(action) {
            self.effects.perform(effect);
        }
        !is_unseen
    }

    fn view(&self, _: &Context<Self>) -> Html {
        page::view(&Ui { state: &self.state, dispatch: &self.dispatch, extras: self.extras })
    }

    fn rendered(&mut self, _: &Context<Self>, _: bool) {
        if let Ok(Some(dialog)) = document().query_selector("dialog:not([open])") {
            _ = dialog.unchecked_into::<HtmlDialogElement>().show_modal();
        }
        self.extras.inspect(|extras| (extras.rendered)(&self.state));
        if let Some(opener) = self.opener.take_if(|_| self.state.overlays.current().is_none()) {
            _ = opener.unchecked_into::<HtmlElement>().focus();
        }
    }
}
