//! A job with code: the pane that holds its editor, which is JavaScript and is loaded when it is first
//! shown, and the row of its jobs.

use std::rc::Rc;

use js_sys::{Array, Function};
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;
use web_sys::{Element, HtmlInputElement};
use yew::prelude::*;

use super::Ui;
use super::widgets::{Button, group, text};
use crate::app::browser::given;
use crate::app::state::Action;
use crate::app::state::code::CodeAction;
use crate::app::state::editor::files::FileAction;
use crate::app::state::editor::{Edit, Tab};
use crate::app::state::program::ProgramAction;
use crate::lessons::Kind;

/// A longer file is shown up to here, and cannot be edited.
const EDITED_BYTES: usize = 200_000;

type Act = Closure<dyn Fn(String, Option<usize>, Option<String>)>;

#[wasm_bindgen(raw_module = "./code-jobs.js")]
extern "C" {
    #[wasm_bindgen(js_name = openPane)]
    fn open_pane(root: &Element, act: &Act) -> Function;
}

/// The model is `PaneModel` in `www/python/editor/types.d.ts`.
pub fn view(ui: &Ui) -> Html {
    let (state, editor) = (ui.state, &ui.state.editor);
    let files = editor.files();
    let names: Value = files
        .iter()
        .map(|file| json!({"name": &file.name[..], "isCut": file.text.len() > EDITED_BYTES}))
        .collect();
    let fault = editor.fault().map(|fault| json!({"message": fault.to_string(), "place": &fault.place[..]}));
    let finding =
        state.findings.inspected().map(|(_, notice)| format!("{} {}", notice.title, notice.message));
    let open =
        state.lesson().and_then(|lesson| Some(json!([lesson.card().open.as_ref()?, lesson.position()])));
    let model = json!({
        "files": names, "commands": editor.commands(), "fault": fault, "finding": finding,
        "canUndo": state.can_undo(), "isOwn": state.takes_files(),
        "isEdited": state.program.holds(state.job()), "open": open,
        "isLocked": state.lesson().is_some_and(|lesson| lesson.is_locked()),
    });
    let texts: Vec<Rc<String>> = files.iter().map(|file| file.text.clone()).collect();
    let focus = state.frame().map_or(String::new(), |frame| frame.processes.clone());
    let dispatch = ui.dispatch.clone();
    let chosen = move |event: Event| {
        let picker: HtmlInputElement = event.target_unchecked_into();
        given::open(given::listed(picker.files()), &dispatch);
        picker.set_value("");
    };
    html! {
        <section class="program" aria-label="Code">
            <input type="file" multiple=true hidden=true onchange={chosen} />
            <Pane model={model.to_string()} {texts} {focus} dispatch={ui.dispatch.clone()} />
        </section>
    }
}

/// Where the pane has no room: the script that the lesson last opened, from below its imports.
pub fn excerpt(ui: &Ui) -> Option<Html> {
    let lesson = ui.state.lesson()?;
    let is_step = matches!(lesson.card().kind, Kind::Tell | Kind::Try(_) | Kind::Predict { .. });
    let opened = lesson.cards()[..=lesson.position()].iter().rev().find_map(|card| card.open.as_ref());
    let name = opened.filter(|name| is_step && name.ends_with(".py"))?;
    let source = &ui.state.job()?.input.files.iter().find(|file| file.name == *name)?.text;
    let body = source.split_once("\n\n").map_or(&source[..], |(_, body)| body);
    let face = html! { <>{text("b", "", name)}{text("code", "", body.trim_end())}</> };
    Some(Button::new("", Action::Edit(ui.state.editor.toggle())).class("excerpt").content(face).view(ui))
}

/// A button for each of several jobs in a row.
pub fn chain(ui: &Ui) -> Option<Html> {
    let (current, jobs) = (ui.state.command()?.step, ui.state.engine.chain().len());
    let names = ui.state.engine.chain().iter().filter_map(|summary| summary.command.as_ref());
    let button = |(step, command): (usize, &crate::app::worker::protocol::Command)| {
        let choose = Button::new(command.name.clone(), Action::Program(ProgramAction::Choose(step)));
        choose.class("button").pressed(step == current).view(ui)
    };
    (jobs > 1).then(|| group("div", "chain", names.enumerate().map(button).collect()))
}

/// The names are those of `Act` in `www/python/editor/types.d.ts`.
fn action(name: &str, index: usize, text: String) -> Option<Action> {
    Some(match name {
        "write" => FileAction::Write(index, text).into(),
        "rename" => FileAction::Rename(index, text).into(),
        "remove" => FileAction::Remove(index).into(),
        "commands" => Action::Edit(Edit::Type(text.clone(), ("commands".into(), text.into()))),
        "add" => Action::Program(ProgramAction::AddFile(text)),
        "run" => Action::Program(ProgramAction::Run),
        "read" => Action::Program(ProgramAction::Read(index)),
        "page" => Action::Program(ProgramAction::TurnPage(index)),
        "close" => Action::Edit(Edit::Show(None)),
        "settings" => Action::Edit(Edit::Show(Some(Tab::Job))),
        "export" => Action::Code(CodeAction::Show(true)),
        "undo" => Action::Undo,
        _ => return None,
    })
}

#[derive(PartialEq, Properties)]
struct Props {
    model: String,
    texts: Vec<Rc<String>>,
    focus: String,
    dispatch: Callback<Action>,
}

struct Pane {
    root: NodeRef,
    /// Shows a model, and the callback that it must not outlive.
    open: Option<(Function, Act)>,
}

impl Component for Pane {
    type Message = ();
    type Properties = Props;

    fn create(_: &Context<Self>) -> Self {
        Self { root: NodeRef::default(), open: None }
    }

    fn view(&self, _: &Context<Self>) -> Html {
        html! { <div class="pane" ref={self.root.clone()} /> }
    }

    fn rendered(&mut self, context: &Context<Self>, _: bool) {
        let (props, Some(root)) = (context.props(), self.root.cast::<Element>()) else { return };
        let (show, _) = self.open.get_or_insert_with(|| {
            let dispatch = props.dispatch.clone();
            let act = Act::new(move |name: String, index: Option<usize>, text: Option<String>| {
                action(&name, index.unwrap_or(0), text.unwrap_or_default())
                    .into_iter()
                    .for_each(|it| dispatch.emit(it));
            });
            (open_pane(&root, &act), act)
        });
        let start = |text: &Rc<String>| JsValue::from(&text[..text.floor_char_boundary(EDITED_BYTES)]);
        let texts: Array = props.texts.iter().map(start).collect();
        _ = show.call3(&JsValue::NULL, &(&props.model).into(), &texts, &(&props.focus).into());
    }

    fn destroy(&mut self, _: &Context<Self>) {
        _ = self.open.as_ref().map(|(show, _)| show.call0(&JsValue::NULL));
    }
}
