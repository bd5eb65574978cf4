//! Collects the shapes of one scene. Text is only ever drawn inside the box that it is given.

use super::picture::Scene;
use super::shape::{Font, Form, Id, Ink, Rect, Role, Shape, columns};
use super::sizes::{LINE, Sizes};
use crate::sorting::Sorting;
use crate::words;

/// No listing draws more lines than this.
const MOST_LINES: usize = 200;

/// A line of input or output as a listing shows it.
pub fn printable(line: &[u8]) -> String {
    let text = String::from_utf8_lossy(&line[..line.len().min(400)]);
    // Without a left-to-right mark, a field in Arabic or Hebrew would change places with the next.
    let gap =
        if text.contains(|letter| ('\u{590}'..'\u{900}').contains(&letter)) { "\u{200e}  " } else { "  " };
    match text.replace('\t', gap) {
        text if text.is_empty() => text,
        text => words::visible(&text),
    }
}

/// A [`printable`] line within `width`. Cut at its end, it would lose its value, and might look like the `others`.
pub fn shortened(line: &str, others: &[String], font: Font, width: f32) -> String {
    let room = ((width + 0.01) / font.advance(' ')) as usize;
    let length = |text: &str| text.chars().map(columns).sum::<usize>();
    let value_at = line.rfind("  ").filter(|&at| length(&line[at..]) <= room / 2);
    let (key, value) = line.split_at(value_at.unwrap_or(line.len()));
    words::abridge(key, others, room - length(value), columns) + value
}

/// Where boxes that are centred on `xs` start, once they are moved apart as little as it takes.
pub fn spread(xs: &[f32], widths: &[f32], within: Rect, gap: f32) -> Vec<f32> {
    let mut edge = within.x;
    let mut lefts = Vec::new();
    for (x, w) in xs.iter().zip(widths) {
        lefts.push((x - w / 2.0).max(edge));
        edge = lefts[lefts.len() - 1] + w + gap;
    }
    edge = within.right();
    for (left, w) in lefts.iter_mut().zip(widths).rev() {
        *left = left.min(edge - w);
        edge = *left - gap;
    }
    lefts
}

pub struct Canvas {
    pub scene: Scene,
    sizes: Sizes,
}

/// A list of text lines, of which as many are drawn as fit.
pub struct Listing<'a> {
    pub role: Role,
    pub owner: usize,
    /// There are `total` of them.
    pub lines: &'a mut dyn Iterator<Item = &'a [u8]>,
    pub total: usize,
    /// A line to keep in view and set in bold.
    pub current: Option<usize>,
    /// The largest text size to use.
    pub size: f32,
}

impl Canvas {
    pub fn new(width: f32, height: f32, sizes: Sizes) -> Self {
        Self { scene: Scene { width, height, ..Scene::default() }, sizes }
    }

    pub fn add(&mut self, id: Id, rect: Rect, form: Form, ink: Ink) -> &mut Shape {
        let shapes = &mut self.scene.shapes;
        shapes.push(Shape { id, rect, form, ink, opacity: 1.0 });
        let last = shapes.len() - 1;
        &mut shapes[last]
    }

    /// One line of text, centred in the height of `rect` and cut to its width. Nothing, if `rect` is too low.
    pub fn text(&mut self, id: Id, rect: Rect, text: &str, font: Font, ink: Ink) {
        let text = font.clip(text, rect.w);
        if rect.h >= font.size && text != "…" {
            self.add(id, rect, Form::Text { text, font }, ink);
        }
    }

    /// The first of `texts` that fits whole, or else nothing. Returns the width that it takes.
    pub fn text_if_room(&mut self, id: Id, rect: Rect, texts: &[&str], font: Font, ink: Ink) -> f32 {
        let Some(text) = texts.iter().find(|text| font.width(text) <= rect.w) else { return 0.0 };
        self.text(id, rect, text, font, ink);
        font.width(text)
    }

    /// A name in bold and a remark after it, along the top of `rect`. Returns the room under them.
    pub fn title(&mut self, id: Id, rect: Rect, names: &[&str], remarks: &[&str], ink: Ink) -> Rect {
        let sizes = self.sizes;
        let (line, below) = rect.cut_top(sizes.title * LINE, sizes.pad / 2.0);
        let taken = self.text_if_room(id, line, names, Font::sans(sizes.title).bold(), ink);
        let rest = line.cut_left(taken, sizes.pad * 0.75).1;
        self.text_if_room(id.next(), rest, remarks, Font::sans(sizes.label), Ink::Muted);
        below
    }

