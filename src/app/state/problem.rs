//! What can go wrong with the page, as opposed to with a job's run, and the words for it.

use std::fmt;

use super::route::IN_TAB;
use crate::app::store::database::StoreError;
use crate::job::JobError;
use crate::words;

/// A deployment takes the old release's code off the server.
const IF_UPDATED: &str = "If the site has been updated since you opened it, reload the page.";

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Problem {
    UnknownAddress,
    /// A file of this site did not arrive, or is not what it should be.
    Fetch {
        url: String,
        why: String,
    },
    Link(String),
    /// A file that the user gave.
    File {
        name: String,
        why: String,
    },
    FilesOutsideSandbox,
    /// A change would leave no valid job, or the engine will not run the job.
    Job(JobError),
    Download(String),
    Cancelled,
    Engine(WorkerError),
    /// With the cause.
    Extras(String),
    ExportRefused(String),
    Exporter {
        error: WorkerError,
        had_data: bool,
    },
    HandIns(String),
    NoSuchHandIn,
    StudentsCopy(JobError),
    NoSuchJob,
    JobDeleted,
    Store(StoreError),
    Backup {
        name: String,
        why: String,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum WorkerError {
    /// With the cause.
    NotLoaded(String),
    UnreadableReply,
    /// With the browser's message.
    Crashed(String),
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::UnknownAddress => f.write_str("This address names no page of shufflescope."),
            Self::Fetch { url, why } => {
                write!(f, "Cannot open {}: {}.", url.trim_start_matches(IN_TAB), why.trim_end_matches('.'))
            }
            Self::HandIns(why) => write!(f, "Cannot mark these files: {why}."),
            Self::NoSuchHandIn => f.write_str("Marks are not kept after a reload. Give the class's files again."),
            Self::StudentsCopy(why) => write!(f, "Cannot make the students' copy. {why}."),
            Self::Link(why) => write!(f, "Cannot open this link: {why}."),
            Self::File { name, why } => {
                let (name, why) = (words::visible(&words::clip(name, 60)), why.trim_end_matches('.'));
                write!(f, "Cannot open {name}: {why}. Your job is unchanged.")
            }
            Self::FilesOutsideSandbox => f.write_str("Files of your own can be opened in the sandbox."),
            Self::Job(error) => error.fmt(f),
            Self::Download(why) => write!(f, "Cannot make the download: {why}."),
            Self::Cancelled => f.write_str("The run was cancelled."),
            Self::Engine(WorkerError::NotLoaded(why)) => {
                write!(f, "The engine could not be loaded: {why}. {IF_UPDATED}")
            }
            Self::Extras(why) => write!(f, "This part of the page could not be loaded: {why}. {IF_UPDATED}"),
            Self::Exporter { error: WorkerError::NotLoaded(why), .. } => {
                write!(f, "The Hadoop export could not be loaded: {why}. Your job is unchanged. {IF_UPDATED}")
            }
            Self::Engine(error) => write!(
                f,
                "The engine stopped ({error}). If the job is large, the browser may have run out of memory. \
                Your job is unchanged."
            ),
            Self::ExportRefused(why) => write!(f, "Cannot export this job: {why}."),
            Self::Exporter { error, had_data } => {
                let advice = if *had_data {
                    " If there is much data, the browser may have run out of memory."
                } else {
                    ""
                };
                write!(f, "The Hadoop export stopped ({error}).{advice} Your job is unchanged.")
            }
            Self::NoSuchJob => f.write_str(
                "This browser has no such job. A job stays in the browser that made it: to send one to somebody, use Share.",
            ),
            Self::JobDeleted => f.write_str("This job has been deleted. You can put it back under My jobs."),
            Self::Store(StoreError::Backup(error)) => {
                write!(f, "That file is not a backup that can be restored: {error}.")
            }
            Self::Store(error @ StoreError::BackupTooLarge) => write!(f, "Cannot make the backup: {error}."),
            Self::Store(error) => write!(f, "Cannot get at your saved work: {error}."),
            Self::Backup { name, why } => write!(f, "Cannot restore {}: {why}.", words::short(name)),
        }
    }
}

impl fmt::Display for WorkerError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::UnreadableReply => "its reply cannot be read",
            Self::NotLoaded(message) | Self::Crashed(message) => message,
        })
    }
}
