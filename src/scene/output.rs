//! The output as it builds up, beside the wanted output where that is known.

use super::canvas::{Canvas, printable, shortened};
use super::context::Context;
use super::picture::Camera;
use super::shape::{Font, Form, Id, Ink, Rect, Role};
use super::sizes::{LINE, Sizes};
use crate::story::outcome::{self, Row};
use crate::story::progress::ReducerProgress;
use crate::story::{Beat, Phase};
use crate::words::count;

/// No panel has room for more rows.
const MOST_ROWS: usize = 24;

/// Draws the panel, if this moment has one and there is room. Returns the rest of the stage.
pub fn beside(cx: &Context, canvas: &mut Canvas) -> Rect {
    let (area, sizes) = (cx.area, cx.sizes);
    let opening = cx.step.beat == Beat::Start && cx.outcome.is_some();
    let needed = opening || cx.step.beat == Beat::ReduceRest;
    let useful = cx.step.phase == Phase::Reduce
        || (matches!(cx.step.beat, Beat::Neighbours { .. }) && cx.outcome.is_some());
    let (wide, tall) = (area.w >= 54.0 * sizes.small, area.h >= 32.0 * sizes.small && area.w < area.h * 1.2);
    if cx.view.withheld
        || cx.view.without_output
        || cx.moment.camera == Camera::Shuffle
        || !(needed || (useful && (wide || tall)))
    {
        return area;
    }
    let (rows, total) = rows(cx);
    let needs = |size| width(&rows, size, cx.outcome.is_some()) + 2.0 * sizes.pad;
    // The records give way, if that lets the lines be read to their ends.
    let uncut = Some(needs(sizes.small) + 1.0).filter(|&uncut| uncut <= area.w * 0.6);
    let is_better_below = needed && uncut.is_none() && area.h >= 0.8 * area.w;
    let (main, panel) = if tall || is_better_below || area.w < 30.0 * sizes.small {
        let natural = (rows.len() + 1) as f32 * sizes.title * 1.5 + 2.5 * sizes.pad;
        area.cut_top(
            area.h - natural.min(area.h * if needed { 0.52 } else { 0.36 }) - sizes.pad,
            sizes.pad * 0.75,
        )
    } else {
        let natural = needs(if needed { sizes.record } else { sizes.title });
        let most = if needed { uncut.unwrap_or(0.0).max(area.w * 0.48) } else { area.w * 0.3 };
        area.cut_left(area.w - natural.max(14.0 * sizes.small).min(most) - sizes.pad * 0.75, sizes.pad * 0.75)
    };
    draw(cx, canvas, panel, &rows, total);
    main
}

/// The part file and line that the step is about.
fn current(cx: &Context) -> Option<(usize, usize)> {
    match cx.step.beat {
        Beat::ReadValue { reducer, .. } | Beat::Write { reducer, .. } => Some(reducer),
        _ => None,
    }
    .filter(|_| cx.moment.acting && cx.step.beat.writes(cx.run))
    .and_then(|reducer| Some((reducer, cx.progress.reducers[reducer].lines.checked_sub(1)?)))
}

/// The rows that may be drawn, and how many there are in all.
fn rows(cx: &Context) -> (Vec<Row>, usize) {
    if let Some(rows) = cx.outcome {
        let finished = cx.progress.has_finished(Phase::Reduce);
        let shown = |row: &&Row| finished || row.wanted.is_some() || is_written(cx, row);
        let rows: Vec<Row> = rows.iter().filter(shown).cloned().collect();
        let total = rows.len();
        return (rows, total);
    }
    let written = |(reducer, progress): (usize, &ReducerProgress)| {
        let skipped = if cx.progress.has_finished(Phase::Reduce) {
            0
        } else {
            progress.lines.saturating_sub(MOST_ROWS)
        };
        outcome::lines(cx.run, reducer, skipped..progress.lines)
    };
    let lines = cx.progress.reducers.iter().enumerate().flat_map(written).take(MOST_ROWS);
    let total = cx.progress.reducers.iter().map(|progress| progress.lines).sum();
    (lines.map(|line| Row { line: Some(line), wanted: None }).collect(), total)
}

fn is_written(cx: &Context, row: &Row) -> bool {
    let written = |reducer: usize| match cx.step.beat {
        // A call has run by the time that the grouping comparator ends it.
        Beat::Neighbours { reducer: grouping, .. } if grouping == reducer => {
            let task = &cx.run.reduce_tasks[reducer];
            cx.run.lines_before(reducer, task.group_at(cx.progress.reducers[reducer].grouped.max(1) - 1))
        }
        _ => cx.progress.reducers[reducer].lines,
    };
    row.line.as_ref().is_some_and(|line| line.number < written(line.reducer))
}

/// Each line, written or wanted.
fn texts(rows: &[Row]) -> impl Iterator<Item = String> {
    let texts = rows.iter().flat_map(|row| row.line.iter().map(|line| &line.text).chain(&row.wanted));
    texts.map(|text| printable(text.as_bytes()))
}

/// The width of the widest line, in text sizes.
fn widest(rows: &[Row]) -> f32 {
    texts(rows).map(|text| Font::mono(1.0).width(&text)).fold(4.0, f32::max)
}

/// The width that the rows need: a reducer's number, the line and, if `compared`, a mark and the wanted line.
pub fn width(rows: &[Row], size: f32, compared: bool) -> f32 {
    size * (2.0 + if compared { 2.0 * widest(rows) + 2.2 } else { widest(rows) })
}

