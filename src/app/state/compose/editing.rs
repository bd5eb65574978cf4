//! The ways of changing the job: a pill, the editor, and a SequenceFile in the code panel.

use super::State;
use crate::app::state::code::{self, CodeAction};
use crate::app::state::editor::files::FileAction;
use crate::app::state::editor::{self, Edit, Tab};
use crate::app::state::link::Position;
use crate::app::state::problem::Problem;
use crate::app::state::remark::Remark;
use crate::app::state::settings::{self, Setting};
use crate::control::Control;
use crate::job::Job;
use crate::job::reader::Read;
use crate::story::Bookmark;
use crate::words;

impl State {
    /// The editor's tab, if it is on the screen.
    pub fn editing(&self) -> Option<Tab> {
        let offered = self.offers(Control::Edit) && self.job().is_some() && !self.screen.is_presenting();
        // A lesson lets only its code be edited.
        self.editor.tab().filter(|&tab| offered && (self.lesson().is_none() || tab == Tab::Data))
    }

    pub fn takes_files(&self) -> bool {
        self.offers(Control::Edit) && self.lesson().is_none() && !self.route.is_course()
    }

    pub fn can_undo(&self) -> bool {
        self.history.can_undo() || (self.library.can_undo() && self.offers(Control::Edit))
    }

    pub fn can_redo(&self) -> bool {
        self.history.can_redo() || self.library.can_redo()
    }

    /// Before a job's first step lies the document that it took the place of.
    pub(super) fn undo(&mut self) {
        if self.history.can_undo() {
            self.history.undo();
        } else if self.can_undo() {
            self.undo_opening();
        }
    }

    pub(super) fn redo(&mut self) {
        if self.library.can_redo() { self.redo_opening() } else { self.history.redo() }
    }

    pub(super) fn set(&mut self, settings: impl FnOnce(&Job) -> Vec<Setting>) {
        self.overlays.close_menu();
        let Some(settings) = self.settings_job().map(|job| settings(&job)) else { return };
        match self
            .command()
            .map(|command| command.number)
            .filter(|_| self.job().is_some_and(|job| job.has_code()))
        {
            Some(command) => self.change_job(|job| settings::streaming::edit(job, command, settings)),
            None => self.change_job(|job| settings::apply(job, settings)),
        }
    }

    /// Reruns the changed job, and stays at the same step.
    pub(in crate::app::state) fn change_job(&mut self, change: impl FnOnce(&Job) -> Read<Job>) {
        match self.job().map(|job| change(job)) {
            Some(Ok(job)) => self.history.change_job(&job),
            Some(Err(error)) => self.problem = Some(Problem::Job(error)),
            None => {}
        }
    }

    pub(super) fn editor_action(&mut self, edit: Edit) {
        match edit {
            Edit::File(FileAction::Data(_) | FileAction::Job(_)) if !self.takes_files() => {
                return self.problem = Some(Problem::FilesOutsideSandbox);
            }
            Edit::File(FileAction::Data(ref files)) if files.iter().all(|file| is_blank(&file.text)) => {
                let names: Vec<String> = files.iter().map(|file| file.name.clone()).collect();
                let why = if files.len() == 1 { "it is empty" } else { "they are empty" }.into();
                return self.problem = Some(Problem::File { name: words::list(&names), why });
            }
            // The two panels would leave the stage no room between them.
            Edit::Show(Some(_)) | Edit::File(FileAction::Data(_)) => {
                self.overlays.close();
                self.code.show(false);
            }
            _ => {}
        }
        let waits_for_run = self.shows_program() && !matches!(edit, Edit::File(FileAction::Data(_)));
        match self.editor.update(edit, &mut self.effects) {
            Some(editor::Outcome::Changed { revision, same_step }) => {
                self.history.push(revision, same_step);
                self.program.hold(self.history.job().filter(|_| waits_for_run));
                self.problem.take_if(|_| self.editor.fault().is_none());
                self.remark.take_if(|remark| *remark == Remark::LastGoodRun);
            }
            Some(editor::Outcome::Opened(job)) => {
                self.open_job(*job, Position::default());
                self.library.mark_unsaved();
            }
            Some(editor::Outcome::Failed(problem)) => self.problem = Some(problem),
            None => {}
        }
    }

    pub(super) fn code_action(&mut self, action: CodeAction) {
        let takes_files = self.shown().is_some_and(|shown| !shown.job.has_code())
            && self.offers(Control::Code)
            && self.offers(Control::Edit);
        match action {
            CodeAction::OpenSequenceFile { name, .. } if !takes_files => {
                let why = "a SequenceFile needs a job in the sandbox to go with, and one without code".into();
                return self.problem = Some(Problem::File { name, why });
            }
            CodeAction::Show(_) | CodeAction::OpenSequenceFile { .. } => self.overlays.close(),
            _ => {}
        }
        match self.code.update(action, self.engine.shown(), self.history.job(), &mut self.effects) {
            Some(code::Outcome::Changed(job)) => {
                // What each reducer gets is why one brings a partition file.
                let loads = Bookmark::named("loads", 0).filter(|_| job.partition.is_total_order());
                self.player
                    .restart(Position { at: loads.unwrap_or_else(Bookmark::start), ..Position::default() });
                self.history.change_job(&job);
            }
            Some(code::Outcome::Opened(job)) => {
                self.open_job(*job, Position::default());
                self.library.mark_unsaved();
                self.editor.show((!self.editor.has_room()).then_some(Tab::Data));
            }
            Some(code::Outcome::Failed(problem)) => self.problem = Some(problem),
            None => {}
        }
    }

    pub(super) fn update_code_panel(&mut self) {
        if self.code.is_open() {
            self.editor.close();
        }
        let offered = self.offers(Control::Code);
        self.code.follow_job(self.engine.shown(), self.history.job(), offered, &mut self.effects);
        self.code.follow_step(self.engine.marks().get(1..=self.player.step()).unwrap_or_default());
    }
}

/// An editor may save an "empty" file with a byte order mark or a line end in it.
fn is_blank(text: &str) -> bool {
    text.chars().all(|c| matches!(c, '\u{feff}' | '\r' | '\n'))
}
