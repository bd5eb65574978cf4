//! A MapReduce engine that matches Hadoop byte for byte, and a web page that teaches with it.
//!
//! The library's interface is [`run`]: a job document in, result files out.

// Much of the crate serves only the page; clippy checks for dead code with that feature on.
#![cfg_attr(not(feature = "web"), allow(dead_code, unused_imports))]

mod app;
mod archive;
#[cfg(not(target_arch = "wasm32"))]
mod cli;
mod control;
mod engine;
mod export;
mod findings;
#[cfg(all(test, not(target_arch = "wasm32")))]
#[path = "../tests/hadoop/mod.rs"]
mod hadoop;
mod input;
mod job;
mod lessons;
mod phase;
mod results;
mod runner;
mod scene;
mod sequence_file;
mod sorting;
mod story;
mod streaming;
#[cfg(test)]
mod testing;
mod words;

pub use job::JobError;
use runner::Runner;

/// Runs a job document, and returns the name and bytes of each part file and of `report.json`.
///
/// A job that would fail on Hadoop gives only the report, with its `error` member set.
///
/// # Errors
/// If the document is not a valid job, or the job is past one of the documented limits.
pub fn run(document: &str) -> Result<Vec<(String, Vec<u8>)>, JobError> {
    let job = job::Job::parse(document)?;
    let run = runner::at_once(runner::InProcess.run(&job))?;
    let advice = runner::at_once(findings::review(&job, &run, &mut runner::InProcess));
    Ok(results::files(&run, &advice).into_iter().map(|(name, bytes)| (name, bytes.into_owned())).collect())
}

/// The `main` of each of this crate's own binaries. Not an interface for other programs.
#[doc(hidden)]
pub mod entry {
    #[cfg(feature = "web")]
    pub use crate::app::browser::programs::export;
    #[cfg(feature = "web")]
    pub use crate::app::ui::extras::{EXTRAS, Extras};
    #[cfg(feature = "first-picture")]
    pub use crate::app::ui::first_picture::add_to as first_picture;
    #[cfg(feature = "web")]
    pub use crate::app::ui::main as page;
    #[cfg(not(target_arch = "wasm32"))]
    pub use crate::cli::main as command;
}
