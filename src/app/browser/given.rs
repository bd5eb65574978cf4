//! Files that the user picks, drops or pastes.

use std::cell::RefCell;
use std::rc::Rc;

use web_sys::{Blob, FileList};
use yew::Callback;

use super::text::{self, Fault};
use super::{backup, files, job_file};
use crate::app::state::Action;
use crate::app::state::code::CodeAction;
use crate::app::state::editor::files::FileAction;
use crate::input::{FileKind, file, gzip};
use crate::job::{File, limits};
use crate::words;

thread_local! {
    /// Kept for reading them again, once the user has named their encoding.
    static LAST_GIVEN: RefCell<Vec<web_sys::File>> = const { RefCell::new(Vec::new()) };
}

pub fn listed(list: Option<FileList>) -> Vec<web_sys::File> {
    list.iter().flat_map(|list| (0..list.length()).filter_map(|index| list.get(index))).collect()
}

pub fn open(given: Vec<web_sys::File>, dispatch: &Callback<Action>) {
    if !given.is_empty() {
        LAST_GIVEN.set(given);
        open_last(None, dispatch);
    }
}

/// Opens the files that were given last. Those that are not UTF-8 are read in `encoding`.
pub fn open_last(encoding: Option<&'static str>, dispatch: &Callback<Action>) {
    let given = LAST_GIVEN.with_borrow(Vec::clone);
    while_reading(dispatch, async move {
        read(&given, encoding).await.unwrap_or_else(|refusal| vec![refusal.into()])
    });
}

/// Says that the page is busy until `outcome` has come and been dispatched.
pub fn while_reading(dispatch: &Callback<Action>, outcome: impl Future<Output = Vec<Action>> + 'static) {
    let dispatch = dispatch.clone();
    dispatch.emit(FileAction::Reading(true).into());
    wasm_bindgen_futures::spawn_local(async move {
        outcome.await.into_iter().for_each(|action| dispatch.emit(action));
        dispatch.emit(FileAction::Reading(false).into());
    });
}

async fn read(given: &[web_sys::File], encoding: Option<&str>) -> Result<Vec<Action>, FileAction> {
    let name = match given {
        [file] if backup::is_backup(file).await => return Ok(vec![backup::read(file).await]),
        [file] => file.name(),
        _ => format!("these {} files", words::count(given.len())),
    };
    if given.iter().map(|file| file.size()).sum::<f64>() > limits::INPUT_BYTES as f64 {
        return Err(FileAction::Refused { name, why: limits::over_input_bytes() });
    } else if given.len() > limits::MAP_TASKS {
        return Err(FileAction::Refused { name, why: limits::over_map_tasks() });
    }
    let (mut texts, mut sequences) = (Vec::new(), Vec::new());
    for file in given {
        let name = file.name();
        let refused = |why| FileAction::Refused { name: file.name(), why };
        let kind = kind_of(&name, file).await.map_err(|fault| refused(fault.into()))?;
        if kind == FileKind::SequenceFile {
            let bytes = files::slice(file, 0, file.size() as usize).await.map_err(refused)?;
            sequences.push(Action::Code(CodeAction::OpenSequenceFile { name, bytes }));
        } else if given.len() == 1 && name.to_ascii_lowercase().ends_with(".json") {
            let refused = |why| FileAction::Refused { name: format!("the job file {name}"), why };
            return Ok(vec![FileAction::Job(Box::new(job_file::read(file).await.map_err(refused)?)).into()]);
        } else {
            let room = limits::INPUT_BYTES
                .saturating_sub(texts.iter().map(|file: &File| file.text.len() as u64).sum());
            texts.push(read_text(file, kind, room, encoding).await?);
        }
    }
    // A job's output folder has an empty `_SUCCESS` beside its part files.
    match texts.iter().find(|file| !file.text.is_empty()) {
        _ if sequences.is_empty() => Ok(vec![FileAction::Data(texts).into()]),
        Some(file) => Err(FileAction::Refused {
            name: file.name.clone(),
            why: "it is text, and cannot be opened together with a SequenceFile".into(),
        }),
        None => Ok(sequences),
    }
}

async fn kind_of(name: &str, file: &Blob) -> Result<FileKind, Fault> {
    Ok(FileKind::of(name, &files::slice(file, 0, file::HEAD_BYTES).await?)?)
}

/// A gzip file may unpack to `room` bytes.
async fn read_text(
    given: &web_sys::File,
    kind: FileKind,
    room: u64,
    encoding: Option<&str>,
) -> Result<File, FileAction> {
    let refused = |fault: Fault| FileAction::Refused { name: given.name(), why: fault.into() };
    let (mut name, mut bytes) = (given.name(), Blob::clone(given));
    if kind == FileKind::Gzip {
        (name, bytes) = (gzip::file_name(&name), text::unpack(&bytes, room).await.map_err(refused)?);
        kind_of("", &bytes).await.map_err(refused)?;
    }
    let decode = async |encoding| Ok::<_, Fault>(file::without_nul(text::decode(&bytes, encoding).await?)?);
    let decoded = match (decode("utf-8").await, encoding) {
        (Err(Fault::File(_)), Some(encoding)) => decode(encoding).await,
        (decoded, _) => decoded,
    };
    match decoded {
        Ok(text) => Ok(File { name, text: Rc::new(text) }),
        Err(Fault::File(why)) => {
            let choices = text::choices(&bytes).await.unwrap_or_default();
            Err(FileAction::NotText { name: given.name(), why: why.to_string(), choices })
        }
        Err(fault) => Err(refused(fault)),
    }
}
