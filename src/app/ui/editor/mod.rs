//! The editor, beside the stage or, on a narrow screen, over it.

pub mod files;
mod form;
mod gallery;
mod json;
mod preview;
mod question;

use wasm_bindgen::JsCast;
use web_sys::{HtmlElement, HtmlSelectElement, ScrollIntoViewOptions, ScrollLogicalPosition};
use yew::prelude::*;

use super::panel::Panel;
use super::widgets::{Button, alert, group, text};
use super::{Ui, loading, remarks};
use crate::app::browser::document;
use crate::app::state::editor::{Edit, Tab};
use crate::app::state::{Action, Problem};
use crate::control::Control;

const UNDO: &str = "M9 4 3 10l6 6v-5h5a4 4 0 0 1 0 8h-3v2h3a6 6 0 0 0 0-12H9z";
const REDO: &str = "m15 4 6 6-6 6v-5h-5a4 4 0 0 0 0 8h3v2h-3a6 6 0 0 1 0-12h5z";

fn button(label: impl Into<AttrValue>, edit: Edit) -> Button {
    Button::new(label, Action::Edit(edit))
}

pub fn view(ui: &Ui, tab: Tab) -> Html {
    let (state, editor) = (ui.state, &ui.state.editor);
    let head = vec![
        text("h2", "", "Edit the job"),
        Button::new("Undo", Action::Undo).class("tool").icon(UNDO).disabled(!state.can_undo()).view(ui),
        Button::new("Redo", Action::Redo).class("tool").icon(REDO).disabled(!state.can_redo()).view(ui),
        button("Done", Edit::Show(None)).view(ui),
    ];
    let faulty = editor.fault_tab();
    let tab_button = |each: Tab| {
        let class = if faulty == Some(each) { "tab faulty" } else { "tab" };
        button(
            if editor.has_code() && each == Tab::Data { "Code" } else { each.label() },
            Edit::Show(Some(each)),
        )
        .class(class)
        .pressed(each == tab)
        .view(ui)
    };
    let tabs = if editor.has_code() { &[Tab::Data, Tab::Job, Tab::Json][..] } else { &Tab::ALL };
    let body = match tab {
        Tab::Json => json::view(ui),
        Tab::Job => html! { <>{gallery::view(ui)}{form::view(ui, tab)}</> },
        _ => form::view(ui, tab),
    };
    let body = html! { <div key={tab.label()} class="editor-body" onfocusout={ui.on(Action::Edit(Edit::EndStep))}>{body}</div> };
    html! {
        <Panel class="editor" label="Editor" onclose={ui.on(Action::Edit(Edit::Show(None)))}>
            {group("div", "editor-head", head)}
            {group("div", "tabs", tabs.iter().copied().map(tab_button).collect())}
            <>{body}</>
            {group("div", "editor-foot", vec![remarks::view(ui), remark(ui), trouble(ui, tab, faulty), suggestion(ui).unwrap_or_default()])}
            {question::view(ui).or_else(|| matches!(tab, Tab::Data | Tab::Map).then(|| preview::view(ui)))}
        </Panel>
    }
}

/// What the user should know, though nothing has gone wrong.
fn remark(ui: &Ui) -> Html {
    let editor = &ui.state.editor;
    let words = if editor.is_reading() && !editor.has_room() { "Reading…" } else { editor.note() };
    html! { <div class="remark"><p role="status">{words}</p></div> }
}

fn suggestion(ui: &Ui) -> Option<Html> {
    let offer = ui.state.editor.suggestion()?;
    Some(group(
        "div",
        "remark",
        vec![text("p", "", &offer.advice), button(offer.label, Edit::Set(offer.changes)).view(ui)],
    ))
}

fn trouble(ui: &Ui, tab: Tab, faulty: Option<Tab>) -> Html {
    let (state, editor) = (ui.state, &ui.state.editor);
    let failure = state.shown().and_then(|shown| shown.summary.failure.as_ref());
    let stage = if state.shown().is_some() {
        "The stage shows the last good run."
    } else {
        "The job cannot run yet."
    };
    match (state.problem(), faulty, failure) {
        (Some(problem), ..) if !matches!(problem, Problem::Job(error) if editor.fault() == Some(error)) => {
            loading::problem(ui, problem)
        }
        (_, Some(faulty), _) if faulty != tab && editor.question().is_none() => {
            let show = button("Show me", Edit::Show(Some(faulty)));
            alert(
                ui,
                &format!("Under {}: {}", faulty.label(), editor.fault().map_or("", |fault| &fault.message)),
                show,
            )
        }
        (_, Some(_), _) => text("p", "remark quiet", stage),
        (.., Some(failure)) if !editor.has_room() => {
            alert(ui, &format!("This job fails: {failure}"), button("Show me", Edit::Show(None)))
        }
        _ => html! {},
    }
}

/// Stands over the stage while the editor is closed on something that is no job yet.
pub fn reminder(ui: &Ui) -> Option<Html> {
    let editor = &ui.state.editor;
    let show = button("Show me", Edit::Show(editor.fault_tab()));
    let words = match editor.is_unfinished() {
        true => "An edit is unfinished, so this is the last good run.",
        false => "Your latest edit does not run, so this is the last good run.",
    };
    (editor.fault().is_some() && ui.state.shown().is_some() && ui.state.offers(Control::Edit))
        .then(|| alert(ui, words, show))
}

/// For a job that has never run.
pub fn way_to_fault(ui: &Ui) -> Html {
    let edit = Edit::Show(ui.state.editor.fault_tab().or(Some(Tab::Data)));
    button("Edit the job", edit).class("button primary").view(ui)
}

fn capitalized(message: &str) -> String {
    let mut letters = message.chars();
    // A message may start with a file's name, which has to stay as it is.
    let is_word = message
        .split(' ')
        .next()
        .is_some_and(|first| first.trim_end_matches(':').chars().all(char::is_alphabetic));
    match letters.next().filter(|_| is_word) {
        Some(first) => first.to_uppercase().chain(letters).collect(),
        None => message.to_owned(),
    }
}

fn fault(message: &str) -> Html {
    html! { <p key={message} id="fault" role="alert">{capitalized(message)}</p> }
}

/// What markup cannot say. Called after every render.
pub fn settle() -> Option<()> {
    // Once the user has chosen, a list no longer follows its options' `selected`.
    let lists = document().query_selector_all("select[data-chosen]").ok()?;
    for list in (0..lists.length()).filter_map(|index| lists.get(index)) {
        let list: HtmlSelectElement = list.unchecked_into();
        let chosen = list.get_attribute("data-chosen")?.parse().ok()?;
        if list.selected_index() != chosen {
            list.set_selected_index(chosen);
        }
    }
    let fault: HtmlElement = document().query_selector("#fault:not([data-seen])").ok()??.unchecked_into();
    fault.set_attribute("data-seen", "").ok()?;
    if document().query_selector("input[type=text]:focus:not([aria-invalid]), textarea:focus").ok()?.is_none()
    {
        let nearest = ScrollIntoViewOptions::new();
        nearest.set_block(ScrollLogicalPosition::Nearest);
        fault.scroll_into_view_with_scroll_into_view_options(&nearest);
    }
    Some(())
}
