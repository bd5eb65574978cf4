//! My jobs: which document is open, when it is saved, and the list of all of them.
//!
//! An example or a link is the same at every visit, so it becomes a document only when it is
//! changed. Looking and stepping save nothing: the step is remembered by the tab alone.

use std::rc::Rc;

use super::effect::Effect;
use super::route::parameter;
use crate::app::document::{self, Document, History, Info, Revision, Stamp, Summary};
use crate::app::store::database::StoreError;
use crate::app::store::protocol::{Answer, Fork, Opened, Reply, Request, Save};

const NAME_CHARS: usize = 80;

#[derive(Clone, Debug, PartialEq)]
pub enum LibraryAction {
    Replied(Box<Reply>),
    /// Whether the browser has promised not to clear the site's storage by itself.
    Persistent(bool),
    /// Another tab may have changed the list.
    Refresh,
    /// Shows a field for this job's name, or takes it away.
    StartRenaming(Option<String>),
    TypeName(String),
    FinishRenaming,
    Duplicate(String),
    SetDeleted(String, bool),
    EmptyBin,
    SaveAsFile(String),
    BackUp,
    /// With a backup file's text, or why it cannot be read.
    Restore {
        name: String,
        text: Result<Rc<String>, String>,
    },
}

#[derive(Default)]
pub struct Library {
    writer: String,
    /// Numbers this page's ids, stamps and tickets.
    count: u32,
    open: Option<OpenDocument>,
    /// The revision that was opened or last saved. Any other is a change.
    seen: Option<Rc<Revision>>,
    /// The ticket of the document that the address is waiting for.
    opening: Option<u32>,
    memory: TabMemory,
    /// The memory as it was last stored.
    remembered: TabMemory,
    /// The address that Undo has left for an earlier document.
    redo_to: Option<String>,
    recovered: bool,
    unanswered: u32,
    refusal: Option<StoreError>,
    persistent: bool,
    has_jobs: bool,
    list: Option<Vec<Info>>,
    /// The id of the job that is being renamed, and what has been typed.
    renaming: Option<(String, String)>,
}

struct OpenDocument {
    id: String,
    name: Option<String>,
    base: Option<Stamp>,
    spare_id: String,
}

/// What a tab keeps through a reload, apart from any other tab.
#[derive(Clone, Default, PartialEq)]
struct TabMemory {
    /// The document that it last had open, and where in it the user was.
    last: Option<String>,
    view: String,
    /// The document that an example, a link or a job file took the place of.
    undo_to: Option<String>,
}

impl TabMemory {
    fn parse(stored: &str) -> Self {
        let (ids, view) =
            stored.strip_prefix("v=1&").and_then(|rest| rest.split_once('#')).unwrap_or_default();
        let id = |name| parameter(ids, name).filter(|id| !id.is_empty());
        Self { last: id("last"), view: view.into(), undo_to: id("undo") }
    }

    fn text(&self) -> String {
        let [last, undo_to] = [&self.last, &self.undo_to].map(|id| id.as_deref().unwrap_or_default());
        format!("v=1&last={last}&undo={undo_to}#{}", self.view)
    }
}

impl Library {
    pub fn start(&mut self, writer: String, memory: &str) {
        (self.writer, self.memory) = (writer, TabMemory::parse(memory));
        self.remembered = self.memory.clone();
    }

    pub fn open_id(&self) -> Option<&str> {
        self.open.as_ref().map(|open| &open.id[..])
    }

    /// The name of the open document, unless it goes by its title.
    pub fn open_name(&self) -> Option<&str> {
        self.open.as_ref()?.name.as_deref()
    }

    pub fn is_opening(&self) -> bool {
        self.opening.is_some()
    }

    /// Whether the store still owes an answer.
    pub fn is_waiting(&self) -> bool {
        self.unanswered > 0
    }

