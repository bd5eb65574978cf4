//! What the state leaves to the extras, and what it does until they are here.

use super::State;
use crate::app::state::action::Action;
use crate::app::state::course::CourseAction;
use crate::app::state::effect::{Effect, Timer};
use crate::app::state::problem::Problem;
use crate::app::state::route::Route;
use crate::app::state::settings::{self, Setting};
use crate::app::worker::protocol::Request;
use crate::control::Control;
use crate::input;
use crate::scene::outlines::Outlines;

/// The state calls the extras only through these. A direct call would move its code into the first file.
pub struct Extras {
    pub(super) act: fn(&mut State, Action),
    pub(super) allows: fn(&State, &Action) -> bool,
    pub(super) open_route: fn(&mut State),
    pub(super) settle: fn(&mut State),
}

pub static EXTRAS: Extras = Extras {
    act: State::act_with_extras,
    allows: State::allows_where_embedded,
    open_route: State::open_route,
    settle: State::settle_extras,
};

impl State {
    /// The extras have arrived, and all that has waited for them goes on.
    pub fn add_extras(&mut self, extras: &'static Extras) -> Vec<Effect> {
        self.extras = Some(extras);
        self.extras_wait.end_loading();
        if self.route.needs_extras() {
            (extras.open_route)(self);
        }
        let mut effects = self.settle();
        for action in self.extras_wait.take_held() {
            effects.extend(self.update(action));
        }
        effects
    }

    /// Whether the user is waiting for the extras, rather than their being on the way in any case.
    pub fn awaits_extras(&self) -> bool {
        self.extras_wait.is_loading() && self.lacks_extras()
    }

    /// Whether it is the stage that waits, and not only a card's goal or finding.
    pub fn stage_awaits_extras(&self) -> bool {
        self.awaits_extras()
            && (self.shown().is_none() || self.extras_wait.holds_actions() || !self.can_run())
    }

    fn lacks_extras(&self) -> bool {
        let card_needs_them = self
            .lesson()
            .is_some_and(|lesson| lesson.challenge().is_some() || self.offers(Control::Findings));
        let is_needed = self.extras_wait.holds_actions()
            || !matches!(self.route, Route::Home | Route::Lesson(_))
            || card_needs_them;
        (self.extras.is_none() && is_needed) || !self.can_run()
    }

    pub(super) fn can_run(&self) -> bool {
        self.extras.is_some() || self.job().is_none_or(|job| input::is_plain(job))
    }

    pub(super) fn leave_to_extras(&mut self, action: Action) {
        match self.extras {
            Some(extras) => (extras.act)(self, action),
            None => {
                self.problem.take_if(|problem| matches!(problem, Problem::Extras(_)));
                // A menu would hide the sign, and playing on would leave the card that this is meant for.
                self.overlays.close_menu();
                self.player.set_playing(false);
                self.extras_wait.hold(action);
            }
        }
    }

    /// A lesson's first picture has the network to itself.
    pub(super) fn load_extras(&mut self) {
        let is_needed = self.lacks_extras() && !matches!(self.problem, Some(Problem::Extras(_)));
        if is_needed || self.frame().is_some() {
            self.effects.extend(self.extras_wait.load(is_needed));
        }
    }

    /// Nothing is said unless somebody is waiting. Whoever needs them later sets off another try.
    pub(super) fn extras_failed(&mut self, why: String) {
        if self.awaits_extras() {
            self.problem = Some(Problem::Extras(why));
        }
        self.extras_wait.end_loading();
    }

    fn act_with_extras(&mut self, action: Action) {
        match action {
            // Any other file is the course's.
            Action::Fetched { result, .. } => {
                self.save_picture_with(&Outlines::parse(&result.unwrap_or_default()))
            }
            Action::FetchedJob { url, result } => self.fetched_job(url, result),
            Action::EngineReplied(reply) => self.engine_answered_extras(*reply),
            Action::Elapsed(Timer::Typing(wait)) => self.editor.end_pause(wait),
            Action::Elapsed(Timer::UndoStep(wait)) => self.editor.end_step_after(wait),
            Action::Elapsed(Timer::Marking(task)) => {
                if self.desk.time_is_up(task) {
                    self.restart_engine();
                }
            }
            Action::Set(settings) => self.set(|_| settings),
            Action::SampleSize { size, keys } => {
                self.set(|job| settings::sample_size(job, size, keys).into_iter().collect())
            }
            Action::DrawAgain => self.set(|job| settings::another_sample(job).into_iter().collect()),
            Action::ShuffleTies => self.set(|job| vec![Setting::TieSeed(settings::another_tie_seed(job))]),
            Action::DropSplitPoint(drag) => self.engine.queue(Request::MoveSplitPoint(drag)),
            Action::Undo => self.undo(),
            Action::Redo => self.redo(),
            Action::Course(CourseAction::NewRound) => {
                let card = self.course.restart_practice();
                self.turn_to_card(card);
            }
            Action::Findings(action) => self.findings_action(action),
            Action::Desk(action) => self.desk_action(action),
            Action::Code(action) => self.code_action(action),
            Action::Edit(edit) => self.editor_action(edit),
            Action::Program(action) => self.program_action(action),
            Action::Share(action) => self.share_action(action),
            Action::Library(action) => self.library_action(action),
            Action::Open(Some(overlay)) => self.overlays.open(overlay),
            Action::TurnPage(query) => self.overlays.turn_page(query),
            Action::DownloadResults => self.engine.queue_after_run(Request::Download),
            Action::DownloadFailed(why) => self.problem = Some(Problem::Download(why)),
            Action::SavePicture => self.save_picture(),
            _ => unreachable!("`update` does the others itself"),
        }
    }

    fn settle_extras(&mut self) {
        self.course.deal_ahead();
        self.editor.follow(self.history.current());
        self.ask_engine();
        if let Some(request) = self.request_when_idle().or_else(|| self.desk_request()) {
            self.effects.push(self.engine.send(request));
        }
        self.update_code_panel();
        self.keep_work();
    }
}
