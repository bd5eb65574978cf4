//! What the state asks the browser to do.

use std::rc::Rc;

use crate::app::store;
use crate::app::worker::protocol::Request;
use crate::export::panel;

#[derive(Clone, Debug, PartialEq)]
pub enum Effect {
    /// A request, and the files' texts that travel beside it.
    AskEngine(Request, Vec<Rc<String>>),
    AskExporter(panel::protocol::Request),
    AskStore(store::protocol::Request),
    /// Ending a worker is the only way to interrupt it, or to get its memory back. The next request
    /// starts a new one.
    StopEngine,
    StopExporter,
    /// The next program gets a Python in which no code has run.
    DiscardPython,
    LoadExtras,
    /// Fetches a URL of this origin, or a file that is kept in the tab.
    Fetch(String),
    FetchJob(String),
    Wait {
        milliseconds: u32,
        timer: Timer,
    },
    /// The start and end of the `job` measure.
    RunStarted,
    RunFinished,
    Save {
        name: String,
        media_type: &'static str,
        bytes: Vec<u8>,
    },
    Fullscreen(bool),
    Print,
    KeepProgress(String),
    /// Keeps this text through a reload, for this tab alone.
    RememberInTab(String),
    /// Keeps a lesson file from the user's device, to be fetched as `src`.
    KeepInTab {
        src: String,
        document: String,
    },
    /// Shows this address without visiting it: as a new entry of the history, or in place of the present one.
    Address {
        fragment: String,
        replace: bool,
    },
    /// Copies the text of the field with this id.
    Copy(&'static str),
}

/// Waits are numbered, so that one that a later one has replaced can be ignored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Timer {
    Playback(u32),
    /// After a key in the editor: until the job is run, and until the step to undo ends.
    Typing(u32),
    UndoStep(u32),
    /// For all the runs of one hand-in.
    Marking(u32),
}
