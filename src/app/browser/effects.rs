//! Carries out the state's effects, and reports back with actions.

use gloo_timers::callback::Timeout;
use wasm_bindgen_futures::spawn_local;
use yew::Callback;

use super::lesson_files::TabLessons;
use super::store::StoreHost;
use super::worker::{Channel, Program};
use super::{files, job_file, python, storage};
use crate::app::browser;
use crate::app::state::code::CodeAction;
use crate::app::state::course::CourseAction;
use crate::app::state::route::IN_TAB;
use crate::app::state::share::ShareAction;
use crate::app::state::{Action, Effect};
use crate::app::worker::protocol::{Reply, Request};
use crate::export::panel::protocol as export;
use crate::lessons::progress;

/// Carries out the effects that only the extras have.
pub type ExtraEffects = Box<dyn FnMut(Effect)>;

pub struct Effects {
    dispatch: Callback<Action>,
    engine: Channel<Request, Reply>,
    lessons: TabLessons,
    load_extras: Callback<()>,
    extras: Option<ExtraEffects>,
}

impl Effects {
    pub fn new(dispatch: Callback<Action>, load_extras: Callback<()>) -> Self {
        let from_engine = dispatch.reform(|reply: Result<Reply, _>| {
            reply.map_or_else(Action::EngineFailed, |reply| Action::EngineReplied(reply.into()))
        });
        let mut engine = Channel::new(Program::Engine, from_engine);
        engine.warm_up();
        Self { dispatch, engine, lessons: TabLessons::default(), load_extras, extras: None }
    }

    pub fn add_extras(&mut self, extras: ExtraEffects) {
        self.extras = Some(extras);
        self.engine.warm_up();
    }

    pub fn perform(&mut self, effect: Effect) {
        let dispatch = self.dispatch.clone();
        match effect {
            Effect::AskEngine(request, texts) => self.engine.send(&request, &texts),
            Effect::StopEngine => self.engine.stop(),
            Effect::LoadExtras => self.load_extras.emit(()),
            Effect::KeepInTab { src, document } => self.lessons.keep(src, document),
            Effect::Fetch(url) if url.starts_with(IN_TAB) => {
                dispatch.emit(Action::Fetched { result: self.lessons.get(&url), url })
            }
            Effect::Fetch(url) => spawn_local(async move {
                let result = files::fetch(&url).await;
                dispatch.emit(Action::Fetched { url, result });
            }),
            Effect::Wait { milliseconds, timer } => {
                Timeout::new(milliseconds, move || dispatch.emit(Action::Elapsed(timer))).forget();
            }
            Effect::RunStarted => browser::start_measure(),
            Effect::RunFinished => browser::end_measure(),
            Effect::Save { name, media_type, bytes } => {
                if let Err(error) = files::save(&name, media_type, &bytes) {
                    dispatch.emit(Action::DownloadFailed(browser::describe(&error)));
                }
            }
            Effect::KeepProgress(document) => {
                if !storage::store(progress::KEY, &document) {
                    dispatch.emit(Action::Course(CourseAction::ProgressRefused));
                }
            }
            Effect::Fullscreen(on) => browser::present(on),
            other => self.extras.as_mut().expect("only the extras ask for this")(other),
        }
    }
}

/// Starts the store.
pub fn of_extras(dispatch: &Callback<Action>) -> ExtraEffects {
    let from_exporter = dispatch.reform(|reply: Result<export::Reply, _>| {
        Action::Code(reply.map_or_else(CodeAction::Failed, |reply| CodeAction::Replied(reply.into())))
    });
    let mut exporter = Channel::new(Program::Export, from_exporter);
    let (store, dispatch) = (StoreHost::new(dispatch), dispatch.clone());
    Box::new(move |effect| match effect {
        Effect::AskExporter(mut request) => {
            let texts = std::mem::take(&mut request.texts);
            exporter.send(&request, &texts);
        }
        Effect::AskStore(request) => store.ask(request),
        Effect::StopExporter => exporter.stop(),
        Effect::DiscardPython => python::discard(),
        Effect::FetchJob(url) => {
            let dispatch = dispatch.clone();
            spawn_local(async move {
                dispatch.emit(Action::FetchedJob { result: job_file::fetch(&url).await.map(Box::new), url });
            })
        }
        Effect::RememberInTab(memory) => storage::remember_in_tab(&memory),
        Effect::Address { fragment, replace } => browser::show_address(&fragment, replace),
        Effect::Copy(field) => {
            browser::copy(field).inspect(|()| dispatch.emit(Action::Share(ShareAction::Copied(field))));
        }
        Effect::Print => _ = browser::window().print(),
        _ => unreachable!("`perform` does the others itself"),
    })
}
