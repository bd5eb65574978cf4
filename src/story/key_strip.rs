//! The key strip: one key with its fields named, and which of them each of the three settings reads.

use serde::{Deserialize, Serialize};

use super::Phase;
use super::chip::{Cell, Cutter, Lit, routing_criteria};
use crate::engine::Run;
use crate::engine::comparator::{Criterion, KeyOrder};
use crate::engine::records::RecordId;
use crate::words;

const CELL_CHARS: usize = 16;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct KeyStrip {
    /// A record's cells, each with its name.
    pub cells: Vec<(Cell, String)>,
    pub partition: Setting,
    pub sort: Setting,
    pub group: Setting,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Setting {
    /// What it reads, in the order read. `None` stands where a field is passed over.
    pub reads: Vec<Option<String>>,
    pub at_work: bool,
}

impl KeyStrip {
    /// With record `id` as the example, during `phase`.
    pub fn new(run: &Run, cutter: &Cutter, id: RecordId, phase: Phase) -> Self {
        if id >= run.records.len() {
            return Self::default();
        }
        let fields = cutter.key_spans(run, id);
        let setting = |order: &KeyOrder, directed: bool, at_work: bool| {
            let span = |criterion: &Criterion| Lit::Key(vec![order.read(criterion, run.records.key(id)).1]);
            let is_read = |field| order.criteria.iter().any(|criterion| span(criterion).covers(field));
            let mut reads: Vec<Option<String>> = Vec::new();
            for criterion in &order.criteria {
                let name = match directed {
                    true => words::criteria(&run.job, std::slice::from_ref(criterion)),
                    false => words::criterion(&run.job, criterion),
                };
                let whole = fields.len() > 1 && fields.iter().all(|field| span(criterion).covers(field));
                let is_slot = matches!(criterion, Criterion::Selector(_));
                reads.push(Some(if whole && is_slot { format!("whole {name}") } else { name }));
            }
            for (at, field) in fields.iter().enumerate() {
                if !field.is_empty() && !is_read(field) {
                    reads.insert(at.min(reads.len()), None);
                }
            }
            reads.dedup_by(|a, b| a.is_none() && b.is_none());
            Setting { reads, at_work }
        };
        let routing = if run.job.partition.is_total_order() {
            run.comparators.objects.clone()
        } else {
            routing_criteria(&run.job)
        };
        let mut partition = setting(&routing, false, phase == Phase::Partition);
        if let (true, Some(Some(first))) = (run.job.partition.is_total_order(), partition.reads.first_mut()) {
            first.insert_str(0, "range of ");
        }
        Self {
            cells: cells(run, cutter, id).into_iter().zip(cutter.names(run, id)).collect(),
            partition,
            sort: setting(&run.comparators.sort, true, matches!(phase, Phase::Sort | Phase::Merge)),
            group: setting(&run.comparators.group, false, phase == Phase::Group),
        }
    }
}

/// A cell that is too long for the strip keeps what tells it from those of other records.
fn cells(run: &Run, cutter: &Cutter, id: RecordId) -> Vec<Cell> {
    let of = |id| cutter.cells(run, id, &Lit::NOTHING);
    let mut cells = of(id);
    for (at, cell) in
        cells.iter_mut().enumerate().filter(|(_, cell)| cell.text.chars().nth(CELL_CHARS).is_some())
    {
        let others = words::contrasted_ids(run).filter_map(|other| Some(of(other).into_iter().nth(at)?.text));
        cell.text = words::abridge(&cell.text, &Vec::from_iter(others), CELL_CHARS, |_| 1);
    }
    cells
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{case, job, run};

    #[test]
    fn a_long_key_shows_where_it_differs_from_the_others() {
        let text = "/courses/data/notes/week-1/index.html\n/courses/data/notes/week-2/index.html";
        let run = run(job(text, serde_json::json!({})));
        let shown = KeyStrip::new(&run, &Cutter::new(&run), 1, Phase::Map).cells.remove(0).0.text;
        assert!(shown.contains("week-2") && shown.chars().count() <= CELL_CHARS, "{shown}");
    }

    #[test]
    fn each_setting_shows_the_fields_that_it_reads() {
        let run = run(case("bigrams-descending-mapred"));
        let strip = KeyStrip::new(&run, &Cutter::new(&run), 0, Phase::Merge);
        let names: Vec<&str> = strip.cells.iter().map(|cell| &cell.1[..]).collect();
        assert_eq!(names, ["first letter", "second letter", "value"]);
        let reads = |setting: &Setting| {
            setting.reads.iter().map(|read| read.as_deref().unwrap_or("-")).collect::<Vec<_>>().join(", ")
        };
        let settings = [&strip.partition, &strip.sort, &strip.group];
        assert_eq!(
            settings.map(reads),
            ["first letter, -", "first letter ↑, second letter ↓", "first letter, -"]
        );
        assert_eq!(settings.map(|setting| setting.at_work), [false, true, false]);
    }
}
