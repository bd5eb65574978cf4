//! The panels that open over the page: the records as a table, the results, and the help.

use web_sys::{HtmlInputElement, HtmlSelectElement};
use yew::prelude::*;

use super::extras::Part;
use super::widgets::{Button, chip, group, scrolling, table, text};
use super::{Ui, catalogue, share};
use crate::app::state::compose::keys;
use crate::app::state::course::CourseAction;
use crate::app::state::library::LibraryAction;
use crate::app::state::player::Move;
use crate::app::state::{Action, Overlay};
use crate::app::worker::protocol::{PAGE_ROWS, Page, PageQuery, RecordRow};
use crate::words::count;

pub fn view(ui: &Ui) -> Html {
    match ui.state.overlays.current() {
        Some(Overlay::Help) => dialog(ui, "Help", help(ui)),
        Some(Overlay::Glossary) => dialog(ui, "Glossary", catalogue::glossary(ui)),
        Some(Overlay::ResetProgress) => {
            let lost = "Every lesson starts again, unsolved. Your code in challenges, your homework and your practice score go. Your jobs stay.";
            confirm(
                ui,
                "Reset your progress?",
                lost,
                "Reset progress",
                Action::Course(CourseAction::ResetProgress),
            )
        }
        _ => ui.extra(Part::Dialog).unwrap_or_default(),
    }
}

pub fn of_extras(ui: &Ui) -> Option<Html> {
    Some(match (ui.state.overlays.current()?, ui.state.overlays.query()) {
        (Overlay::Records, Some(PageQuery::Records { search, page })) => {
            dialog(ui, "Records", records(ui, search, *page))
        }
        (Overlay::Results, Some(PageQuery::Part { reducer, page })) => {
            dialog(ui, "Counters and part files", results(ui, *reducer, *page))
        }
        (Overlay::Share, _) => dialog(ui, "Share", share::view(ui)),
        (Overlay::EmptyBin, _) => {
            let lost = "The deleted jobs and their data are removed from this browser.";
            confirm(ui, "Delete for good?", lost, "Delete for good", Action::Library(LibraryAction::EmptyBin))
        }
        _ => return None,
    })
}

fn confirm(ui: &Ui, question: &'static str, lost: &str, label: &'static str, action: Action) -> Html {
    let answers =
        [Button::new("Cancel", Action::Open(None)), Button::new(label, action).class("button danger")];
    html! {
        <dialog key={question} role="alertdialog" aria-label={question} oncancel={ui.on(Action::Open(None))}>
            <div class="dialog-body">
                <h2>{question}</h2>
                <p>{lost}{" This cannot be undone."}</p>
                {group("div", "ways confirm", answers.map(|answer| answer.view(ui)).into())}
            </div>
        </dialog>
    }
}

pub fn dialog(ui: &Ui, title: &'static str, body: Vec<Html>) -> Html {
    let close = Button::new("Close", Action::Open(None)).view(ui);
    html! {
        <dialog key={title} aria-label={title} oncancel={ui.on(Action::Open(None))}>
            {group("div", "dialog-head", vec![text("h2", "", title), close])}
            {group("div", "dialog-body", body)}
        </dialog>
    }
}

fn pager(ui: &Ui, shown: &Page, page: usize, query: &dyn Fn(usize) -> PageQuery) -> Html {
    let last = (shown.first + PAGE_ROWS).min(shown.total);
    let place = if shown.total == 0 {
        "None".into()
    } else {
        format!("{}–{} of {}", count(shown.first + 1), count(last), count(shown.total))
    };
    let turn = |label, to: usize, disabled| {
        Button::new(label, Action::TurnPage(query(to))).disabled(disabled).view(ui)
    };
    let mut parts = vec![text("span", "", &place)];
    if shown.total > PAGE_ROWS {
        let end = (shown.total - 1) / PAGE_ROWS;
        parts.extend([
            turn("Earlier", page.saturating_sub(1), page == 0),
            turn("Later", page + 1, page >= end),
            turn("Last", end, page >= end),
        ]);
    }
    group("div", "pager", parts)
}

