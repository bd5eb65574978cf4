//! The parts of the page, put together. A lesson is drawn without calling the browser.

use yew::prelude::*;

use super::extras::Part;
use super::widgets::{Button, alert, link, text};
use super::{Ui, catalogue, course, dialogs, header, key_strip, lens, loading, remarks, stage, transport};
use crate::app::state::findings::FindingsAction;
use crate::app::state::route::{Route, example_link};
use crate::app::state::{Action, Problem};
use crate::control::Control;

const PINNED: &str = "This run is pinned. Now change a setting, and the new run appears beside it.";

pub fn view(ui: &Ui) -> Html {
    let list = match ui.state.route() {
        Route::Lessons { .. } => Some(catalogue::lessons(ui)),
        route if !route.has_stage() => ui.extra(Part::List).or_else(|| Some(loading::list(ui))),
        _ => None,
    };
    if let Some(list) = list {
        return html! { <>{header::view(ui)}{list}{dialogs::view(ui)}</> };
    }
    let (editing, shows_program) = (ui.state.editing(), ui.state.shows_program());
    let class = match editing {
        _ if shows_program && ui.state.editor.has_room() => {
            Some(if ui.state.lesson().is_some() { "with-program in-lesson" } else { "with-program" })
        }
        Some(_) if ui.state.editor.has_room() => Some("editing"),
        Some(_) => Some("editing covered"),
        None => ui.state.lesson().map(|_| "in-lesson"),
    };
    html! {
        <>
            {ui.state.offers(Control::Header).then(|| header::view(ui))}
            <main {class} aria-busy={if ui.state.is_waiting() { "true" } else { "false" }}>
                {(!ui.state.offers(Control::Header)).then(|| text("h1", "unseen", "shufflescope"))}
                {ui.extra(Part::Editor)}
                {ui.extra(Part::Program)}
                {ui.extra(Part::DropZone)}
                {ui.state.offers(Control::Settings).then(|| key_strip::view(ui))}
                {(editing.is_none() || shows_program).then(|| remarks::view(ui))}
                {ui.extra(Part::Chain)}
                {ui.extra(Part::Mistakes)}
                {alerts(ui)}
                {ui.extra(Part::Repaired)}
                {(ui.state.awaits_change()).then(|| html! { <p class="pinned" role="status">{PINNED}</p> })}
                <div class="scene">
                    <div class="theatre">{stage::view(ui)}{status(ui)}</div>
                    {course::board(ui).unwrap_or_default()}
                    {ui.extra(Part::Code)}
                    {ui.extra(Part::Finding)}
                </div>
                {ui.extra(Part::Excerpt)}
                {lens::view(ui)}
                {ui.state.offers(Control::Transport).then(|| transport::view(ui))}
            </main>
            {dialogs::view(ui)}
        </>
    }
}

/// What went wrong with the page or, failing that, with the job.
fn alerts(ui: &Ui) -> Html {
    let state = ui.state;
    let failure = state.shown().and_then(|shown| shown.summary.failure.as_ref());
    // An open editor shows the problem itself.
    let closed = state.editing().is_none() && !state.shows_program();
    let is_about_code =
        |problem: &Problem| matches!(problem, Problem::Job(error) if state.editor.fault() == Some(error));
    match (
        state.problem().filter(|problem| closed || (state.shows_program() && !is_about_code(problem))),
        failure,
    ) {
        (Some(problem), _) if state.shown().is_some() => loading::problem(ui, problem),
        (None, Some(failure)) if state.offers(Control::Findings) => alert(
            ui,
            // A program may also have met one of the page's own limits.
            &format!(
                "This job fails{}: {failure}",
                if state.command().is_some() { "" } else { ", as it would on Hadoop" }
            ),
            Button::new("Show why", FindingsAction::Inspect(Some(0)).into()),
        ),
        _ if closed => ui.extra(Part::Reminder).unwrap_or_default(),
        _ => html! {},
    }
}

/// Stands on the stage while a run is under way, or in place of one that never came.
fn status(ui: &Ui) -> Html {
    let state = ui.state;
    if state.stage_awaits_extras() {
        return loading::waiting("working", loading::EXTRAS);
    }
    if let Some(url) = state.loading() {
        return loading::waiting("working", if state.route().is_course() { "the lesson" } else { url });
    }
    match (state.engine.activity(), state.problem()) {
        (Some((doing, percent)), _) => html! {
            <div class="working" role="status">
                <label>{doing}{"…"}<progress max="100" value={percent.to_string()} /></label>
                {Button::new("Cancel", Action::Cancel).view(ui)}
            </div>
        },
        _ if state.editor.is_reading() || state.library.is_opening() => {
            html! { <div class="working" role="status">{"Reading…"}</div> }
        }
        (None, Some(problem)) if state.shown().is_none() && state.editing().is_none() => {
            let way_on = if state.is_embedded()
                || matches!(problem, Problem::Extras(_))
                || (state.can_retry() && state.job().is_some())
            {
                html! {}
            } else if state.job().is_some() && state.offers(Control::Edit) {
                ui.extra(Part::WayToFault).unwrap_or_default()
            } else if matches!(state.route(), Route::Lesson(_)) {
                ui.extra(Part::LessonPicker("button picker primary")).unwrap_or_default()
            } else if matches!(state.route(), Route::HandIn(_)) {
                link("button primary", "#/teacher".into(), "For teachers", false)
            } else if matches!(state.route(), Route::Job(_)) {
                link("button primary", "#/jobs".into(), "My jobs", false)
            } else if state.library.has_jobs() {
                link("button primary", "#/sandbox".into(), "Go back to your work", false)
            } else {
                link("button primary", example_link("bigrams"), "Open an example", false)
            };
            let retry = state.can_retry().then(|| loading::retry().view(ui));
            html! { <div class="notice" role="alert"><p>{problem.to_string()}</p><div class="ways">{retry}{way_on}</div></div> }
        }
        _ => html! {},
    }
}
