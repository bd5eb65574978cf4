//! The editor. Every edit makes a revision, finished or not, and only one that is a valid job goes on
//! to the stage.

mod code;
pub mod files;
pub mod form;
pub mod json;
mod reading;

use std::rc::Rc;

use serde_json::Value;

use super::effect::{Effect, Timer};
use super::engine::same_job;
use super::problem::Problem;
pub use crate::app::document::draft::Change;
use crate::app::document::draft::{self, Draft};
use crate::app::document::{Revision, TypedJson};
use crate::app::worker::protocol::Preview;
use crate::job::{File, Job, JobError, limits};
use files::FileAction;
pub use reading::Reading;

/// A run waits this long after a key, so that the stage does not follow every half-typed word.
const PAUSE_MS: u32 = 300;
/// After a pause this long, typing starts a new step to undo.
const STEP_PAUSE_MS: u32 = 1000;
const JSON_WIDTH: usize = 56;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tab {
    Job,
    Data,
    Map,
    Shuffle,
    Reduce,
    Json,
}

impl Tab {
    pub const ALL: [Self; 6] = [Self::Job, Self::Data, Self::Map, Self::Shuffle, Self::Reduce, Self::Json];

    pub fn label(self) -> &'static str {
        ["Job", "Data", "Map", "Shuffle", "Reduce", "JSON"][self as usize]
    }

    /// As it is stored.
    pub fn name(self) -> &'static str {
        ["job", "data", "map", "shuffle", "reduce", "json"][self as usize]
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|tab| tab.name() == name)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Edit {
    Show(Option<Tab>),
    Set(Vec<Change>),
    /// A field's text, and the change that it stands for.
    Type(String, Change),
    Json(String),
    /// Drops JSON that is no job.
    DiscardJson,
    /// The focus has left a field.
    EndStep,
    File(FileAction),
}

/// What an edit means for the rest of the page.
pub enum Outcome {
    /// With `same_step`, one Undo takes back this change and the last.
    Changed {
        revision: Rc<Revision>,
        same_step: bool,
    },
    /// The user has given a job file.
    Opened(Box<Job>),
    Failed(Problem),
}

#[derive(Default)]
pub struct Editor {
    /// `None` while it is closed.
    tab: Option<Tab>,
    has_room: bool,
    /// The current revision, and the copy of its draft that the forms change.
    revision: Option<Rc<Revision>>,
    draft: Draft,
    /// The place and text of the field being typed in, which must not be tidied under the cursor.
    typing: Option<(String, String)>,
    /// Likewise the JSON tab's text, while it is a valid job.
    json: Option<String>,
    /// The place whose typing made the last undo step. More typing there joins that step.
    undo_place: Option<String>,
    /// The number of the last key, and whether the pause after it is still running.
    keys: u32,
    pausing: bool,
    /// Why the draft is no job.
    invalid: Option<JobError>,
    /// Why the text on the JSON tab is none.
    invalid_json: Option<JobError>,
    /// Why the worker would not run the job.
    refused: Option<JobError>,
    preview: Preview,
    /// An example's question is about its own data, and goes when that does.
    example_question: Option<String>,
    /// The files that the example had when it was first changed.
    example_files: Vec<File>,
    encoding_choices: Vec<files::EncodingChoice>,
    note: String,
    /// How many readings of files are under way.
    reading: u32,
    /// Files are being dragged over the page.
    hovering: bool,
}

impl Editor {
    pub fn tab(&self) -> Option<Tab> {
        self.tab
    }

    pub fn has_room(&self) -> bool {
        self.has_room
    }

    pub fn preview(&self) -> &Preview {
        &self.preview
    }

    /// The names of files that the browser did not keep.
    pub fn lost(&self) -> &str {
        self.revision.as_ref().map_or("", |revision| &revision.lost)
    }

    pub fn note(&self) -> &str {
        &self.note
    }

    pub fn is_reading(&self) -> bool {
        self.reading > 0
    }

    pub fn is_hovering(&self) -> bool {
        self.hovering
    }

    /// Whether a key was pressed so recently that the next run should wait.
    pub fn is_typing(&self) -> bool {
        self.pausing
    }

    /// What opens the editor, or closes it if it is open.
    pub fn toggle(&self) -> Edit {
        // Where there is room, the code is in view already.
        Edit::Show(self.tab.xor(Some(if self.has_code() && self.has_room { Tab::Job } else { Tab::Data })))
    }