    /// A card. Returns the room inside it.
    pub fn card(&mut self, id: Id, rect: Rect) -> Rect {
        self.add(id, rect, Form::Card, Ink::Line);
        rect.inset(self.sizes.pad, self.sizes.pad * 0.65)
    }

    pub fn line(&mut self, id: Id, from: (f32, f32), to: (f32, f32), weight: f32, ink: Ink) -> &mut Shape {
        self.add(id, Rect::between(from, to), Form::Line { weight, dashed: false }, ink)
    }

    /// Draws a listing in columns, and returns each drawn line's number and box.
    pub fn listing(&mut self, rect: Rect, listing: Listing) -> Vec<(usize, Rect)> {
        let Listing { role, owner, lines, total, current, size } = listing;
        let mut first = current.map_or(0, |line| line / MOST_LINES * MOST_LINES);
        let mut lines: Vec<String> =
            lines.skip(first).take(MOST_LINES.min(total - first)).map(printable).collect();
        let widest = lines.iter().map(|line| Font::mono(1.0).width(line)).fold(2.0, f32::max);
        let gap = 2.0 * self.sizes.pad;
        let grid = |size: f32| {
            ((rect.h / (size * LINE)) as usize, ((rect.w + gap) / (widest * size + gap)) as usize)
        };
        let mut sizes = Sizes::steps(size, self.sizes.small);
        // Two columns can be misread as one wide line, so smaller type in one column comes first.
        let one_column = sizes.clone().find(|&size| matches!(grid(size), (rows, 1..) if rows >= total));
        let holds_all = |size: &f32| grid(*size).0 * grid(*size).1 >= total;
        let size = one_column.or_else(|| sizes.find(holds_all)).unwrap_or(self.sizes.small);
        let (rows, columns) = (grid(size).0, grid(size).1.max(1));
        if rows == 0 {
            return Vec::new();
        }
        let cell = |at: usize| Rect {
            y: rect.y + (at % rows) as f32 * size * LINE,
            h: size * LINE,
            ..rect.column(at / rows, columns, gap)
        };
        let room = (rows * columns).min(MOST_LINES);
        let shown = if total <= room { total } else { (room - 1).max(usize::from(current.is_some())) };
        if let Some(line) = current.filter(|line| line - first >= shown) {
            lines.drain(..line + 1 - shown - first);
            first = line + 1 - shown;
        }
        let mut drawn = Vec::new();
        for (at, line) in lines.iter().take(shown).enumerate() {
            let font = if current == Some(first + at) { Font::mono(size).bold() } else { Font::mono(size) };
            let text = shortened(line, &lines[..shown.min(lines.len())], font, cell(at).w);
            self.text(Id::new(role, owner, first + at), cell(at), &text, font, Ink::Text);
            drawn.push((first + at, Rect { w: font.width(line).min(cell(at).w), ..cell(at) }));
        }
        if drawn.len() < total.min(room) {
            let more = words::count(total - drawn.len());
            let rest =
                if drawn.is_empty() { words::plural(total, "line") } else { format!("… {more} more") };
            let (id, font) = (Id::new(Role::Remainder, owner, role as usize), self.sizes.note());
            self.text_if_room(id, cell(drawn.len()), &[&rest, &format!("+{more}")], font, Ink::Muted);
        }
        drawn
    }

    pub fn finish(mut self) -> Scene {
        self.scene.shapes.order_by_key(|shape| shape.id);
        self.scene
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_without_room_keeps_its_value_and_what_tells_it_from_the_others() {
        let line = |week| {
            printable(format!("https://example.org/courses/week-{week}/notes.html\t{week}0").as_bytes())
        };
        let (lines, font) = ([11, 12, 21].map(line), Font::mono(10.0));
        for (line, week) in lines.iter().zip([11, 12, 21]) {
            let short = shortened(line, &lines, font, 120.0);
            assert!(
                short.contains(&format!("-{week}/")) && short.ends_with(&format!("  {week}0")),
                "{short}"
            );
            assert!(font.width(&short) <= 120.0 && shortened(line, &lines, font, 900.0) == *line);
        }
        let prose = ["It was a dark and stormy night", "Call me later today"].map(String::from);
        assert_eq!(shortened(&prose[0], &prose, font, 60.0), "It was a …");
    }
}
