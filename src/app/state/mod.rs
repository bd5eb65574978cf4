//! The page's state. Every change is an [`Action`], and all contact with the browser an [`Effect`],
//! so the whole page can be driven natively.
//!
//! Each feature has a state of its own, with private fields, and does not know the [`State`] that
//! holds it. `compose` routes actions to the features, and has the rules that span several of them.

mod action;
pub mod code;
pub mod compose;
pub mod course;
pub mod desk;
pub mod editor;
pub mod effect;
pub mod engine;
mod extras;
mod fetches;
pub mod findings;
pub mod library;
mod link;
pub mod marks;
pub mod open_lesson;
mod overlay;
pub mod player;
mod problem;
pub mod program;
mod remark;
pub mod review;
pub mod route;
mod screen;
pub mod settings;
pub mod share;
#[cfg(test)]
pub mod tests;

pub use action::Action;
pub use compose::State;
pub use effect::Effect;
pub use overlay::Overlay;
pub use problem::{Problem, WorkerError};
pub use remark::Remark;