    /// Why some job is in this page's memory only, if one is.
    pub fn refusal(&self) -> Option<&StoreError> {
        self.refusal.as_ref()
    }

    pub fn is_persistent(&self) -> bool {
        self.persistent
    }

    pub fn has_jobs(&self) -> bool {
        self.has_jobs
    }

    /// The latest first, deleted ones included. `None` until it has been read.
    pub fn list(&self) -> Option<&[Info]> {
        self.list.as_deref()
    }

    pub fn listed(&self, id: &str) -> Option<&Info> {
        self.list()?.iter().find(|info| info.id == id)
    }

    /// What has been typed, if this job is being renamed.
    pub fn new_name(&self, id: &str) -> Option<&str> {
        self.renaming.as_ref().filter(|(renamed, _)| renamed == id).map(|(_, name)| &name[..])
    }

    pub fn can_undo(&self) -> bool {
        self.memory.undo_to.is_some() && self.seen.is_some()
    }

    pub fn can_redo(&self) -> bool {
        self.redo_to.is_some()
    }

    pub fn set_persistent(&mut self, persistent: bool) {
        self.persistent = persistent;
    }

    /// Has the store take in what earlier pages left behind, unless it has already.
    pub fn recover(&mut self, effects: &mut Vec<Effect>) {
        if !std::mem::replace(&mut self.recovered, true) {
            self.ask(Request::Recover, effects);
        }
    }

    pub fn ask(&mut self, request: Request, effects: &mut Vec<Effect>) {
        self.recover(effects);
        self.unanswered += 1;
        effects.push(Effect::AskStore(request));
    }

    /// Asks for the document with this id or, without one, for the one to go on with.
    pub fn request_open(&mut self, id: Option<String>, effects: &mut Vec<Effect>) {
        let ticket = self.next_number();
        self.opening = Some(ticket);
        let latest = Request::OpenLatest { preferred: self.memory.last.clone(), ticket };
        self.ask(id.map_or(latest, |id| Request::Open { id, ticket }), effects);
    }

    /// Takes note of a reply, and returns its answer unless that is no longer wanted.
    pub fn received(&mut self, reply: Reply) -> Option<Answer> {
        (self.unanswered, self.refusal) = (self.unanswered - 1, reply.refusal);
        match reply.answer {
            Answer::Opened { ticket, .. } if self.opening.take_if(|wanted| *wanted == ticket).is_none() => {
                None
            }
            Answer::Listed(list) => {
                self.has_jobs = list.iter().any(|info| !info.deleted);
                self.list = Some(list);
                None
            }
            answer @ Answer::Recovered { has_jobs, .. } => {
                self.has_jobs |= has_jobs;
                Some(answer)
            }
            answer => Some(answer),
        }
    }

    /// The address has changed, so a document that is on its way is no longer wanted.
    pub fn navigated(&mut self) {
        (self.opening, self.redo_to, self.renaming, self.list) = (None, None, None, None);
    }

    /// The stage has been emptied.
    pub fn close(&mut self) {
        (self.open, self.seen) = (None, None);
    }

    /// The stage has a job that is no document yet. Undo leads back to this tab's last one.
    pub fn open_given(&mut self, history: &History) {
        (self.open, self.memory.undo_to) = (None, self.memory.last.clone());
        (self.seen, self.opening, self.redo_to) = (history.current().cloned(), None, None);
    }

    /// The job on the stage has no address to come from again, so it is to be saved though it is unchanged.
    pub fn mark_unsaved(&mut self) {
        self.seen = None;
    }

    /// Returns where in the document to put the user.
    pub fn open_document(&mut self, opened: &Opened) -> String {
        let Document { info, history } = &opened.document;
        let resumed = self.memory.last.as_ref() == Some(&info.id);
        self.memory.undo_to.take_if(|earlier| !resumed || *earlier == info.id);
        let (id, spare_id) = (info.id.clone(), self.new_id());
        self.open = Some(OpenDocument { id, name: info.name.clone(), base: opened.base.clone(), spare_id });
        self.seen = history.current().cloned();
        if resumed && !self.memory.view.is_empty() { &self.memory.view } else { &info.view }.clone()
    }

