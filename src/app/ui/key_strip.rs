//! The strip above the stage: one key with its fields named, a card for each of the three settings
//! that read it, the other settings, and the overview.

use yew::prelude::*;

use super::widgets::{Button, backdrop, element, group, link, text};
use super::{Ui, overview, pills};
use crate::app::state::route::Route;
use crate::app::state::settings::{self, Pill};
use crate::app::state::{Action, Overlay};
use crate::control::Control;
use crate::lessons::catalogue;
use crate::story::chip::{Cell, Look};
use crate::story::key_strip::{KeyStrip, Setting};

pub fn view(ui: &Ui) -> Html {
    let (Some(job), Some(frame)) = (ui.state.settings_job(), ui.state.frame()) else {
        return group("div", "strip", Vec::new());
    };
    if ui.state.position().0 == 0 && *ui.state.route() == Route::Lesson(catalogue::numbered(1)) {
        return group("div", "strip", vec![welcome()]);
    }
    let open =
        if let Some(Overlay::Settings(open)) = ui.state.overlays.current() { Some(open) } else { None };
    let (mut cards, mut others, mut in_others) = (Vec::new(), Vec::new(), open == Some(None));
    for &(index, ref pill) in &offered(ui) {
        let expanded = open == Some(Some(index));
        let (list, (class, face)) = match card(&frame.strip, pill) {
            Some(card) => (&mut cards, card),
            None => {
                in_others |= expanded;
                (&mut others, ("pill", html! { <>{pill.label}{" "}{text("b", "", &pill.value)}</> }))
            }
        };
        let action = Action::Open((!expanded).then_some(Overlay::Settings(Some(index))));
        let button = Button::new("", action).class(class).expanded(expanded).content(face).view(ui);
        list.push(group(
            "div",
            "setting",
            [button].into_iter().chain(expanded.then(|| pills::menu(ui, &job, pill))).collect(),
        ));
    }
    let class = if cards.len() + others.len() > 4 { "settings crowded" } else { "settings" };
    let settings = vec![
        key(&frame.strip),
        group("div", "cards", cards),
        group("div", if in_others { "pills open" } else { "pills" }, others),
    ];
    let parts = vec![group("div", class, settings), overview::view(ui)];
    html! { <>{open.map(|_| backdrop(ui))}{group("div", if open.is_some() { "strip open" } else { "strip" }, parts)}</> }
}

/// Each with its place among all of the job's.
fn offered(ui: &Ui) -> Vec<(usize, Pill)> {
    let (Some(job), Some(shown), Some(frame)) = (ui.state.settings_job(), ui.state.shown(), ui.state.frame())
    else {
        return Vec::new();
    };
    let all = settings::pills(&job, shown.summary.map_tasks, frame.key_span);
    all.into_iter().enumerate().filter(|(_, pill)| ui.state.offers(pill.control)).collect()
}

/// Whether there are settings besides the three cards. A phone has those behind a button.
pub fn has_pills(ui: &Ui) -> bool {
    let is_card = |control| matches!(control, Control::Partition | Control::Sort | Control::Group);
    offered(ui).iter().any(|(_, pill)| !is_card(pill.control))
}

/// A first visit has no key to show yet, and has to learn what else there is.
fn welcome() -> Html {
    let words = vec![
        text("b", "", "Watch MapReduce at work"),
        text("span", "", "A real engine, one record at a time. Press Next to begin."),
    ];
    let ways = [("#/lessons", "All lessons"), ("#/sandbox", "Try your own data")];
    let ways = ways.map(|(to, name)| link("button", to.into(), name, false));
    group("div", "settings welcome", vec![group("p", "", words), group("div", "ways", ways.into())])
}

fn key(strip: &KeyStrip) -> Html {
    let field = |(cell, name): &(Cell, String)| {
        let class = if cell.look == Look::Value { "field value" } else { "field" };
        group("span", class, vec![text("code", "", &cell.text), text("small", "", name)])
    };
    let has_value = strip.cells.iter().any(|cell| cell.0.look == Look::Value);
    let title = text("b", "", if has_value { "Key and value" } else { "Key" });
    group("div", "key-fields", vec![title, group("span", "fields", strip.cells.iter().map(field).collect())])
}

/// The class and the face of the card for `pill`, if it is one of the three settings.
fn card(strip: &KeyStrip, pill: &Pill) -> Option<(&'static str, Html)> {
    let (question, Setting { reads, at_work }) = match pill.control {
        Control::Partition => ("Which reducer?", &strip.partition),
        Control::Sort => ("In what order?", &strip.sort),
        Control::Group => ("Which call?", &strip.group),
        _ => return None,
    };
    let read = |read: &Option<String>| match read {
        Some(name) => text("span", "read", name),
        None => text("span", "unread", "not read"),
    };
    let face = html! {
        <>
            {text("span", "unseen", &format!("{} {}. ", pill.label, pill.value))}
            {text("b", "", question)}
            {element("span", "reads", reads.iter().map(read).collect::<Html>())}
        </>
    };
    Some((if *at_work { "pill card at-work" } else { "pill card" }, face))
}
