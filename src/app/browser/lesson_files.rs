//! Lesson files and hand-ins from the user's device.

use std::collections::BTreeMap;

use web_sys::File;
use yew::Callback;

use super::{files, given, storage};
use crate::app::state::Action;
use crate::app::state::desk::DeskAction;
use crate::lessons::homework::class::{self, CLASS_BYTES, ClassFile};

const LESSON_BYTES: usize = 16 << 20;

/// The lesson files that this tab has been given. They last through a reload, but a teacher's answers must
/// not outlast the tab on a shared computer.
#[derive(Default)]
pub struct TabLessons(BTreeMap<String, String>);

impl TabLessons {
    pub fn keep(&mut self, src: String, document: String) {
        storage::keep_in_tab(&src, &document);
        self.0.insert(src, document);
    }

    pub fn get(&self, src: &str) -> Result<Vec<u8>, String> {
        let document = self.0.get(src).cloned().or_else(|| storage::kept_in_tab(src));
        let gone = "a lesson file stays in the tab that opened it. Open the file again, and your work in it comes back";
        document.map(String::into_bytes).ok_or_else(|| gone.into())
    }
}

pub fn open_lesson(given: Vec<File>, dispatch: &Callback<Action>) {
    let Some(file) = given.into_iter().next() else { return };
    given::while_reading(dispatch, async move {
        let text = match file.size() > LESSON_BYTES as f64 {
            true => Err(format!("it is over the limit of {} MiB for a lesson", LESSON_BYTES >> 20)),
            false => files::text(&file).await,
        };
        vec![Action::Desk(DeskAction::OpenLesson { name: file.name(), text })]
    });
}

pub fn add_hand_ins(given: Vec<File>, dispatch: &Callback<Action>) {
    given::while_reading(
        dispatch,
        async move { vec![Action::Desk(DeskAction::AddHandIns(read(&given).await))] },
    );
}

async fn read(given: &[File]) -> Result<Vec<ClassFile>, String> {
    // Of a file that is no zip, no more is read than shows it to be too large.
    let length = |file: &File| (file.size() as usize).min(class::most_bytes(&file.name()) + 1);
    if given.iter().map(|file| length(file) as u64).sum::<u64>() > CLASS_BYTES as u64 {
        return Err(format!("that is over the limit of {} MiB at a time", CLASS_BYTES >> 20));
    }
    let mut read = Vec::new();
    for file in given {
        let content =
            files::slice(file, 0, length(file)).await.map_err(|why| format!("it cannot be read ({why})"));
        read.push(ClassFile { name: file.name(), content });
    }
    class::unpack(read)
}
