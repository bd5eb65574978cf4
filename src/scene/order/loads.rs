//! Records per reducer under the split points, beside equal ranges and hashing, on one scale; and
//! the place of the slider that sets the sample's size.

use crate::engine::survey::imbalance;
use crate::job::SamplerKind;
use crate::scene::canvas::Canvas;
use crate::scene::context::Context;
use crate::scene::picture::SampleSlider;
use crate::scene::shape::{Anchor, Form, Id, Ink, Rect, Role};
use crate::words::{count, times};

/// The height of the slider's track, and the largest sample that it offers.
const TRACK: f32 = 30.0;
const LARGEST_SAMPLE: u32 = 20_000;
/// With no more keys than this, there is no size to choose.
const FEWEST_KEYS: u32 = 10;

pub fn draw(cx: &Context, canvas: &mut Canvas, card: Rect) {
    let (run, sizes, line) = (cx.run, cx.sizes, cx.sizes.small_line());
    let mut rect = canvas.card(Id::new(Role::Panel, 1, 0), card);
    let wide = rect.w > 2.0 * rect.h;
    if run.sample.is_some() && cx.dragged.is_none() && run.mapped() > FEWEST_KEYS {
        let (top, rest) = rect.cut_top(TRACK + if wide { 0.0 } else { line }, 2.0);
        slider(cx, canvas, top, wide);
        rect = rest;
    }
    if rect.h >= 7.0 * line {
        let (title, rest) = rect.cut_top(line, 2.0);
        let texts = ["Records per reducer; busiest ÷ fair", "Records per reducer"];
        canvas.text_if_room(Id::new(Role::Heading, 1, 0), title, &texts, sizes.note(), Ink::Muted);
        rect = rest;
    }
    let (keys, sampled) = (cx.keys(), run.sample.is_some() && cx.dragged.is_none());
    let own: &[&str] =
        if sampled { &["Sampled split points", "Sampled"] } else { &["These split points", "This cut"] };
    let mut charts: Vec<(&[&str], &[u32])> = vec![(own, &cx.dragged.unwrap_or(&keys.cuts).loads)];
    if let Some(equal) = &keys.equal_ranges {
        charts.push((&["Equal ranges", "Equal"], equal));
    }
    charts.push((&["Hashing: the order is lost", "Hash: order lost", "Hash: no order"], &keys.survey.hashed));
    let room = if wide { rect.w / (11.5 * sizes.small) } else { rect.h / (3.6 * line) };
    if charts.len() > 2 && room < 3.0 {
        charts.remove(1);
    }
    charts.truncate((room as usize).max(1));
    let tallest = charts.iter().flat_map(|chart| chart.1).copied().max().unwrap_or(0).max(1);
    for (at, &(names, loads)) in charts.iter().enumerate() {
        let place = if wide {
            rect.column(at, charts.len(), 2.0 * sizes.pad)
        } else {
            rect.row(at, charts.len(), sizes.pad / 2.0)
        };
        chart(cx, canvas, at, place, names, loads, tallest);
    }
}

fn chart(
    cx: &Context,
    canvas: &mut Canvas,
    at: usize,
    rect: Rect,
    names: &[&str],
    loads: &[u32],
    tallest: u32,
) {
    let (sizes, line) = (cx.sizes, cx.sizes.small_line());
    let (title, bars) = rect.cut_top(line, 0.0);
    let (font, verdict) =
        (sizes.note().bold(), if loads.is_empty() { "fails".into() } else { times(imbalance(loads)) });
    let (name, figure) = title.cut_left(title.w - font.width(&verdict) - 4.1, 4.0);
    canvas.text_if_room(Id::new(Role::Note, 4, at), name, names, font, Ink::Text);
    canvas.text(Id::new(Role::Note, 5, at), figure, &verdict, font.anchored(Anchor::End), Ink::Text);
    let column = |reducer| bars.column(reducer, loads.len(), (bars.w / loads.len() as f32 / 6.0).min(6.0));
    let counted = bars.h >= 1.8 * line && sizes.note().width(&count(tallest)) <= column(0).w;
    let room = bars.h - if counted { line } else { 2.0 };
    for (reducer, &load) in loads.iter().enumerate() {
        let h = room.max(0.0) * load as f32 / tallest as f32;
        let bar = Rect { y: bars.bottom() - h, h, ..column(reducer) };
        canvas.add(Id::new(Role::Load, at, reducer), bar, Form::Mark, Ink::of(reducer)).opacity =
            if at == 0 { 1.0 } else { 0.42 };
        if counted {
            let label = Rect { y: bar.y - line, h: line, ..bar };
            canvas.text(
                Id::new(Role::Scale, 10 + at, reducer),
                label,
                &count(load),
                sizes.note().centred(),
                Ink::Text,
            );
        }
    }
    canvas.line(
        Id::new(Role::Rule, 2, at),
        (bars.x, bars.bottom()),
        (bars.right(), bars.bottom()),
        1.0,
        Ink::Muted,
    );
}

fn slider(cx: &Context, canvas: &mut Canvas, rect: Rect, in_one_line: bool) {
    let (run, Some(sample), Some(sampler)) = (cx.run, &cx.run.sample, cx.run.job.partition.sampler()) else {
        return;
    };
    let (label, track) =
        if in_one_line { rect.cut_left(rect.w * 0.45, 4.0) } else { rect.cut_top(rect.h - TRACK, 0.0) };
    let kept = count(sample.kept.len());
    let texts = [&format!("Sample size: {kept} keys")[..], &format!("Sample: {kept}")];
    canvas.text_if_room(Id::new(Role::Note, 6, 1), label, &texts, cx.sizes.note().bold(), Ink::Text);
    let most = run.mapped().min(LARGEST_SAMPLE);
    let round = (0..5).flat_map(|power| [10, 15, 20, 30, 50, 70].map(|size| size * 10u32.pow(power)));
    // A smaller sample could, by chance, be too small to give every split point.
    let sizes: Vec<u32> =
        round.filter(|size| (3 * run.job.reducers..most).contains(size)).chain([most]).collect();
    let asked = match sampler.kind {
        SamplerKind::Random { freq, samples, .. } => (freq * f64::from(run.mapped())).min(samples.into()),
        SamplerKind::Interval { freq } => freq * f64::from(run.mapped()),
        SamplerKind::Split { samples } => samples.into(),
    };
    let at = sizes.partition_point(|&size| f64::from(size) * 1.15 < asked).min(sizes.len() - 1);
    canvas.scene.slider =
        (sizes.len() > 1).then(|| SampleSlider { rect: track, sizes, at, keys: run.mapped() });
}
