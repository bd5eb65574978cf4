//! The bar at the top: where you are, and the tools that are not about one step.

use yew::prelude::*;

use super::widgets::{Button, backdrop, group, link, text};
use super::{Ui, key_strip};
use crate::app::state::code::CodeAction;
use crate::app::state::player::Move;
use crate::app::state::route::{self, Route};
use crate::app::state::share::ShareAction;
use crate::app::state::{Action, Overlay};
use crate::control::Control;
use crate::story::EVERY_STEP_RECORDS;

pub fn view(ui: &Ui) -> Html {
    let state = ui.state;
    let listing = !state.route().has_stage();
    let title = match (state.lesson(), state.course.lesson_index()) {
        (Some(lesson), Some(index)) => format!("{} · {}", index + 1, lesson.title()),
        (Some(lesson), None) => lesson.title().into(),
        _ => state
            .library
            .open_name()
            .map(String::from)
            .or_else(|| state.shown()?.job.title.clone())
            .unwrap_or("The MapReduce shuffle".into()),
    };
    let tool =
        |label, action, class| Button::new(label, action).class(class).disabled(state.shown().is_none());
    let toggle = |overlay, open: bool| Action::Open((!open).then_some(overlay));
    let (settings, more) = (
        matches!(state.overlays.current(), Some(Overlay::Settings(_))),
        state.overlays.current() == Some(Overlay::More),
    );
    // An embedded page has no menu for it to move into.
    let records = if state.is_embedded() { "tool" } else { "tool roomy-only" };
    let opens_code = state.editor.has_code() && !state.editor.has_room();
    let tools = [
        (
            Control::Settings,
            tool("Settings", toggle(Overlay::Settings(None), settings), "tool narrow-only")
                .expanded(settings)
                .disabled(
                    state.shown().is_none()
                        || state.editing().is_some()
                        || (state.lesson().is_some() && !key_strip::has_pills(ui)),
                ),
        ),
        (
            Control::Edit,
            Button::new(if opens_code { "Code" } else { "Edit" }, Action::Edit(state.editor.toggle()))
                .class(if state.lesson().is_some() && !opens_code { "tool absent" } else { "tool" })
                .pressed(state.editing().is_some())
                .disabled(state.job().is_none()),
        ),
        (
            Control::Code,
            tool("Hadoop code", Action::Code(CodeAction::Show(!state.code.is_open())), "tool wide-only")
                .pressed(state.code.is_open()),
        ),
        (Control::Records, tool("Records", Action::Open(Some(Overlay::Records)), records)),
        (
            Control::Pin,
            tool("Pin", Action::Pin(state.engine.pinned().is_none()), "tool roomy-only")
                .pressed(state.engine.pinned().is_some()),
        ),
        (Control::Share, tool("Share", Action::Share(ShareAction::Open), "tool wide-only")),
        (Control::Present, tool("Present", Action::Present(true), "tool wide-only")),
        (Control::More, tool("More", toggle(Overlay::More, more), "tool").expanded(more)),
    ];
    let mut tools = offered(ui, tools.into());
    tools.extend(more.then(|| menu(ui)));
    // A narrow screen has these in the menu, which a list does not have.
    let place = if listing { "tool" } else { "tool wide-only" };
    let ways = vec![
        link("tool", "#/lessons".into(), "Lessons", matches!(state.route(), Route::Lessons { .. })),
        link(place, "#/sandbox".into(), "Sandbox", matches!(state.route(), Route::Sandbox | Route::Job(_))),
        link(place, "#/jobs".into(), "My jobs", *state.route() == Route::Jobs),
    ];
    let (brand, ways) = match state.route() {
        Route::Link { query, embedded: true } => {
            let href = format!("#/link?{query}");
            let whole = html! { <a class="brand" {href} target="_blank" title="Open in a tab of its own">{"shufflescope ↗"}</a> };
            (whole, html! {})
        }
        _ => (link("brand", "#/".into(), "shufflescope", false), group("nav", "", ways)),
    };
    group(
        "header",
        "",
        vec![
            brand,
            ways,
            text("h1", if listing { "list-title" } else { "" }, &title),
            group("div", "tools", if listing { Vec::new() } else { tools }),
        ],
    )
}

/// The buttons whose control is not hidden.
fn offered(ui: &Ui, buttons: Vec<(Control, Button)>) -> Vec<Html> {
    buttons
        .into_iter()
        .filter(|&(control, _)| ui.state.offers(control))
        .map(|(_, button)| button.view(ui))
        .collect()
}

fn menu(ui: &Ui) -> Html {
    let state = ui.state;
    let item = |label, action| Button::new(label, action).class("item");
    let small = state.shown().is_some_and(|shown| shown.summary.records <= EVERY_STEP_RECORDS);
    let every_step = state.player.every_step() && small;
    let items = vec![
        (Control::Records, item("Records", Action::Open(Some(Overlay::Records))).class("item tight-only")),
        (Control::Share, item("Share", Action::Share(ShareAction::Open)).class("item narrow-only")),
        (Control::Code, item("Hadoop code", Action::Code(CodeAction::Show(true))).class("item narrow-only")),
        (
            Control::Edit,
            item("Edit as Python", Action::Code(CodeAction::EditAsPython)).disabled(state.editor.has_code()),
        ),
        (Control::More, item("Counters and part files", Action::Open(Some(Overlay::Results)))),
        (
            Control::EveryStep,
            item("Show every step", Action::Player(Move::EveryStep(!every_step)))
                .pressed(every_step)
                .disabled(!small),
        ),
        (
            Control::Pin,
            item("Pin this run", Action::Pin(state.engine.pinned().is_none()))
                .pressed(state.engine.pinned().is_some())
                .class("item tight-only"),
        ),
        (Control::Settings, item("Shuffle the ties", Action::ShuffleTies)),
        (Control::Settings, item("Undo", Action::Undo).disabled(!state.can_undo())),
        (Control::Settings, item("Redo", Action::Redo).disabled(!state.can_redo())),
        (Control::More, item("Save the picture as SVG", Action::SavePicture)),
        (Control::More, item("Help and keys", Action::Open(Some(Overlay::Help)))),
    ];
    let mut items = offered(ui, items);
    let worksheet = state.route().lesson_source().map(|src| route::worksheet_link(src, false));
    items.extend(worksheet.map(|address| link("item", address, "Print as a worksheet", false)));
    items.push(link("item narrow-only", "#/sandbox".into(), "Sandbox", false));
    items.push(link("item narrow-only", "#/jobs".into(), "My jobs", false));
    html! { <>{backdrop(ui)}{group("div", "menu", items)}</> }
}
