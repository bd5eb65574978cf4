//! Keys that come up again and again, as words, dates and categories do.
//!
//! Records whose keys are the same bytes go to the same reducer and sort to the same place, so the
//! partitioner and the sort need to see only one of each. A combiner can fold them in the order in which
//! they lie in memory.

use std::ops::Range;

use super::batches::{BATCH, for_batches, for_each, for_slices};
use super::distinct::{ALWAYS_FEW, Distinct};
use crate::engine::hadoop::comparator::KeyOrder;
use crate::engine::hadoop::fold::Fold;
use crate::engine::records::{RecordId, Records};
use crate::job::Reduce;

/// A map task's records, in numbered sets that each have one key.
pub struct Repeats {
    ids: Range<RecordId>,
    /// The first record of each set that has any.
    pub firsts: Vec<RecordId>,
    /// The size of every set.
    pub counts: Vec<u32>,
    /// Each record's set, if there is one for each key. If not, there is one for each stored record.
    by_key: Option<Vec<u32>>,
}

impl Repeats {
    /// `None` if fewer than half of these records repeat an earlier key.
    #[inline(never)]
    pub fn find(records: &Records, ids: Range<RecordId>) -> Option<Self> {
        let of_copies = records.stored_numbers(ids.clone()).filter(|(_, sets)| *sets <= ids.len());
        let of_copies = of_copies.and_then(|(numbers, sets)| Self::count(ids.clone(), numbers, sets));
        of_copies.or_else(|| {
            let (numbers, sets) = number_keys(records, ids.clone())?;
            Self::count(ids, &numbers, sets).map(|repeats| Self { by_key: Some(numbers), ..repeats })
        })
    }

    fn count(ids: Range<RecordId>, numbers: &[u32], sets: usize) -> Option<Self> {
        let (mut firsts, mut counts) = (Vec::new(), vec![0; sets]);
        for_slices(numbers, |at, numbers| {
            // Every record is written down, and kept only if it is its set's first. That needs no branch.
            let (counts, mut new, mut found) = (&mut counts[..], [0; BATCH], 0);
            for (id, &set) in (ids.start + at as RecordId..).zip(numbers) {
                new[found] = id;
                found += usize::from(counts[set as usize] == 0);
                counts[set as usize] += 1;
            }
            firsts.extend_from_slice(&new[..found]);
        });
        (2 * firsts.len() <= ids.len()).then_some(Self { ids, firsts, counts, by_key: None })
    }

    /// Whether a group with as many records as its first one's set is just that set. It is if a group
    /// has either all of a set, or nothing else.
    pub fn shows_groups(&self, sort: &KeyOrder, grouping: &KeyOrder) -> bool {
        self.by_key.is_some() || sort.begins_with(grouping)
    }

    /// The set of each of the records.
    pub fn sets<'a>(&'a self, records: &'a Records) -> &'a [u32] {
        let stored = || records.stored_numbers(self.ids.clone()).expect("the sets were made from these").0;
        self.by_key.as_deref().unwrap_or_else(stored)
    }

    /// Each set that has records, with the first of them.
    pub fn each<'a>(&'a self, records: &'a Records) -> impl Iterator<Item = (usize, RecordId)> {
        let sets = self.sets(records);
        self.firsts.iter().map(move |&id| (sets[(id - self.ids.start) as usize] as usize, id))
    }
}

/// A number for the key of each of `ids`, and how many numbers there are.
fn number_keys(records: &Records, ids: Range<RecordId>) -> Option<(Vec<u32>, usize)> {
    let (mut keys, mut numbers) = (Distinct::default(), Vec::new());
    for first in ids.clone().step_by(BATCH) {
        let seen = numbers.len();
        if seen == 4 * ALWAYS_FEW {
            numbers.reserve_exact(ids.len() - seen);
        }
        numbers.extend_from_slice(&[0; BATCH][..BATCH.min(ids.len() - seen)]);
        number_batch(&mut keys, records, first, seen, &mut numbers[seen..])?;
    }
    Some((numbers, keys.len()))
}

