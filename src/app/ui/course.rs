//! A lesson in the lens: the teacher's words, or the state of a challenge.

use yew::prelude::*;

use super::lens_parts::{Details, Parts, offer, plain, working};
use super::prose::prose;
use super::widgets::{Button, element, group, link, scrolling, table, text};
use super::{Ui, hand_in, key_strip, loading, question, teacher};
use crate::app::state::course::CourseAction;
use crate::app::state::open_lesson::OpenLesson;
use crate::app::state::player::Move;
use crate::app::state::route::Route;
use crate::app::state::{Action, Overlay};
use crate::lessons::cue::CardText;
use crate::lessons::{Challenge, Kind};
use crate::story::lens::Lens;
use crate::words;

/// The steps of their own run that a learner can look at during a challenge.
const LOOKS: [(&str, &str); 7] = [
    ("sampled", "Sample"),
    ("loads", "Split points"),
    ("partitioned", "Partition"),
    ("combined", "Combine"),
    ("merged", "Merge"),
    ("reduced", "Reduce"),
    ("result", "Result"),
];

fn button(label: impl Into<AttrValue>, action: CourseAction) -> Button {
    Button::new(label, Action::Course(action))
}

pub fn lens(ui: &Ui, lesson: &OpenLesson, card: &CardText, lens: &Lens) -> Parts {
    let mut parts = Parts { class: "lens lesson", ..plain(ui, lens) };
    let narrated = parts.caption.clone();
    if !card.say.is_empty() {
        parts.caption = prose(ui, &card.say, &card.figures);
    }
    let own = lesson.card();
    let illustrated = matches!(own.kind, Kind::Illustrate(_));
    if let Some(details) = &mut parts.details {
        details.forced |= own.aside.is_empty() && (illustrated || own.as_bytes);
        if illustrated {
            details.content =
                html! { <>{working(ui, &lens.working)}{element("p", "note", narrated.clone())}</> };
        }
    }
    if !own.aside.is_empty() {
        let shown = (illustrated || own.as_bytes).then(|| working(ui, &lens.working));
        let content = html! { <>{element("div", "aside", prose(ui, &own.aside, &card.figures))}{shown}</> };
        parts.details = Some(Details { name: "Aside", content, forced: false });
    }
    match &own.kind {
        _ if card.has_question() && card.withheld => question::ask(ui, lesson, card, &mut parts),
        _ if card.has_question() => question::answered(lesson, card, &mut parts),
        Kind::Challenge(challenge) => self::challenge(ui, lesson, challenge, card, narrated, &mut parts),
        Kind::Recap(_) if !ui.state.is_at_end() => {
            let label =
                if lesson.lesson().challenge().is_some() { "On to the challenge" } else { "On to hand in" };
            (parts.body, parts.details) = (element("div", "ways", forward(label).view(ui)), None);
        }
        Kind::Recap(_) | Kind::HandIn => parts.details = None,
        Kind::Illustrate(_) => parts.class = "lens lesson illustration",
        Kind::Try(_) => parts.actions.extend(lens.offer.map(offer).or_else(|| change(ui))),
        _ if lesson.position() == 0 => parts.details = None,
        _ => {}
    }
    parts.actions.extend(super::findings::way_in(ui));
    if lesson.is_finished() && lesson.challenge().is_none() && !lesson.is_homework() {
        parts.body = group("div", "outcome", vec![text("span", "verdict right", "Finished"), onward(ui)]);
    }
    parts
}

fn forward(label: &'static str) -> Button {
    Button::new(label, Action::Player(Move::Forward)).class("button primary")
}

/// What the check has found in a lesson of a teacher's own.
pub fn mistakes(ui: &Ui) -> Option<Html> {
    let review = ui.state.review().filter(|review| review.opens() && !review.mistakes().is_empty())?;
    let found = words::plural(review.mistakes().len(), "mistake");
    let summary = text(
        "summary",
        "",
        &format!("The author has left {found} in this lesson. You can still go through it."),
    );
    Some(group("details", "lesson-mistakes", vec![summary, teacher::mistakes(review)]))
}

/// On a phone, all but the three cards are out of sight.
fn change(ui: &Ui) -> Option<Button> {
    key_strip::has_pills(ui).then(|| {
        Button::new("Change the job", Action::Open(Some(Overlay::Settings(None)))).class("button narrow-only")
    })
}

