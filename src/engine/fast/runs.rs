//! One map task's records, dealt out by reducer and sorted.

use std::mem::replace;
use std::ops::Range;

use super::batches::{BATCH, for_each_of, for_slices, make_room};
use super::radix::{self, Entry};
use super::repeats::Repeats;
use super::sort::Sorter;
use super::words::{Difference, Step};
use crate::engine::hadoop::comparator::KeyOrder;
use crate::engine::records::RecordId;
use crate::sorting::Sorting;

/// How many records it takes to judge how many groups there will be.
const ESTIMATE_AFTER: usize = 4 * BATCH;

/// What the sort found out about each record, which spares the next phase its comparisons.
#[derive(Default)]
pub struct Notes {
    /// For the merge. Empty if a combiner comes first.
    pub entries: Vec<Entry>,
    /// For the combiner: the criterion in which each key first differs from the one before.
    pub differences: Vec<u8>,
}

/// Lays sorted runs end to end, task by task and within a task by reducer.
pub struct RunSorter<'a> {
    sorter: Sorter<'a>,
    /// Each record's reducer.
    partitions: &'a [u16],
    reducers: usize,
    /// Each record's place among those with an equal key. Empty where that is its id.
    arrival: &'a [u32],
    for_merge: bool,
    pub ids: Vec<RecordId>,
    /// Where each run starts, and then where the last one ends.
    pub bounds: Vec<u32>,
    pub notes: Notes,
}

impl<'a> RunSorter<'a> {
    pub fn new(
        sorter: Sorter<'a>,
        partitions: &'a [u16],
        reducers: usize,
        arrival: &'a [u32],
        for_merge: bool,
    ) -> Self {
        let count = partitions.len();
        let notes = match for_merge {
            true => Notes { entries: Vec::with_capacity(count), differences: Vec::new() },
            false => Notes { entries: Vec::new(), differences: vec![Step::END.criterion(); count] },
        };
        Self { sorter, partitions, reducers, arrival, for_merge, ids: vec![0; count], bounds: vec![0], notes }
    }

    pub fn add_task(&mut self, records: Range<RecordId>, repeats: Option<&Repeats>) {
        let own = records.start as usize..records.end as usize;
        match repeats.filter(|_| self.arrival.is_empty()) {
            Some(repeats) => self.sort_distinct_keys(own, repeats),
            None => self.sort_records(own),
        }
    }

    #[inline(never)]
    fn sort_records(&mut self, own: Range<usize>) {
        let partitions = &self.partitions[own.clone()];
        let mut next = vec![0; self.reducers];
        for_each_of(partitions, |_, &reducer| next[usize::from(reducer)] += 1);
        radix::counts_to_starts(&mut next);

        // The first words are read while the records still come in the order in which they lie in memory.
        let kept = if self.for_merge { own.start } else { 0 };
        self.notes.entries.resize(kept + own.len(), Entry::default());
        let (entries, id_at) = (&mut self.notes.entries[kept..], |at| (own.start + at) as RecordId);
        let step = self.sorter.skip_shared(own.len(), id_at, Step::FIRST);
        for_each_of(partitions, |at, &reducer| {
            entries[take_next(&mut next[usize::from(reducer)])] = self.sorter.entry(id_at(at), step)
        });

        let mut start = 0;
        for end in next.into_iter().map(|end| end as usize) {
            if !self.arrival.is_empty() {
                entries[start..end].order_by_key(|entry| self.arrival[entry.id as usize]);
            }
            self.sorter.sort(&mut entries[start..end]);
            self.bounds.push((own.start + end) as u32);
            start = end;
        }
        let ids = &mut self.ids[own.clone()];
        for_each_of(entries, |at, entry| ids[at] = entry.id);
        if !self.for_merge {
            let differences = &mut self.notes.differences[own];
            for_each_of(entries, |at, entry| differences[at] = entry.step.criterion());
            self.notes.entries.clear();
        }
    }

    /// Sorts one record of each set. Every record then goes straight to its set's place.
    #[inline(never)]
    fn sort_distinct_keys(&mut self, own: Range<usize>, repeats: &Repeats) {
        let (Repeats { firsts, counts, .. }, sets) = (repeats, repeats.sets(self.sorter.records));
        let mut by_reducer = vec![Vec::new(); self.reducers];
        firsts.iter().for_each(|&id| by_reducer[usize::from(self.partitions[id as usize])].push(id));

        // Sets whose keys the comparator calls equal share a place.
        let (mut places, mut place_of) = (Vec::<(u32, Entry)>::new(), vec![0; counts.len()]);
        let mut filled = 0;
        for ids in by_reducer {
            for entry in self.sorter.sorted(&ids) {
                places.extend((entry.step != Step::END).then_some((filled, entry)));
                let set = sets[entry.id as usize - own.start] as usize;
                place_of[set] = places.len() as u32 - 1;
                filled += counts[set];
            }
            self.bounds.push(own.start as u32 + filled);
        }

        let (ids, mut next) =
            (&mut self.ids[own.clone()], Vec::from_iter(places.iter().map(|place| place.0)));
        for_slices(sets, |at, sets| {
            let (ids, next, place_of) = (&mut *ids, &mut next[..], &place_of[..]);
            for (id, &set) in ((own.start + at) as RecordId..).zip(sets) {
                ids[take_next(&mut next[place_of[set as usize] as usize])] = id;
            }
        });
        if self.for_merge {
            self.notes.entries.resize(own.end, Entry::new(0, Difference::NONE));
            let entries = &mut self.notes.entries[own.clone()];
            for_each_of(ids, |at, &id| entries[at].id = id);
        }
        for (start, entry) in places {
            match self.for_merge {
                true => self.notes.entries[own.start + start as usize] = entry,
                false => self.notes.differences[own.start + start as usize] = entry.step.criterion(),
            }
        }
    }
}

#[inline(always)]
fn take_next(position: &mut u32) -> usize {
    replace(position, *position + 1) as usize
}

/// Where the groups start, and then where the last one ends. That is known if the grouping reads what
/// the sort begins with, or if it reads all of the key and the sort has told all neighbours apart.
#[inline(never)]
pub fn group_bounds(differences: &[u8], sort: &KeyOrder, grouping: &KeyOrder) -> Option<Vec<u32>> {
    let criteria = match differences {
        [] => return None,
        _ if sort.begins_with(grouping) => grouping.criteria.len(),
        _ if grouping.reads_whole_key() && !differences.contains(&Step::END.criterion()) => {
            sort.criteria.len()
        }
        _ => return None,
    };
    let starts_group = move |difference: u8| usize::from(usize::from(difference) < criteria);
    let mut bounds = Vec::new();
    for_slices(differences, |first, batch| {
        // Every position is written down, and kept only if a group starts there. That needs no branch.
        let (mut starts, mut found) = ([0; BATCH], 0);
        let mut look_at = |from: usize, notes: &[u8]| {
            for (position, &difference) in ((first + from) as u32..).zip(notes) {
                starts[found] = position;
                found += starts_group(difference);
            }
        };
        let (eights, rest) = batch.as_chunks::<8>();
        for (index, eight) in eights.iter().enumerate() {
            if u64::from_le_bytes(*eight) != u64::from_le_bytes([Step::END.criterion(); 8]) {
                look_at(8 * index, eight);
            }
        }
        look_at(8 * eights.len(), rest);
        if first == ESTIMATE_AFTER {
            make_room(&mut bounds, first, differences.len(), differences.len() + 1);
        }
        bounds.extend_from_slice(&starts[..found]);
    });
    bounds.push(differences.len() as u32);
    Some(bounds)
}