#[inline(never)]
fn number_batch<'a>(
    keys: &mut Distinct<'a>,
    records: &'a Records,
    first: RecordId,
    seen: usize,
    numbers: &mut [u32],
) -> Option<()> {
    for (id, number) in (first..).zip(numbers) {
        let onward = records.onward(id);
        *number = keys.number(onward, records.key_length(onward), seen)?;
    }
    Some(())
}

/// The bytes of the records `ids`, a copy's too.
pub fn size(ids: Range<RecordId>, repeats: Option<&Repeats>, records: &Records) -> u64 {
    let (length, mut size) = (|id| records.record(id).len() as u64, 0);
    match repeats {
        Some(repeats @ Repeats { by_key: None, counts, .. }) => {
            for_each(repeats.each(records), |(set, id)| size += length(id) * u64::from(counts[set]))
        }
        _ => {
            let own = records.own_from().clamp(ids.start, ids.end);
            for_each(ids.start..own, |id| size += length(id));
            size += (records.start(ids.end) - records.start(own)) as u64;
        }
    }
    size
}

/// Writes the reducer of each of `ids` into `partitions`, or gives the first record that has none.
pub fn route(
    ids: Range<RecordId>,
    repeats: Option<&Repeats>,
    records: &Records,
    reducer: impl Fn(RecordId) -> Option<u32>,
    partitions: &mut [u16],
) -> Result<(), RecordId> {
    let mut lost = ids.end;
    let mut reducer = |id: RecordId| match reducer(id) {
        Some(reducer) => reducer as u16,
        None => {
            lost = lost.min(id);
            0
        }
    };
    let own = &mut partitions[ids.start as usize..ids.end as usize];
    match repeats {
        Some(repeats) => {
            let (sets, mut of_set) = (repeats.sets(records), vec![0; repeats.counts.len()]);
            for_each(repeats.each(records), |(set, id)| of_set[set] = reducer(id));
            for_batches(own, |at, batch| {
                let of_set = &of_set[..];
                batch.iter_mut().zip(&sets[at..]).for_each(|(to, &set)| *to = of_set[set as usize])
            });
        }
        None => for_batches(own, |at, batch| {
            batch.iter_mut().zip(ids.start + at as RecordId..).for_each(|(to, id)| *to = reducer(id))
        }),
    }
    if lost < ids.end { Err(lost) } else { Ok(()) }
}

/// The fold of each set's values, in the order emitted, for one map task at a time.
#[derive(Default)]
pub struct SetFolds<'a> {
    repeats: Option<&'a Repeats>,
    folds: Vec<Fold>,
}

impl<'a> SetFolds<'a> {
    #[inline(never)]
    pub fn turn_to(&mut self, kind: &Reduce, repeats: &'a Repeats, records: &Records) {
        if self.repeats.replace(repeats).is_some_and(|last| last.ids == repeats.ids) {
            return;
        }
        self.folds = vec![Fold::default(); repeats.counts.len()];
        match &repeats.by_key {
            Some(keys) => for_slices(keys, |at, keys| {
                Fold::add_each(&mut self.folds, keys, kind, repeats.ids.start + at as RecordId, records)
            }),
            None => for_each(repeats.each(records), |(set, id)| {
                self.folds[set] = Fold::of_copies(kind, id, repeats.counts[set], records)
            }),
        }
    }

    /// `None` for a group that is not just one set.
    #[inline(never)]
    pub fn of(&self, groups: &[&[RecordId]], records: &Records) -> Vec<Option<Fold>> {
        let sets = self.repeats.map_or(&[][..], |repeats| repeats.sets(records));
        let first = self.repeats.map_or(0, |repeats| repeats.ids.start);
        let fold = |group: &&[RecordId]| {
            let set = *sets.get(group[0].checked_sub(first)? as usize)?;
            Some(self.folds[set as usize]).filter(|fold| fold.count as usize == group.len())
        };
        groups.iter().map(fold).collect()
    }
}
