//! Saying that something is on its way, or why it did not come.

use yew::prelude::*;

use super::Ui;
use super::widgets::{Button, alert};
use crate::app::state::{Action, Problem};

/// What the user is told that the extras are.
pub const EXTRAS: &str = "this part of the page";

pub fn retry() -> Button {
    Button::new("Try again", Action::Retry).class("button primary")
}

/// The page's problem, with a way to try again if that may cure it.
pub fn problem(ui: &Ui, problem: &Problem) -> Html {
    let retry = ui.state.can_retry().then(|| retry().view(ui));
    let dismiss = Button::new("Dismiss", Action::Dismiss).view(ui);
    html! { <div class="alert" role="alert"><p tabindex="0">{problem.to_string()}</p>{retry}{dismiss}</div> }
}

/// Stands on the stage, or in a list's place.
pub fn waiting(class: &'static str, what: &str) -> Html {
    html! { <div {class} role="status"><label>{format!("Loading {what}…")}<progress /></label></div> }
}

/// Stands in for a list that is among the extras.
pub fn list(ui: &Ui) -> Html {
    let failure = ui.state.problem().map(|problem| alert(ui, &problem.to_string(), retry()));
    let content = failure.unwrap_or_else(|| waiting("working in-place", EXTRAS));
    html! { <main class="catalogue" aria-busy={ui.state.is_waiting().to_string()}>{content}</main> }
}

/// What stands in for the course's file at `url`, if that is not here.
pub fn stand_in(ui: &Ui, url: &str, what: &str) -> Option<Html> {
    let fetches = &ui.state.fetches;
    let failure = fetches.failure(url).map(|failure| alert(ui, &failure.to_string(), retry()));
    failure.or_else(|| fetches.is_pending(url).then(|| waiting("working in-place", what)))
}