fn challenge(
    ui: &Ui,
    lesson: &OpenLesson,
    challenge: &Challenge,
    card: &CardText,
    narrated: Html,
    parts: &mut Parts,
) {
    let (state, marks) = (ui.state, ui.state.engine.marks());
    let looked_at = lesson.look().unwrap_or(&lesson.card().at);
    let look = |(name, label): (&str, &'static str)| {
        let mark = marks.iter().find(|mark| mark.name == name)?;
        Some(
            button(label, CourseAction::Look(Some(mark.clone())))
                .class("option")
                .pressed(looked_at.name == name)
                .view(ui),
        )
    };
    let mut looks = vec![text("span", "word wide-only", "Look at")];
    looks.push(button("Goal", CourseAction::Look(None)).class("option narrow-only").view(ui));
    looks.extend(LOOKS.into_iter().filter_map(look));
    let hint = lesson
        .hints()
        .checked_sub(1)
        .and_then(|asked| challenge.hints.get(asked % challenge.hints.len().max(1)));
    let outcome = match lesson.verdict().map(|verdict| verdict.fault.as_deref()) {
        Some(None) if lesson.is_homework() => {
            let caution = " Your teacher may run it on other data, too. ";
            vec![
                text("span", "verdict right", "Right on this data"),
                caution.into(),
                forward("On to hand in").view(ui),
            ]
        }
        Some(None) => {
            let unseen = if challenge.goal.unseen.is_empty() {
                ""
            } else {
                " It also holds on data that you have not seen."
            };
            let solved = text("span", "verdict right", "Solved");
            if !challenge.then.is_empty() {
                parts.caption = prose(ui, &challenge.then, &card.figures);
            }
            vec![solved, unseen.into(), " ".into(), onward(ui)]
        }
        fault => {
            let label = if hint.is_some() { "Another hint" } else { "Hint" };
            parts.actions.extend((!challenge.hints.is_empty()).then(|| button(label, CourseAction::Hint)));
            let hint = hint.map(|hint| {
                group("div", "hint", vec![text("b", "", "Hint: "), prose(ui, hint, &card.figures)])
            });
            fault.flatten().map(Html::from).into_iter().chain(hint).collect()
        }
    };
    parts.actions.extend(change(ui));
    parts.actions.extend(
        (state.job() != Some(&lesson.card().job)).then(|| button("Start again", CourseAction::Restore)),
    );
    let outcome = html! { <div class="outcome" role="status">{for outcome}</div> };
    parts.body = [outcome, group("div", "looks", looks)].into_iter().collect();
    parts.class = "lens lesson challenge";
    // What is said of a picked record must not take the place of the task.
    let picked = !state.player.picked().is_empty();
    parts.details =
        picked.then(|| Details { name: "", content: element("p", "aside", narrated), forced: true });
    parts.actions.extend(picked.then(|| Button::new("Let go", Action::Player(Move::Unpick))));
}

/// The way to the lesson after this one.
fn onward(ui: &Ui) -> Html {
    let index = ui.state.course.index();
    match ui.state.course.lesson_index().and_then(|at| Some((at + 1, index.get(at + 1)?))) {
        Some((at, entry)) => link(
            "button primary",
            Route::lesson_link(entry, at),
            &format!("Lesson {}: {}", at + 1, entry.title),
            false,
        ),
        None => [
            link("button primary", "#/practice".into(), "Practice", false),
            link("button", "#/sandbox".into(), "Try your own job", false),
            link("button", "#/lessons".into(), "All lessons", false),
        ]
        .into_iter()
        .collect(),
    }
}

pub fn recap(ideas: &[Vec<String>]) -> Html {
    let cell = |(column, words): (usize, &String)| text(if column == 0 { "span" } else { "code" }, "", words);
    table(
        &["The idea", "In Hadoop"],
        ideas.iter().map(|idea| idea.iter().enumerate().map(cell).collect()).collect(),
    )
}

/// What a card puts beside the stage: the recap, or the goal's output with the learner's.
pub fn board(ui: &Ui) -> Option<Html> {
    let lesson = ui.state.lesson()?;
    let (class, board) = match (&lesson.card().kind, lesson.verdict()) {
        (Kind::Recap(ideas), _) => ("board recap", recap(ideas)),
        (Kind::HandIn, _) => return Some(hand_in::board(ui, lesson)),
        (Kind::Challenge(_), verdict) => {
            let rows = verdict.iter().flat_map(|verdict| {
                verdict
                    .conditions
                    .iter()
                    .map(|row| ("b", row))
                    .chain(verdict.lines.iter().map(|row| ("code", row)))
            });
            let rows = rows.map(|(tag, row)| {
                let (class, mark) = if row.met { ("met", "✓") } else { ("unmet", "✗") };
                vec![text(tag, "", &row.goal), text(tag, class, &row.yours), text("span", class, mark)]
            });
            let at_work = lesson.look().is_some();
            let class = if at_work { "board goal looking" } else { "board goal" };
            match ui.state.awaits_extras() {
                true => (class, loading::waiting("working in-place", "the goal")),
                false => (class, table(&["Goal", "Yours", "Same"], rows.collect())),
            }
        }
        _ => return None,
    };
    let trial = lesson.verdict().into_iter().filter_map(|verdict| verdict.trial.as_ref());
    let trial = trial.map(|trial| text("p", "trial", &format!("Shown here: your job {trial}.")));
    Some(group("div", class, trial.chain([scrolling("Board", board)]).collect()))
}