    /// What keeps the job from running. If both the forms and the JSON have a fault, the one in view.
    pub fn fault(&self) -> Option<&JobError> {
        self.json_fault().or(self.invalid.as_ref()).or(self.refused.as_ref())
    }

    /// The tab on which the fault can be put right.
    pub fn fault_tab(&self) -> Option<Tab> {
        if self.has_code() {
            return self.fault().map(|_| if self.json_fault().is_some() { Tab::Json } else { Tab::Data });
        }
        let in_form = form::place_of(self, self.fault()?).filter(|_| self.json_fault().is_none());
        Some(in_form.map_or(Tab::Json, |(tab, _)| tab))
    }

    fn json_fault(&self) -> Option<&JobError> {
        let form_has_fault = self.invalid.is_some() || self.refused.is_some();
        self.invalid_json.as_ref().filter(|_| self.tab == Some(Tab::Json) || !form_has_fault)
    }

    /// The last valid job.
    fn job(&self) -> Option<&Rc<Job>> {
        self.revision.as_ref().map(|revision| &revision.job)
    }

    /// The text on the JSON tab, while it is no job.
    pub fn unfinished_json(&self) -> Option<&TypedJson> {
        self.revision.as_ref()?.json.as_ref()
    }

    /// Whether the job has been changed by other means since that text was begun.
    pub fn is_json_behind(&self) -> bool {
        self.unfinished_json().is_some_and(|json| json.base != self.draft)
    }

    pub fn example_question(&self) -> Option<&str> {
        self.example_question.as_deref()
    }

    pub fn files(&self) -> &[File] {
        &self.draft.files
    }

    pub fn is_unfinished(&self) -> bool {
        self.invalid.is_some() || self.invalid_json.is_some()
    }

    /// Whether the JSON tab leaves `input.files` out, as it does large data.
    pub fn omits_files(&self) -> bool {
        let is_large = self.job().is_some_and(|job| job.text_bytes() > limits::TYPED_BYTES);
        is_large || (self.invalid.is_some() && self.draft.get("input.generate").is_null())
    }

    pub fn json(&self) -> String {
        if let Some(typed) = self.unfinished_json().map(|json| &json.text).or(self.json.as_ref()) {
            return typed.clone();
        }
        let compact = match self.job().filter(|_| self.invalid.is_none()) {
            Some(job) if self.omits_files() || job.input.generate.is_some() => draft::settings(job),
            Some(job) => job.to_json(),
            None => self.draft.document.to_string(),
        };
        json::lay_out(&compact, JSON_WIDTH)
    }

    pub fn update(&mut self, edit: Edit, effects: &mut Vec<Effect>) -> Option<Outcome> {
        let keys = self.keys;
        let outcome = self.apply(edit);
        if self.keys != keys {
            self.pausing = true;
            effects.push(Effect::Wait { milliseconds: PAUSE_MS, timer: Timer::Typing(self.keys) });
            effects.push(Effect::Wait { milliseconds: STEP_PAUSE_MS, timer: Timer::UndoStep(self.keys) });
        }
        outcome
    }

    /// The pause after the key with this number is over.
    pub fn end_pause(&mut self, key: u32) {
        self.pausing &= key != self.keys;
    }

    /// The longer pause after the key with this number is over.
    pub fn end_step_after(&mut self, key: u32) {
        self.undo_place.take_if(|_| key == self.keys);
    }

    pub fn show(&mut self, tab: Option<Tab>) {
        (self.tab, self.undo_place) = (tab, None);
        self.note.clear();
    }

    pub fn close(&mut self) {
        self.tab = None;
    }

    pub fn set_room(&mut self, has_room: bool) {
        self.has_room = has_room;
    }

    pub fn set_preview(&mut self, preview: Preview) {
        self.preview = preview;
    }

    pub fn set_refused(&mut self, error: JobError) {
        self.refused = Some(error);
    }

    pub fn forget_refusal(&mut self) {
        self.refused = None;
    }

    pub fn set_note(&mut self, note: String) {
        self.note = note;
    }

    pub fn set_example_question(&mut self, question: Option<String>) {
        (self.example_question, self.example_files) = (question, Vec::new());
    }

