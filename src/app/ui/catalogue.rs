//! The list of lessons, and the glossary.

use yew::prelude::*;

use super::extras::Part;
use super::prose::prose;
use super::widgets::{Button, element, group, link, scrolling, text};
use super::{Ui, loading};
use crate::app::state::course::CourseAction;
use crate::app::state::route::Route;
use crate::app::state::{Action, Overlay};
use crate::lessons::catalogue::{Entry, GLOSSARY, INDEX};
use crate::lessons::markup;

pub fn lessons(ui: &Ui) -> Html {
    let (course, progress) = (&ui.state.course, ui.state.course.progress());
    let lesson = |(index, entry): (usize, &Entry)| {
        let (class, state) = match progress.of(&entry.source(index)) {
            Some(place) if place.solved => ("tile solved", " · solved"),
            Some(place) if place.card > 0 => ("tile begun", " · begun"),
            _ => ("tile", ""),
        };
        let badge = text("span", "badge", &format!("Lesson {}{state}", index + 1));
        let words = group("div", "", vec![badge, text("b", "", &entry.title), text("span", "", &entry.text)]);
        let picture = entry.picture.clone().map(|src| html! { <img {src} alt="" /> });
        element("li", "", html! { <a {class} href={Route::lesson_link(entry, index)}>{words}{picture}</a> })
    };
    let mut more = vec![
        link("button", "#/practice".into(), "Practice", false),
        link("button", "#/sandbox".into(), "Sandbox", false),
        Button::new("Glossary", Action::Course(CourseAction::Define(String::new()))).view(ui),
        ui.extra(Part::LessonPicker("button picker")).unwrap_or_default(),
        link("button", "#/teacher".into(), "For teachers", false),
    ];
    if !progress.is_empty() {
        more.push(
            Button::new("Reset progress", Action::Open(Some(Overlay::ResetProgress))).class("tool").view(ui),
        );
    }
    let opening = vec![
        text("h2", "", "From word count to Spark"),
        text("p", "", "About five minutes each: predict, watch, then mend a job yourself."),
    ];
    let mut parts = vec![
        group("div", "opening", vec![group("div", "", opening), group("div", "ways", more)]),
        ui.state.problem().iter().map(|problem| loading::problem(ui, problem)).collect(),
        loading::stand_in(ui, INDEX, "the lessons").unwrap_or_default(),
    ];
    // In one element, or yew would make the file picker anew when the list arrives, and lose its file.
    let (mut first, mut list) = (0, Vec::new());
    for part in course.index().chunk_by(|_, entry| entry.part.is_none()) {
        list.extend(part[0].part.iter().map(|heading| text("h3", "", heading)));
        list.push(group("ol", "tiles", (first..).zip(part).map(lesson).collect()));
        first += part.len();
    }
    parts.extend([group("div", "parts", list), ui.extra(Part::DropZone).unwrap_or_default()]);
    let busy = ui.state.fetches.is_pending(INDEX).to_string();
    html! { <main class="catalogue" aria-busy={busy}>{for parts}</main> }
}

/// The term that was asked for, or else all of them.
pub fn glossary(ui: &Ui) -> Vec<Html> {
    if let Some(stand_in) = loading::stand_in(ui, GLOSSARY, "the glossary") {
        return vec![stand_in];
    }
    let course = &ui.state.course;
    let entry = |entry: &Entry| {
        group(
            "div",
            "",
            vec![
                text("dt", "", &entry.title),
                element("dd", "", prose(ui, &markup::from_version_1(&entry.text), &[])),
            ],
        )
    };
    if let Some(asked) =
        course.glossary().iter().find(|entry| entry.title.eq_ignore_ascii_case(course.term()))
    {
        let all = Button::new("All terms", Action::Course(CourseAction::Define(String::new()))).view(ui);
        return vec![element("dl", "glossary asked", entry(asked)), element("div", "ways", all)];
    }
    let all = group("dl", "glossary", course.glossary().iter().map(entry).collect());
    vec![scrolling("All terms", all)]
}
