//! A stable sort of records by the words of their keys.
//!
//! All records are sorted by their first word. Those that share it are then sorted by their second,
//! and so on, so a start that many keys share is read once for each key, not once for each pair.
//! The word that parts a record from the one before it is kept, for the merge and the grouping.

use std::ops::Range;

use super::batches::{BATCH, for_each_of};
use super::radix;
pub use super::radix::Entry;
use super::words::{self, Difference, Step};
use crate::engine::hadoop::comparator::KeyOrder;
use crate::engine::records::{AHEAD, RecordId, Records};
use crate::sorting::Sorting;

/// Fewer records than this are not read ahead.
const WORTH_TOUCHING: usize = 16;

pub struct Sorter<'a> {
    order: &'a KeyOrder,
    pub(super) records: &'a Records,
    /// Stretches of entries whose keys agree before the step.
    unsorted: Vec<(Range<usize>, Step)>,
    scratch: Vec<Entry>,
    ids: Vec<RecordId>,
}

impl<'a> Sorter<'a> {
    pub fn new(order: &'a KeyOrder, records: &'a Records) -> Self {
        Self { order, records, unsorted: Vec::new(), scratch: Vec::new(), ids: Vec::new() }
    }

    /// The records in order, each with its difference from the one before.
    pub fn sorted(&mut self, ids: &[RecordId]) -> Vec<Entry> {
        let mut entries = vec![Entry::default(); ids.len()];
        for_each_of(ids, |at, &id| entries[at] = self.entry(id, Step::FIRST));
        self.sort(&mut entries);
        entries
    }

    #[inline(always)]
    pub fn entry(&self, id: RecordId, step: Step) -> Entry {
        Entry { word: words::word(self.order, self.records.onward(id), step), step, id }
    }

    /// The first step, from `step` on, at which some of these `count` records may differ. This passes
    /// over all the words that they share in one visit to each.
    pub fn skip_shared(&self, count: usize, id_at: impl Fn(usize) -> RecordId, step: Step) -> Step {
        let mut until = if count > 1 && !step.is_tail() { step.furthest() } else { step };
        for at in 1..count {
            if until == step {
                break;
            }
            until = words::shared_until(
                self.order,
                self.records.onward(id_at(0)),
                self.records.onward(id_at(at)),
                step,
                until,
            );
        }
        until
    }

    /// Sorts entries that were all made for one step, before which their keys agree.
    pub fn sort(&mut self, entries: &mut [Entry]) {
        let Some(&Entry { step, .. }) = entries.first() else { return };
        self.sort_by_word(entries, 0, step);
        while let Some((stretch, step)) = self.unsorted.pop() {
            self.sort_stretch(&mut entries[stretch.clone()], stretch.start, step);
        }
        entries[0] = self.entry(entries[0].id, Step::FIRST);
    }

    #[inline(never)]
    fn sort_stretch(&mut self, entries: &mut [Entry], offset: usize, step: Step) {
        let (order, records) = (self.order, self.records);
        // Whichever record ends up first differs in the same way from the one before the stretch.
        let from_before = entries[0].difference();
        if step.is_tail() {
            entries.order_by(|a, b| order.compare(records.onward(a.id), records.onward(b.id)));
            for at in 1..entries.len() {
                let [a, b] = [entries[at - 1].id, entries[at].id];
                entries[at] =
                    Entry::new(b, words::compare(order, records.onward(a), records.onward(b), step).1);
            }
        } else {
            for batch in entries.chunks_mut(AHEAD) {
                self.read_words(batch, step);
            }
            self.sort_by_word(entries, offset, step);
        }
        entries[0] = Entry::new(entries[0].id, from_before);
    }

    #[inline(never)]
    fn read_words(&mut self, entries: &mut [Entry], step: Step) {
        if entries.len() >= WORTH_TOUCHING {
            self.ids.clear();
            self.ids.extend(entries.iter().map(|entry| entry.id));
            self.records.touch(&self.ids);
        }
        for entry in entries {
            *entry = self.entry(entry.id, step);
        }
    }

    fn sort_by_word(&mut self, entries: &mut [Entry], offset: usize, step: Step) {
        radix::sort(entries, &mut self.scratch);
        let mut at = 0;
        while at < entries.len() {
            at = self.follow_up(entries, at, offset, step);
        }
    }

    /// Deals with the entries that share a word, for a while from `at`, and gives where it stopped.
    #[inline(never)]
    fn follow_up(&mut self, entries: &mut [Entry], mut at: usize, offset: usize, step: Step) -> usize {
        let pause = entries.len().min(at + BATCH);
        while at < pause {
            let (start, word) = (at, entries[at].word);
            at += 1;
            while at < entries.len() && entries[at].word == word {
                at += 1;
            }
            if at - start == 1 {
                continue;
            }
            match words::next(self.order, step, word) {
                Step::END => entries[start + 1..at]
                    .iter_mut()
                    .for_each(|tied| *tied = Entry::new(tied.id, Difference::NONE)),
                // Keys that all share one word may well share more.
                next if at - start == entries.len() => {
                    self.unsorted
                        .push((offset..offset + at, self.skip_shared(at, |at| entries[at].id, next)));
                }
                next => self.unsorted.push((offset + start..offset + at, next)),
            }
        }
        at
    }
}

/// The entries that a sort of `ids` would give, or `None` if they are not in order.
pub fn entries_of(ids: &[RecordId], records: &Records, order: &KeyOrder) -> Option<Vec<Entry>> {
    let entry = |(at, &id): (usize, &RecordId)| {
        let key = records.onward(id);
        let Some(before) = at.checked_sub(1) else {
            return Some(Entry { word: words::word(order, key, Step::FIRST), step: Step::FIRST, id });
        };
        let (ordering, difference) = words::compare(order, records.onward(ids[before]), key, Step::FIRST);
        ordering.is_le().then(|| Entry::new(id, difference))
    };
    ids.iter().enumerate().map(entry).collect()
}