/// A tick or a cross in the middle of `rect`.
pub fn mark(canvas: &mut Canvas, index: usize, rect: Rect, right: bool) {
    let side = rect.w.min(rect.h) * 0.62;
    let (form, ink) = if right { (Form::Tick, Ink::Good) } else { (Form::Cross, Ink::Alert) };
    canvas.add(
        Id::new(Role::Verdict, usize::from(right), index),
        Rect::around(rect.centre(), side, side),
        form,
        ink,
    );
}

/// Draws the panel in `card`, with `rows` of the `total` that there are.
pub fn draw(cx: &Context, canvas: &mut Canvas, card: Rect, rows: &[Row], total: usize) {
    let (sizes, compared) = (cx.sizes, cx.outcome.is_some());
    let (header, body) =
        canvas.card(Id::new(Role::Panel, 2, 0), card).cut_top(sizes.title * LINE, sizes.pad / 3.0);
    let fits = |size: &f32| width(rows, *size, compared) <= body.w && total as f32 * size * 1.4 <= body.h;
    let size = Sizes::steps(sizes.largest - 4.0, sizes.small).find(fits).unwrap_or(sizes.small);
    let pitch = (body.h / total.max(1) as f32).clamp(size * LINE, size * 1.75);
    let natural = (widest(rows) + 1.5).max(5.0) * size;
    let columns = |row: Rect| {
        let (tag, rest) = row.cut_left(size * 1.6, size * 0.4);
        let (line, rest) =
            rest.cut_left(if compared { ((rest.w - 2.2 * size) / 2.0).min(natural) } else { rest.w }, 0.0);
        let (mark, wanted) = rest.cut_left(size * 1.8, size * 0.4);
        [tag, line, mark, wanted]
    };
    let wanted_column = columns(header)[3];
    let title = Font::sans(sizes.title).bold();
    canvas.text(
        Id::new(Role::Heading, 2, 0),
        Rect { w: header.w - wanted_column.w, ..header },
        "Output",
        title,
        Ink::Text,
    );
    if compared {
        canvas.text(Id::new(Role::Heading, 2, 1), wanted_column, "Wanted", title, Ink::Muted);
    }

    let room = (body.h / pitch + 0.01) as usize;
    let shown = if total <= room { total } else { room.saturating_sub(1).min(rows.len()) };
    let is_current =
        |row: &Row| row.line.as_ref().is_some_and(|line| current(cx) == Some((line.reducer, line.number)));
    let finished = cx.progress.has_finished(Phase::Reduce);
    let wrong = || rows.iter().position(|row| compared && finished && !row.is_right());
    let first =
        rows.iter().position(is_current).or_else(wrong).map_or(0, |at| (at + 1).saturating_sub(shown));
    let place = |at: usize| Rect { y: body.y + at as f32 * pitch, h: pitch, ..body };
    let texts = Vec::from_iter(texts(rows));
    let within =
        |rect: Rect, text: &str| shortened(&printable(text.as_bytes()), &texts, Font::mono(size), rect.w);
    for (at, row) in rows.iter().enumerate().skip(first).take(shown) {
        let [tag, own, verdict, wanted] = columns(place(at - first));
        let font = Font::mono(size);
        match row.line.as_ref().filter(|_| is_written(cx, row)) {
            Some(line) => {
                let (ink, number) = (Ink::of(line.reducer), line.reducer.to_string());
                let id = Id::new(Role::OutputLine, line.reducer, line.number);
                canvas.text(id, own, &within(own, &line.text), font.bold(), Ink::Text);
                let tag = Rect::around(tag.centre(), tag.w, sizes.small * 1.3);
                let fits = |text: &String| Font::mono(sizes.small).width(text) <= tag.w;
                let text = [format!("r{number}"), number].into_iter().find(fits).unwrap_or_default();
                canvas.add(Id::new(Role::Flag, 2, at), tag, Form::Flag { text, size: sizes.small }, ink);
                if is_current(row) {
                    canvas.add(Id::new(Role::Highlight, 2, 0), own.inset(-3.0, 1.0), Form::Tint, Ink::Lit);
                }
            }
            None => {
                let gap =
                    Rect { w: own.w.min(widest(rows) * size), ..own.inset(0.0, (pitch - size * 1.1) / 2.0) };
                canvas.add(
                    Id::new(Role::Frame, 2 << 20, at),
                    gap,
                    Form::Outline { weight: 1.2, dashed: true },
                    Ink::Muted,
                );
            }
        }
        if compared && (finished || is_written(cx, row)) {
            mark(canvas, at, verdict, row.is_right());
        }
        if compared && row.wanted.is_none() {
            let (id, font) = (Id::new(Role::WantedLine, 1, at), Font::sans(size.min(sizes.title)));
            canvas.text_if_room(id, wanted, &["one too many", "extra"], font, Ink::Alert);
        }
        if let Some(text) = &row.wanted {
            canvas.text(Id::new(Role::WantedLine, 0, at), wanted, &within(wanted, text), font, Ink::Muted);
        }
    }
    if shown < total && room > 0 {
        let more = format!("… {} more", count(total - shown));
        canvas.text(Id::new(Role::Remainder, 0, 0), place(shown), &more, sizes.note(), Ink::Muted);
    }
}
