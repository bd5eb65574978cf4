//! The job's files, and the ways in for new ones: typing, pasting, picking and dropping.

use gloo_events::{EventListener, EventListenerOptions};
use js_sys::JsString;
use wasm_bindgen::JsCast;
use web_sys::{ClipboardEvent, HtmlInputElement, HtmlTextAreaElement};
use yew::prelude::*;

use super::button;
use crate::app::browser::lesson_files;
use crate::app::browser::{given, window};
use crate::app::state::Action;
use crate::app::state::editor::Edit;
use crate::app::state::editor::files::FileAction;
use crate::app::state::route::Route;
use crate::app::ui::Ui;
use crate::app::ui::widgets::{CLOSE, element, file_picker, group, text};
use crate::job::{File, limits};
use crate::words;

const FILES_SHOWN: usize = 12;

pub fn view(ui: &Ui) -> Vec<Html> {
    let editor = &ui.state.editor;
    let ways = vec![
        picker(ui, "Choose files", None),
        button("Add a file to type in", Edit::File(FileAction::Add)).view(ui),
    ];
    let hint = match editor.lost() {
        "" => text("p", "aside", "Or drop text or CSV files here. They stay on this device."),
        lost => text("p", "suggestion", &format!("The browser did not keep {lost}. Choose the data again.")),
    };
    let listed = editor.files().iter().take(FILES_SHOWN).enumerate();
    let listed = listed.map(|(index, each)| html! { <div key={index}>{file(ui, index, each)}</div> });
    let more = editor.files().len().saturating_sub(FILES_SHOWN);
    let more = if more > 0 { format!("And {}.", words::plural(more, "more file")) } else { String::new() };
    vec![group("div", "row", ways), hint, listed.collect(), text("p", "aside", &more)]
}

/// A button that opens the browser's file dialog: for several files, or for one with the ending `only`.
pub fn picker(ui: &Ui, label: &'static str, only: Option<&'static str>) -> Html {
    file_picker(ui, "button picker", label, only, given::open)
}

fn file(ui: &Ui, index: usize, file: &File) -> Html {
    let value = |event: InputEvent| event.target_unchecked_into::<HtmlInputElement>().value();
    let rename = ui.dispatch.reform(move |event| Action::from(FileAction::Rename(index, value(event))));
    let write = ui.dispatch.reform(move |event| Action::from(FileAction::Write(index, value(event))));
    let (number, large) = (index + 1, file.text.len() > limits::TYPED_BYTES);
    let remove = button(format!("Remove file {number}"), Edit::File(FileAction::Remove(index)));
    let head = html! {
        <>
            <input type="text" value={file.name.clone()} oninput={rename} aria-label={format!("Name of file {number}")} spellcheck="false" />
            {text("small", "", &(words::plural(file.text.len(), "byte") + if large { ", too many to edit here" } else { "" }))}
            {remove.class("tool").icon(CLOSE).view(ui)}
        </>
    };
    // A text area knows one kind of line end, and would be rewritten at every render for another.
    let shown = if large { words::clip(&file.text, 2000) } else { file.text.to_string() };
    let shown = shown.replace("\r\n", "\n").replace('\r', "\n");
    // A table's settings are to be in sight below it.
    let most_rows = if ui.state.editor.is_table() { 4 } else { 7 };
    let rows = (shown.matches('\n').count() + 1).clamp(2, most_rows);
    let dispatch = ui.dispatch.clone();
    let onpaste = move |event: Event| _ = paste(&event, index, &dispatch);
    let area = html! {
        <textarea value={shown} rows={rows.to_string()} readonly={large} oninput={write} {onpaste} wrap="off" spellcheck="false"
            autocapitalize="off" placeholder="Type or paste lines here" aria-label={format!("Text of file {number}")} />
    };
    group("div", "file", vec![element("div", "file-head", head), area])
}

/// A long text goes straight to the job, since laying it out in the field would hold up the page.
fn paste(event: &Event, index: usize, dispatch: &Callback<Action>) -> Option<()> {
    let clipboard = event.unchecked_ref::<ClipboardEvent>().clipboard_data()?;
    let (area, pasted) =
        (event.target_unchecked_into::<HtmlTextAreaElement>(), clipboard.get_data("text").ok()?);
    if clipboard.files().is_some_and(|files| files.length() > 0) && pasted.is_empty() {
        given::open(given::listed(clipboard.files()), dispatch);
    } else if pasted.len() > limits::TYPED_BYTES && !area.read_only() {
        let old = JsString::from(area.value());
        let (before, after) = (
            old.slice(0, area.selection_start().ok()??),
            old.slice(area.selection_end().ok()??, old.length()),
        );
        dispatch.emit(Action::from(FileAction::Write(
            index,
            String::from(before) + &pasted + &String::from(after),
        )));
    } else {
        return None;
    }
    event.prevent_default();
    Some(())
}

/// Lets files be dropped anywhere on the page.
pub fn listen_for_drops(
    dispatch: &Callback<Action>,
    dropped: &Callback<Vec<web_sys::File>>,
) -> [EventListener; 3] {
    ["dragover", "dragleave", "drop"].map(|kind| {
        let (dispatch, dropped) = (dispatch.clone(), dropped.clone());
        let options = EventListenerOptions::enable_prevent_default();
        EventListener::new_with_options(&window(), kind, options, move |event| {
            let event: &DragEvent = event.unchecked_ref();
            let Some(load) = event.data_transfer().filter(|load| load.types().includes(&"Files".into(), 0))
            else {
                return;
            };
            event.prevent_default();
            if kind != "dragleave" || event.related_target().is_none() {
                dispatch.emit(Action::from(FileAction::Hovering(kind == "dragover")));
            }
            if kind == "drop" {
                dropped.emit(given::listed(load.files()));
            }
        })
    })
}

pub fn open_dropped(files: Vec<web_sys::File>, dispatch: &Callback<Action>) {
    match Route::parse(&window().location().hash().unwrap_or_default()) {
        Route::Teacher(Some(_)) => lesson_files::add_hand_ins(files, dispatch),
        Route::Teacher(None) | Route::Lessons { .. } => lesson_files::open_lesson(files, dispatch),
        _ => given::open(files, dispatch),
    }
}

pub fn drop_zone(ui: &Ui) -> Option<Html> {
    let words = match ui.state.route() {
        _ if ui.state.takes_files() => "Drop data, Python files, a job file or a SequenceFile",
        _ if ui.state.takes_hand_ins() => "Drop the class's files, or a zip of them",
        Route::Teacher(None) | Route::Lessons { .. } => "Drop a lesson file",
        _ => return None,
    };
    ui.state.editor.is_hovering().then(|| element("div", "drop-zone", text("p", "", words)))
}
