//! What a lesson does to the stage.

use std::rc::Rc;

use super::State;
use crate::app::document::History;
use crate::app::state::course::CourseAction;
use crate::app::state::overlay::Overlay;
use crate::app::state::problem::Problem;
use crate::app::state::remark::Remark;
use crate::input;
use crate::job::Job;
use crate::lessons::catalogue::{GLOSSARY, INDEX};
use crate::lessons::cue::CardText;

impl State {
    /// Whether the job on the stage is no longer the one that the lesson's card speaks of.
    pub fn has_strayed(&self) -> bool {
        self.lesson().is_some_and(|lesson| lesson.has_strayed(self.job()))
    }

    /// Whether a prediction waits for its answer.
    pub fn is_asking(&self) -> bool {
        self.prediction_revealed() == Some(false)
    }

    /// If a prediction is on the stage: whether its answer is showing.
    pub(super) fn prediction_revealed(&self) -> Option<bool> {
        self.lesson()?.is_revealed().filter(|_| !self.has_strayed())
    }

    pub(super) fn is_homework(&self) -> bool {
        self.lesson().is_some_and(|lesson| lesson.is_homework())
    }

    pub(super) fn card_text(&self) -> Option<&CardText> {
        self.frame()?.card.as_ref()
    }

    pub(super) fn course_action(&mut self, action: CourseAction) {
        let asking = self.is_asking();
        match (action, self.course.lesson_mut()) {
            (CourseAction::LoadProgress(document), _) => {
                if let Some(job) = self.course.load_progress(&document) {
                    self.stage_card_job(job);
                    self.program.hold(self.history.job().filter(|_| self.engine.shown().is_some()));
                }
            }
            (CourseAction::ResetProgress, _) => {
                self.overlays.close();
                self.effects.extend(self.course.reset_progress());
            }
            (CourseAction::ProgressRefused, _) => {
                if self.course.note_refusal() {
                    self.remark = Some(Remark::ProgressNotKept);
                }
            }
            (CourseAction::Define(term), _) => {
                self.effects.extend(self.course.define(term));
                self.overlays.open(Overlay::Glossary);
            }
            (CourseAction::Answer(answer), _) if asking => {
                let Some(answer) = self.card_text().and_then(|card| card.options().get(answer)).cloned()
                else {
                    return;
                };
                self.effects.extend(self.course.answer(answer));
                // At the projector, the answer waits for Next while the class votes.
                if !self.screen.is_presenting() {
                    self.reveal(true);
                }
            }
            (CourseAction::TypeAnswer(answer), _) if asking => {
                self.effects.extend(self.course.answer(answer))
            }
            (CourseAction::TypeName(name), _) => self.effects.extend(self.course.set_name(name)),
            (CourseAction::HandIn, _) => {
                let save = self.course.hand_in();
                self.remark = save.as_ref().map(|_| Remark::HandedIn);
                self.effects.extend(save);
            }
            (CourseAction::Hint, Some(lesson)) => lesson.ask_for_hint(),
            (CourseAction::Look(step), Some(lesson)) => lesson.look_at(step),
            (CourseAction::Restore, Some(lesson)) => {
                let job = lesson.card().job.clone();
                // Work on a challenge must be one Undo away.
                if lesson.challenge().is_some() {
                    self.history.change_job(&job)
                } else {
                    self.stage_card_job(job)
                }
            }
            _ => {}
        }
    }

    /// Takes in one of the course's files. A lesson that has been left since is dropped.
    pub(super) fn fetched(&mut self, url: String, result: Result<Vec<u8>, String>) {
        let is_lesson = self.route.lesson_source() == Some(&url);
        let document = result.and_then(|bytes| input::file::utf8(bytes).map_err(|why| why.to_string()));
        let read = match &url[..] {
            _ if is_lesson => document.and_then(|document| self.review_lesson(url.clone(), document)),
            INDEX => {
                document.and_then(|document| self.course.read_index(&document).map_err(|why| why.to_string()))
            }
            GLOSSARY => document
                .and_then(|document| self.course.read_glossary(&document).map_err(|why| why.to_string())),
            _ => Ok(()),
        };
        match read {
            Ok(()) => {}
            Err(why) if is_lesson => self.problem = Some(Problem::Fetch { url, why }),
            Err(why) => self.fetches.fail(url, why),
        }
    }

    pub(super) fn reveal(&mut self, revealed: bool) {
        let right = self.card_text().and_then(|card| card.right.clone());
        self.course.lesson_mut().into_iter().for_each(|lesson| lesson.reveal(revealed, right.as_ref()));
        self.player.unpick();
    }

    pub(super) fn turn_to_card(&mut self, position: usize) {
        // What still waits for the extras was meant for the card that is being left.
        self.extras_wait.take_held();
        if let (Some(lesson), Some(job)) = (self.course.lesson_mut(), self.history.job()) {
            lesson.keep_experiment(job);
        }
        if let Some(job) = self.course.turn_to(position) {
            self.remark.take_if(|remark| *remark == Remark::HandedIn);
            self.stage_card_job(job);
        }
    }

    fn stage_card_job(&mut self, job: Rc<Job>) {
        self.history = History::of(job);
        self.pin(false);
        self.player.unpick();
        self.findings.inspect(None);
    }
}