    /// Returns the id of the document that the present job took the place of.
    pub fn undo(&mut self) -> Option<String> {
        self.memory.undo_to.take()
    }

    pub fn set_redo(&mut self, address: String) {
        self.redo_to = Some(address);
    }

    /// Returns the address that Undo left.
    pub fn redo(&mut self) -> Option<String> {
        self.redo_to.take()
    }

    /// Lets Undo lead back from the document `id`, which Redo is opening, to the one that it left.
    pub fn link_back(&mut self, id: String) {
        self.memory = TabMemory { undo_to: self.memory.last.take(), last: Some(id), view: String::new() };
    }

    /// Saves the job if it has changed, as a new document if need be. Whether it had changed.
    pub fn save_changes(
        &mut self,
        history: &History,
        view: &str,
        example_question: Option<&str>,
        effects: &mut Vec<Effect>,
    ) -> bool {
        let is_new =
            |revision: &&Rc<Revision>| self.seen.as_ref().is_none_or(|seen| !Rc::ptr_eq(seen, revision));
        let Some(revision) = history.current().filter(is_new) else { return false };
        (self.seen, self.opening, self.redo_to, self.has_jobs) = (Some(revision.clone()), None, None, true);
        let open = self.open.take().unwrap_or_else(|| OpenDocument {
            id: self.new_id(),
            name: None,
            base: None,
            spare_id: self.new_id(),
        });
        let info = Info {
            id: open.id.clone(),
            name: open.name.clone(),
            summary: Summary::of(revision),
            stamp: Stamp { count: self.next_number(), writer: self.writer.clone() },
            view: view.into(),
            example_question: example_question.map(String::from),
            ..Info::default()
        };
        let document = Document { info, history: history.clone() };
        let save = Save { document, base: open.base.clone(), spare_id: open.spare_id.clone() };
        self.open = Some(open);
        self.ask(Request::Save(save.into()), effects);
        true
    }

    /// Goes on in the new document, if the fork is of the open one. Whether it is.
    pub fn follow_fork(&mut self, fork: &Fork) -> bool {
        let is_ours = self.open.as_ref().is_some_and(|open| open.spare_id == fork.spare_id);
        if is_ours {
            let (id, name) = (fork.id.clone(), Some(fork.name.clone()));
            self.open = Some(OpenDocument { id, name, base: None, spare_id: self.new_id() });
        }
        is_ours
    }

    pub fn remember(&mut self, view: String) -> Option<Effect> {
        if let Some(open) = &self.open {
            (self.memory.last, self.memory.view) = (Some(open.id.clone()), view);
        }
        let changed = std::mem::replace(&mut self.remembered, self.memory.clone()) != self.memory;
        changed.then(|| Effect::RememberInTab(self.memory.text()))
    }

    pub fn start_renaming(&mut self, id: Option<String>) {
        self.renaming = id.and_then(|id| Some((id.clone(), self.listed(&id)?.name().into())));
    }

    pub fn type_name(&mut self, text: String) {
        if let Some((_, name)) = &mut self.renaming {
            *name = text;
        }
    }

    /// With an empty name, the job goes by its title again.
    pub fn finish_renaming(&mut self) -> Option<Request> {
        let (id, typed) = self.renaming.take()?;
        let name = Some(document::line(&typed, NAME_CHARS)).filter(|name| !name.is_empty());
        (self.listed(&id)?.name() != typed).then_some(Request::Rename { id, name })
    }

    pub fn new_id(&mut self) -> String {
        let number = self.next_number();
        format!("{}-{number}", self.writer)
    }

    fn next_number(&mut self) -> u32 {
        self.count += 1;
        self.count
    }
}
