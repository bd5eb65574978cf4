//! Everything that can happen to the page: what the user does, and what the browser reports.

use super::code::CodeAction;
use super::course::CourseAction;
use super::desk::DeskAction;
use super::editor::Edit;
use super::editor::files::FileAction;
use super::effect::Timer;
use super::findings::FindingsAction;
use super::library::LibraryAction;
use super::overlay::Overlay;
use super::player::Move;
use super::problem::WorkerError;
use super::program::ProgramAction;
use super::settings::Setting;
use super::share::ShareAction;
use crate::app::worker::protocol::{PageQuery, Reply};
use crate::job::Job;
use crate::scene::Drag;

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    /// The address's fragment has changed, or the page has loaded.
    Visit(String),
    Fetched {
        url: String,
        result: Result<Vec<u8>, String>,
    },
    FetchedJob {
        url: String,
        result: Result<Box<Job>, String>,
    },
    EngineReplied(Box<Reply>),
    EngineFailed(WorkerError),
    /// With the cause.
    ExtrasFailed(String),
    /// The time of an [`Effect::Wait`](super::Effect::Wait) is up.
    Elapsed(Timer),
    Resize(f32, f32),
    DarkMode(bool),
    /// Whether the screen has room for the editor beside the stage.
    RoomForEditor(bool),
    /// With a name that no other load of the page has, and what this tab last remembered.
    StoreStarted {
        writer: String,
        memory: String,
    },

    /// Changes the job, as one step to undo.
    Set(Vec<Setting>),
    DrawAgain,
    /// Has the sampler keep about `size` of all the `keys`.
    SampleSize {
        size: u32,
        keys: u32,
    },
    ShuffleTies,
    DropSplitPoint(Drag),
    Undo,
    Redo,
    Pin(bool),
    Cancel,

    Player(Move),
    Findings(FindingsAction),
    Course(CourseAction),
    Desk(DeskAction),
    Code(CodeAction),
    Edit(Edit),
    Program(ProgramAction),
    Share(ShareAction),
    Library(LibraryAction),

    Open(Option<Overlay>),
    TurnPage(PageQuery),
    Present(bool),
    Dismiss,
    /// Asks again for whatever did not load.
    Retry,
    DismissRemark,
    DownloadResults,
    /// With the browser's message.
    DownloadFailed(String),
    SavePicture,
}

impl From<FileAction> for Action {
    fn from(action: FileAction) -> Self {
        Self::Edit(Edit::File(action))
    }
}

impl From<FindingsAction> for Action {
    fn from(action: FindingsAction) -> Self {
        Self::Findings(action)
    }
}