    /// Shows `revision`, if it has come by other means than the editor.
    pub fn follow(&mut self, revision: Option<&Rc<Revision>>) {
        if self.revision.as_ref().map(Rc::as_ptr) != revision.map(Rc::as_ptr) {
            (self.typing, self.json, self.undo_place) = (None, None, None);
            self.adopt(revision.cloned());
        }
    }

    fn adopt(&mut self, revision: Option<Rc<Revision>>) {
        if !same_job(self.job(), revision.as_ref().map(|revision| &revision.job)) {
            self.refused = None;
        }
        self.draft = revision.as_ref().map(|revision| revision.draft.clone()).unwrap_or_default();
        self.invalid = revision.as_ref().and_then(|revision| revision.draft.job().err());
        self.invalid_json = revision.as_ref().and_then(|revision| revision.json.as_ref()?.job().err());
        self.revision = revision;
    }

    fn apply(&mut self, edit: Edit) -> Option<Outcome> {
        match edit {
            Edit::Show(tab) => self.show(tab),
            Edit::Set(changes) => {
                changes.into_iter().for_each(|change| self.change(change));
                self.take_over_generated_lines();
                return self.commit_form(None);
            }
            Edit::Type(text, change) => {
                let place = change.0.clone();
                self.change(change);
                let outcome = self.commit_form(Some(place.clone()));
                self.typing = Some((place, text));
                return outcome;
            }
            Edit::Json(text) => return self.commit_json(text),
            Edit::DiscardJson => {
                return self.commit(
                    Revision { json: None, ..self.revision.as_ref()?.with_draft(self.draft.clone()) },
                    None,
                );
            }
            Edit::EndStep => self.undo_place = None,
            Edit::File(action) => return self.file_action(action),
        }
        None
    }

    fn change(&mut self, (place, value): Change) {
        if place.starts_with("input.generate") || place.starts_with("map") {
            self.leave_example();
        }
        draft::set(&mut self.draft.document, &place, value);
    }

    fn leave_example(&mut self) {
        if self.draft.get("question").as_str() == self.example_question.as_deref() {
            if self.example_question.is_some() {
                self.example_files.clone_from(&self.draft.files);
            }
            draft::set(&mut self.draft.document, "question", Value::Null);
        }
    }

    /// `typed` is the place that a key was pressed in.
    fn commit_form(&mut self, typed: Option<String>) -> Option<Outcome> {
        (self.typing, self.json) = (None, None);
        let job = self.draft.job();
        if let (Ok(job), None) = (&job, &typed) {
            // The job has filled in its defaults, and the forms are to show them.
            self.draft.document = Draft::of(job).document;
        }
        let next = match (&self.revision, job) {
            (Some(revision), _) => revision.with_draft(self.draft.clone()),
            (None, Ok(job)) => Revision::of(job.into()),
            (None, Err(error)) => return Some(Outcome::Failed(Problem::Job(error))),
        };
        self.commit(next, typed)
    }

    fn commit_json(&mut self, text: String) -> Option<Outcome> {
        let revision = self.revision.clone()?;
        let base = revision.json.as_ref().map_or(&revision.draft, |json| &json.base).clone();
        let typed = TypedJson { text, base };
        (self.typing, self.json) = (None, None);
        let next = match typed.job() {
            Ok(job) => {
                let draft = self.draft.merged(&typed.base, &Draft::of(&job));
                // If the forms have been used meanwhile, the text does not show what they changed.
                self.json = Some(typed.text).filter(|_| typed.base == self.draft);
                Revision { json: None, ..revision.with_draft(draft) }
            }
            Err(_) => Revision { json: Some(typed), ..revision.with_draft(self.draft.clone()) },
        };
        self.commit(next, Some(String::new()))
    }

    fn commit(&mut self, mut next: Revision, typed: Option<String>) -> Option<Outcome> {
        self.keys += u32::from(typed.is_some());
        if self.revision.as_ref().is_some_and(|now| now.draft == next.draft && now.json == next.json) {
            return None;
        }
        next.replaces_data &= typed.is_none();
        let (revision, same_step) = (Rc::new(next), typed.is_some() && typed == self.undo_place);
        self.undo_place = typed;
        self.adopt(Some(revision.clone()));
        Some(Outcome::Changed { revision, same_step })
    }
}