fn records(ui: &Ui, search: &str, page: usize) -> Vec<Html> {
    let typed = |event: InputEvent| {
        Action::TurnPage(PageQuery::Records {
            search: event.target_unchecked_into::<HtmlInputElement>().value(),
            page: 0,
        })
    };
    let field = html! { <label class="field">{"Find a key"}<input type="search" autofocus=true oninput={ui.dispatch.reform(typed)} /></label> };
    // With fewer parts, yew would make the field anew when the rows come, and it would lose the focus.
    let Some(shown) = ui.state.overlays.page() else { return vec![field, html! {}, html! {}] };
    let row = |row: &RecordRow| {
        let name: Vec<&str> = row.cells.iter().map(|cell| &cell.text[..]).collect();
        let pick = Button::new(
            format!("Follow {}", name.join(" ")),
            Action::Player(Move::Pick { record: row.id, second: false }),
        );
        let face = chip(ui, &row.cells, row.fate.map(|fate| fate[0] as u16));
        let fate = row.fate.map_or([const { String::new() }; 3], |[reducer, place, call]| {
            [count(reducer), count(place + 1), count(call + 1)]
        });
        let mut cells = vec![pick.class("bare").content(face).view(ui), count(row.task).into()];
        cells.extend(fate.map(Html::from));
        cells.push(text("code", "", &row.output));
        cells
    };
    let headings = [
        "Record: pick one to follow it",
        "Map task",
        "Reducer",
        "Place after the merge",
        "Reduce call",
        "Output line",
    ];
    let rows = scrolling("Records table", table(&headings, shown.records.iter().map(row).collect()));
    vec![field, rows, pager(ui, shown, page, &|page| PageQuery::Records { search: search.into(), page })]
}

fn results(ui: &Ui, reducer: usize, page: usize) -> Vec<Html> {
    let Some(shown) = ui.state.shown() else { return Vec::new() };
    if let Some(failure) = &shown.summary.failure {
        return vec![
            text("p", "", "The job fails, so it has no counters and no part files."),
            text("pre", "", failure),
        ];
    }
    let counter = |(name, value): &(String, i64)| {
        vec![
            text("code", "", name),
            format!("{}{}", if *value < 0 { "−" } else { "" }, count(value.unsigned_abs())).into(),
        ]
    };
    let counters = table(&["Counter", "Value"], shown.summary.counters.iter().map(counter).collect());
    let chosen = |event: Event| {
        let reducer = event.target_unchecked_into::<HtmlSelectElement>().selected_index().max(0) as usize;
        Action::TurnPage(PageQuery::Part { reducer, page: 0 })
    };
    let names = shown
        .summary
        .part_names
        .iter()
        .enumerate()
        .map(|(index, name)| html! { <option selected={index == reducer}>{name}</option> });
    let mut part = vec![
        html! { <label class="field">{"Part file"}<select onchange={ui.dispatch.reform(chosen)}>{for names}</select></label> },
    ];
    if let Some(lines) = ui.state.overlays.page() {
        part.extend([
            scrolling("Lines", text("pre", "", &lines.text)),
            pager(ui, lines, page, &|page| PageQuery::Part { reducer, page }),
        ]);
    }
    vec![group("div", "columns", vec![group("div", "column", part), counters])]
}

fn help(ui: &Ui) -> Vec<Html> {
    // A lesson or an embedded page may lack what a single key opens.
    let works = |(keys, _): &(&str, &str)| keys.len() > 1 || ui.state.on_key(keys, false, false).is_some();
    let rows = keys::HELP
        .into_iter()
        .filter(works)
        .map(|(keys, does)| vec![keys.split("  ").map(|key| text("kbd", "", key)).collect(), does.into()]);
    let chips = "A chip is one record: a cell for each part of its key, then its value. It takes its reducer's colour, \
        solid where the partitioner reads it. A yellow cell is being read. Pick a chip to follow it; Shift-click a second to compare the two.";
    let simplified = "Results are Hadoop's, byte for byte. Simplified: each map task spills once, no task fails, \
        and tied records keep one repeatable order where Hadoop promises none.";
    vec![
        text("p", "", chips),
        scrolling("Keys", table(&["Key", "What it does"], rows.collect())),
        text("p", "", simplified),
    ]
}
