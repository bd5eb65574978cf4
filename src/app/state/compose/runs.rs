//! What the engine is asked, and where its replies go.

use super::State;
use crate::app::state::action::Action;
use crate::app::state::effect::Effect;
use crate::app::state::engine::same_job;
use crate::app::state::problem::{Problem, WorkerError};
use crate::app::state::settings;
use crate::app::worker::protocol::{Reply, Request, Summary, View};
use crate::control::Control;
use crate::job::JobError;
use crate::scene::Viewpoint;

impl State {
    /// Whether a run is pinned, and there is nothing to compare it with yet.
    pub fn awaits_change(&self) -> bool {
        self.engine.pinned().is_some() && same_job(self.engine.pinned(), self.job())
    }

    pub(super) fn pin(&mut self, on: bool) {
        self.overlays.close();
        self.engine.pin(on);
    }

    pub(super) fn ask_engine(&mut self) {
        if !self.can_run() {
            return;
        }
        if !self.program.holds(self.job()) {
            self.engine.follow(self.history.job());
        }
        if self.editor.is_typing() && self.engine.has_run_waiting() {
            return;
        }
        self.follow_card_to_its_job();
        let view = self.view();
        self.engine.send_next(view, self.overlays.query(), self.player.every_step(), &mut self.effects);
    }

    /// The verdict on a challenge and the findings wait until the picture is up.
    pub(super) fn request_when_idle(&mut self) -> Option<Request> {
        let job = self.shown().filter(|_| self.engine.is_ready())?.job.clone();
        let findings = self
            .findings
            .request(self.engine.pinned())
            .filter(|_| self.frame().is_some() && self.offers(Control::Findings));
        self.course.lesson_mut().and_then(|lesson| lesson.judge_request(&job)).or(findings)
    }

    /// The picture that the stage should show.
    fn view(&self) -> Option<View> {
        let (player, shown, (width, height)) = (&self.player, self.shown()?, self.screen.stage_size()?);
        let inspected = self.findings.inspected();
        let point = Viewpoint {
            step: player.step(),
            width,
            height,
            picked: player.picked().into(),
            evidence: inspected.map(|(_, notice)| notice.records.clone()).unwrap_or_default(),
            drag: player.drag(),
            withheld: false,
            without_output: self.lesson().is_some_and(|lesson| lesson.challenge().is_some()),
            whole: player.shows_whole() || player.is_comparing(),
        };
        let headings = self.engine.pinned().map(|pinned| settings::headings(pinned, &shown.job));
        let mut view = View {
            point,
            as_bytes: player.as_bytes(),
            cue: None,
            process: self.program.process(),
            shows_pinned: player.shows_pinned(),
            headings: headings.unwrap_or_default(),
        };
        if let (Some(lesson), None) = (self.lesson(), inspected) {
            lesson.direct(&mut view, shown, self.job());
            view.point.step = player.followed_to().unwrap_or(view.point.step);
        }
        Some(view)
    }

    pub(super) fn engine_replied(&mut self, reply: Reply) {
        self.engine.received(&reply);
        let on_stage = self.shown().is_some();
        match reply {
            Reply::Ran(summary) => self.ran(summary),
            Reply::Refused { place, message } => self.refused(JobError::new(place, message)),
            Reply::Retold(marks) if on_stage => {
                self.player.find_step(self.engine.marks(), &marks);
                self.engine.set_marks(marks);
            }
            Reply::Frame(frame) if on_stage => {
                self.effects.extend(self.player.dwell(&frame));
                self.engine.show_frame(*frame);
            }
            Reply::Retold(_) | Reply::Frame(_) | Reply::Working { .. } | Reply::Done => {}
            other => self.leave_to_extras(Action::EngineReplied(other.into())),
        }
    }

    /// The replies to what only the extras ask.
    pub(super) fn engine_answered_extras(&mut self, reply: Reply) {
        match reply {
            Reply::Preview(preview) if self.engine.is_running_wanted() => self.editor.set_preview(*preview),
            Reply::Findings(notices) => self.found(notices),
            Reply::Repairs(repairs) if self.shown().is_some() => self.findings.tried(repairs),
            Reply::Judged(verdict) => {
                self.course.lesson_mut().into_iter().for_each(|lesson| lesson.judged(verdict.clone()))
            }
            Reply::Desk(done) => self.desk.done(done),
            Reply::Page(page) => self.overlays.show_page(page),
            Reply::SplitPoints(keys) => {
                self.set(|job| settings::split_points(job, keys).into_iter().collect())
            }
            Reply::Zip(Ok(bytes)) => self.save_results(bytes),
            Reply::Zip(Err(why)) => self.problem = Some(Problem::Download(why)),
            _ => {}
        }
    }

    fn ran(&mut self, summary: Summary) {
        self.effects.push(Effect::RunFinished);
        // A failure is in the last job that was run.
        let step =
            Some(self.place_in_chain().0).filter(|_| summary.failure.is_none() && self.lesson().is_none());
        let Some(mut run) = self.engine.finish_run(summary) else { return };
        self.engine.take_chain(&mut run, step);
        if same_job(self.job(), Some(&run.job)) {
            self.problem = None;
        }
        self.player.find_step(self.engine.marks(), &run.summary.marks);
        let same_records = self.shown().is_none_or(|shown| shown.job.input == run.job.input);
        self.player.limit_picks(if same_records { run.summary.records } else { 0 });
        self.findings.follow(self.engine.shown().map(|shown| &*shown.job), &run.job);
        self.engine.show_run(run);
    }

    fn refused(&mut self, error: JobError) {
        if self.engine.is_running_wanted() {
            self.editor.set_refused(error.clone());
            self.editor.show_question();
            self.problem = Some(Problem::Job(error));
        }
        self.engine.rerun_shown();
    }

    pub(super) fn cancel(&mut self) {
        if self.engine.is_running() {
            self.effects.push(self.engine.cancel());
            self.program.hold(self.history.job());
            match self.engine.shown() {
                // Code is never taken back unasked. It waits for Run.
                Some(_) if self.program.holds(self.history.job()) => {}
                Some(shown) => self.history.return_to(&shown.job),
                None => self.problem = Some(Problem::Cancelled),
            }
        }
    }

    pub(super) fn engine_failed(&mut self, error: WorkerError) {
        if self.desk_failed(&error) {
            return self.restart_engine();
        }
        self.problem = Some(Problem::Engine(error));
        self.effects.push(self.engine.recover_from_crash());
    }
}
