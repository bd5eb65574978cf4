//! Going to an address, and opening what it names.

use super::State;
use crate::app::document::History;
use crate::app::state::course::CourseAction;
use crate::app::state::effect::Effect;
use crate::app::state::link::{self, Position};
use crate::app::state::problem::Problem;
use crate::app::state::route::Route;
use crate::control::Control;
use crate::job::Job;
use crate::lessons::catalogue;

/// What an embedded page never has.
const NOT_EMBEDDED: [Control; 5] =
    [Control::Edit, Control::Share, Control::Code, Control::Pin, Control::More];

impl State {
    /// Whether the page stands in a frame of another site, and so has no links to the rest of this one.
    pub fn is_embedded(&self) -> bool {
        matches!(self.route, Route::Link { embedded: true, .. })
    }

    pub(super) fn visit(&mut self, fragment: String) {
        self.route = match Route::parse(&fragment) {
            Route::Home if self.course.is_newcomer() => Route::Lesson(catalogue::numbered(1)),
            Route::Home => Route::Lessons { glossary: false },
            other => other,
        };
        self.overlays.close();
        self.hidden.clear();
        self.library.navigated();
        self.extras_wait.take_held();
        (self.address, self.remark) = (fragment, None);
        // Where the editor covers the stage, it would hide what has just been opened.
        if !self.editor.has_room() {
            self.editor.close();
        }
        // A job stays up until an example or a link has opened, in case that fails.
        let may_fail =
            matches!(self.route, Route::Open(_) | Route::Link { embedded: false, .. } | Route::Unknown(_));
        if self.course.leave() || !may_fail {
            self.close_job();
        }
        if self.route.is_course() {
            self.effects.extend(self.course.fetch_index());
        }
        if let Route::Link { query, embedded: true } = &self.route {
            self.hidden = link::hidden(query);
            self.hidden.extend(NOT_EMBEDDED);
        }
        match (&self.route, self.extras) {
            (Route::Lesson(src), _) => self.effects.push(Effect::Fetch(src.clone())),
            (Route::Lessons { glossary: true }, _) => self.course_action(CourseAction::Define(String::new())),
            (_, Some(extras)) => (extras.open_route)(self),
            (_, None) => {}
        }
    }

    /// Opens what the address names, unless that is a lesson or their list.
    pub(super) fn open_route(&mut self) {
        if !self.route.is_course() && !self.is_embedded() {
            self.library.recover(&mut self.effects);
        }
        match self.route.clone() {
            Route::Teacher(Some(src)) | Route::Worksheet { src, .. } => self.effects.push(Effect::Fetch(src)),
            Route::HandIn(row) => self.open_hand_in(row),
            Route::Lesson(_) | Route::Lessons { .. } | Route::Teacher(None) | Route::Home => {}
            Route::Practice(seed) => {
                let card = self.course.open_practice(seed);
                self.turn_to_card(card);
            }
            Route::Open(url) => self.effects.push(Effect::FetchJob(url)),
            Route::Sandbox => self.library.request_open(None, &mut self.effects),
            Route::Job(id) => self.library.request_open(Some(id), &mut self.effects),
            Route::Jobs => self.change_list(None),
            Route::Link { query, .. } => self.visit_link(&query),
            Route::Unknown(_) => {
                self.problem = Some(Problem::UnknownAddress);
            }
        }
    }

    /// Visits an address that the user did not ask for by name.
    pub(super) fn go_to(&mut self, fragment: String) {
        self.show_address(fragment.clone(), false);
        self.visit(fragment);
    }

    /// Has the address name what is on the page already.
    pub(super) fn show_address(&mut self, fragment: String, replace: bool) {
        if fragment != self.address {
            (self.route, self.address) = (Route::parse(&fragment), fragment.clone());
            self.effects.push(Effect::Address { fragment, replace });
        }
    }

    fn visit_link(&mut self, query: &str) {
        match link::unpack(query) {
            Ok((job, pinned)) => {
                self.open_job(job, Position::parse(query));
                self.engine.pin_first(pinned, self.history.job());
            }
            Err(why) => self.problem = Some(Problem::Link(why)),
        }
    }

    pub(super) fn fetched_job(&mut self, url: String, result: Result<Box<Job>, String>) {
        if self.route.source() != Some(&url) || self.library.is_opening() {
            return;
        }
        match result {
            Ok(job) => {
                let question = job.question.clone();
                self.open_job(*job, Position::default());
                self.editor.set_example_question(question);
            }
            Err(why) => self.problem = Some(Problem::Fetch { url, why }),
        }
    }

    /// Puts another job on the stage. It becomes a document when it is changed.
    pub(super) fn open_job(&mut self, job: Job, position: Position) {
        self.clear_stage(position);
        self.history = History::of(job.into());
        self.library.open_given(&self.history);
        self.editor.set_example_question(None);
    }

    /// The next run opens at `position`.
    pub(super) fn clear_stage(&mut self, position: Position) {
        self.engine.clear();
        self.findings.forget_run(position.finding);
        self.player.restart(position);
        self.problem = None;
    }
}
