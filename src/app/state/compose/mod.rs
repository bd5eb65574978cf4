//! Puts the features together. This file routes each action; the others hold the rules that span
//! several features, and can only use those features' methods.

mod documents;
mod editing;
mod embedding;
pub mod extras;
mod inspection;
pub mod keys;
mod lessons;
mod loading;
mod navigation;
mod playback;
mod programs;
mod runs;
mod sharing;
mod teaching;

use std::rc::Rc;

use super::action::Action;
use super::code::CodePanel;
use super::course::{Course, CourseAction};
use super::desk::Desk;
use super::editor::Editor;
use super::effect::{Effect, Timer};
use super::engine::{EngineClient, ShownRun};
use super::extras::ExtrasWait;
use super::fetches::Fetches;
use super::findings::Findings;
use super::library::Library;
use super::open_lesson::OpenLesson;
use super::overlay::{Overlay, Overlays};
use super::player::Player;
use super::problem::Problem;
use super::program::ProgramPane;
use super::remark::Remark;
use super::route::Route;
use super::screen::Screen;
use super::share::Share;
use crate::app::document::History;
use crate::app::worker::protocol::Frame;
use crate::control::Control;
use crate::job::Job;
use crate::scene::outlines;
use extras::Extras;

#[derive(Default)]
pub struct State {
    pub code: CodePanel,
    pub course: Course,
    pub desk: Desk,
    pub editor: Editor,
    pub engine: EngineClient,
    pub fetches: Fetches,
    pub findings: Findings,
    pub history: History,
    pub library: Library,
    pub overlays: Overlays,
    pub player: Player,
    pub program: ProgramPane,
    pub screen: Screen,
    pub share: Share,
    /// The fragment, and what it means.
    address: String,
    route: Route,
    /// The controls that the address leaves out.
    hidden: Vec<Control>,
    /// What went wrong, until it is dismissed or a run succeeds.
    problem: Option<Problem>,
    remark: Option<Remark>,
    extras: Option<&'static Extras>,
    extras_wait: ExtrasWait,
    effects: Vec<Effect>,
}

impl State {
    pub fn update(&mut self, action: Action) -> Vec<Effect> {
        if let Action::Fetched { url, .. } | Action::FetchedJob { url, .. } = &action {
            self.fetches.finish(url);
        }
        match action {
            _ if !self.allows(&action) => {}
            Action::Visit(fragment) => self.visit(fragment),
            Action::Fetched { url, result } if url != outlines::FILE => self.fetched(url, result),
            Action::EngineReplied(reply) => self.engine_replied(*reply),
            Action::EngineFailed(error) => self.engine_failed(error),
            Action::ExtrasFailed(why) => self.extras_failed(why),
            Action::Elapsed(Timer::Playback(wait)) => self.play_on(wait),
            Action::Resize(width, height) => self.screen.resize(width, height),
            Action::DarkMode(dark) => self.screen.set_dark(dark),
            Action::RoomForEditor(has_room) => self.editor.set_room(has_room),
            Action::StoreStarted { writer, memory } => self.library.start(writer, &memory),
            Action::Pin(on) => self.pin(on),
            Action::Cancel => self.cancel(),
            Action::Player(movement) => self.play(movement),
            Action::Course(action) if action != CourseAction::NewRound => self.course_action(action),
            Action::Open(Some(overlay)) if !matches!(overlay, Overlay::Records | Overlay::Results) => {
                self.overlays.open(overlay)
            }
            Action::Open(None) => self.overlays.close(),
            Action::Present(on) => self.present(on),
            Action::Dismiss => self.dismiss(),
            Action::Retry => self.retry(),
            Action::DismissRemark => self.remark = None,
            other => self.leave_to_extras(other),
        }
        self.settle()
    }

    /// Brings every feature up to date with what an action has changed.
    pub(super) fn settle(&mut self) -> Vec<Effect> {
        if self.effects.contains(&Effect::StopEngine) {
            self.desk.forget_task();
        }
        match self.extras {
            Some(extras) => (extras.settle)(self),
            None => {
                self.ask_engine();
                self.load_extras();
            }
        }
        self.effects.extend(self.course.keep_progress(self.history.job()));
        self.fetches.track(&mut self.effects);
        std::mem::take(&mut self.effects)
    }

    pub fn route(&self) -> &Route {
        &self.route
    }

    pub fn problem(&self) -> Option<&Problem> {
        self.problem.as_ref()
    }

    pub fn remark(&self) -> Option<&Remark> {
        self.remark.as_ref()
    }

    /// The job as the user has it, which may still be running or may have been refused.
    pub fn job(&self) -> Option<&Rc<Job>> {
        self.history.job()
    }

    pub fn shown(&self) -> Option<&ShownRun> {
        self.engine.shown()
    }

    pub fn frame(&self) -> Option<&Rc<Frame>> {
        self.engine.frame()
    }

    pub fn lesson(&self) -> Option<&OpenLesson> {
        self.course.lesson()
    }

    /// Whether the page shows `control`.
    pub fn offers(&self, control: Control) -> bool {
        !self.hidden.contains(&control)
            && self.lesson().is_none_or(|lesson| lesson.offers(control, self.job()))
    }

    /// Whether the page waits for the engine, a file or the store.
    pub fn is_waiting(&self) -> bool {
        // No address leaves the page at `Home`, so it has yet to visit one.
        self.route == Route::Home
            || self.engine.is_waiting()
            || self.editor.is_reading()
            || self.loading().is_some()
            || self.awaits_extras()
            || self.library.is_waiting()
    }

    fn present(&mut self, on: bool) {
        if on != self.screen.is_presenting() {
            self.overlays.close();
            self.effects.push(self.screen.present(on));
        }
    }
}
