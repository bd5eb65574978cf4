//! The user's documents and the stage: opening one, saving changes, and the list's commands.

use super::State;
use crate::app::document::{Document, History};
use crate::app::state::editor::Tab;
use crate::app::state::effect::Effect;
use crate::app::state::library::LibraryAction;
use crate::app::state::link::Position;
use crate::app::state::problem::Problem;
use crate::app::state::remark::Remark;
use crate::app::state::route::{Route, job_link, parameter};
use crate::app::state::share;
use crate::app::store::database::StoreError;
use crate::app::store::protocol::{Answer, Fork, Opened, Request};
use crate::control::Control;

impl State {
    pub(super) fn library_action(&mut self, action: LibraryAction) {
        match action {
            LibraryAction::Replied(reply) => {
                self.library.received(*reply).into_iter().for_each(|answer| self.store_answered(answer));
            }
            LibraryAction::Persistent(persistent) => self.library.set_persistent(persistent),
            LibraryAction::Refresh => self.change_list(None),
            LibraryAction::StartRenaming(id) => self.library.start_renaming(id),
            LibraryAction::TypeName(text) => self.library.type_name(text),
            LibraryAction::FinishRenaming => {
                let request = self.library.finish_renaming();
                self.change_list(request);
            }
            LibraryAction::Duplicate(id) => {
                let new_id = self.library.new_id();
                self.change_list(Some(Request::Duplicate { id, new_id }));
            }
            LibraryAction::SetDeleted(id, deleted) => {
                let name = self.library.listed(&id).filter(|_| deleted).map(|info| info.name().into());
                self.remark = name.map(|name| Remark::Deleted { id: id.clone(), name });
                self.change_list(Some(Request::SetDeleted { id, deleted }));
            }
            LibraryAction::EmptyBin => {
                self.overlays.close();
                self.remark = None;
                self.change_list(Some(Request::EmptyBin));
            }
            LibraryAction::SaveAsFile(id) => self.library.ask(Request::Read(id), &mut self.effects),
            LibraryAction::BackUp => {
                let progress = self.course.progress().to_value();
                self.library.ask(Request::BackUp { progress }, &mut self.effects);
            }
            LibraryAction::Restore { text: Ok(text), .. } => {
                (self.problem, self.remark) = (None, None);
                self.change_list(Some(Request::Restore(text)));
            }
            LibraryAction::Restore { name, text: Err(why) } => {
                self.problem = Some(Problem::Backup { name, why })
            }
        }
    }

    /// Sends `request`, and reads the list again if it is on the screen.
    pub(super) fn change_list(&mut self, request: Option<Request>) {
        for request in request.into_iter().chain((self.route == Route::Jobs).then_some(Request::List)) {
            self.library.ask(request, &mut self.effects);
        }
    }

    fn store_answered(&mut self, answer: Answer) {
        match answer {
            Answer::Opened { result, .. } => self.opened(result),
            Answer::Forked(fork) => self.forked(fork),
            Answer::Recovered { forks, .. } => forks.into_iter().for_each(|fork| self.forked(fork)),
            Answer::Read(Document { info, history }) => {
                self.remark = info.summary.unfinished.then_some(Remark::LastGoodRun);
                self.effects.extend(history.job().map(|job| share::job_file(job, info.name.as_deref())));
            }
            Answer::Backup(bytes) => {
                let name = "shufflescope-backup.json".into();
                self.effects.push(Effect::Save { name, media_type: "application/json", bytes });
            }
            Answer::Restored { in_file, added, progress } => match self.course.restore_progress(progress) {
                Ok(effect) => {
                    self.effects.extend(effect);
                    self.remark = Some(Remark::Restored { in_file, added });
                }
                Err(error) => self.problem = Some(Problem::Store(StoreError::Backup(error))),
            },
            Answer::Failed(error) => self.problem = Some(Problem::Store(error)),
            Answer::Done | Answer::Listed(_) => {}
        }
    }

    fn opened(&mut self, result: Result<Option<Opened>, StoreError>) {
        match result {
            Ok(Some(opened)) if opened.document.info.deleted => self.problem = Some(Problem::JobDeleted),
            Ok(Some(opened)) => self.open_document(opened),
            failed if self.route == Route::Sandbox => {
                self.editor.show(self.editor.has_room().then_some(Tab::Job));
                self.editor.set_note(
                    failed.err().map(|error| Problem::Store(error).to_string()).unwrap_or_default(),
                );
                self.effects.extend(self.route.source().map(|url| Effect::FetchJob(url.into())));
            }
            Ok(None) => self.problem = Some(Problem::NoSuchJob),
            Err(error) => self.problem = Some(Problem::Store(error)),
        }
    }

    fn open_document(&mut self, opened: Opened) {
        let view = self.library.open_document(&opened);
        let Document { info, history } = opened.document;
        let lacks_data = history.current().is_some_and(|revision| !revision.lost.is_empty());
        let tab = parameter(&view, "tab").and_then(|name| Tab::named(&name));
        self.editor.show(if lacks_data { Some(Tab::Data) } else { tab });
        self.editor.set_example_question(info.example_question);
        self.clear_stage(Position::parse(&view));
        self.history = history;
        self.show_address(job_link(&info.id), true);
    }

    fn forked(&mut self, fork: Fork) {
        let here = self.library.follow_fork(&fork);
        if here && self.route == Route::Job(fork.original.clone()) {
            self.show_address(job_link(&fork.id), true);
        }
        self.remark =
            Some(Remark::Forked { name: fork.name, here, other: if here { fork.original } else { fork.id } });
    }

    /// Leaves the job on the stage, so that nothing can be typed into it any more.
    pub(super) fn close_job(&mut self) {
        self.history = History::default();
        self.library.close();
        self.clear_stage(Position::default());
    }

    /// Goes back to the document that an example, a link or a job file took the place of.
    pub(super) fn undo_opening(&mut self) {
        if let Some(id) = self.library.undo() {
            let left = self.address.clone();
            self.go_to(job_link(&id));
            self.library.set_redo(left);
        }
    }

    pub(super) fn redo_opening(&mut self) {
        if let Some(address) = self.library.redo() {
            self.go_to(address);
            if let Route::Job(id) = &self.route {
                self.library.link_back(id.clone());
            }
        }
    }

    /// Saves what has changed, and has the address name the document that it is in.
    pub(super) fn keep_work(&mut self) {
        if !self.offers(Control::Edit) || self.route.is_course() {
            return;
        }
        let tab = self.editor.tab().map(|tab| format!("&tab={}", tab.name()));
        let view = self.player.position(self.engine.marks()).query() + &tab.unwrap_or_default();
        let saved = self.library.save_changes(
            &self.history,
            &view,
            self.editor.example_question(),
            &mut self.effects,
        );
        if let Some(id) = self.library.open_id().filter(|&id| saved && self.route != Route::Job(id.into())) {
            // `#/sandbox` would lead to the same document, so Back is not to stop there.
            self.show_address(job_link(id), self.route == Route::Sandbox);
        }
        self.effects.extend(self.library.remember(view));
    }
}
