//! The map-side sort: each map task orders its records by partition, then by the sort comparator.
//! That leaves one sorted run for every reducer, ready to be fetched.
//!
//! Only keys are compared. Hadoop promises no order among records whose keys are equal, so their
//! values may reach the reducer in any order.

use std::ops::Range;

use rand::seq::SliceRandom;

use super::map::MapTask;
use crate::engine::fast::batches::for_each_of;
use crate::engine::fast::runs::{Notes, RunSorter};
use crate::engine::fast::sort::Sorter;
use crate::engine::hadoop::comparator::{Comparators, KeyOrder};
use crate::engine::hadoop::java_random::JavaRandom;
use crate::engine::host::{Host, Work};
use crate::engine::records::{RecordId, Records};
use crate::job::ResolvedJob;

#[inline(never)]
pub fn run(
    job: &ResolvedJob,
    tasks: &[MapTask],
    records: &Records,
    partitions: &[u16],
    host: &mut dyn Host,
) -> Runs {
    host.begin(Work::Sort);
    let order = Comparators::new(job).sort;
    let arrival = Arrival::new(job, records);
    let reducers = job.reducers as usize;
    let merges_next = job.combiner_passes() == 0;
    let mut sorter =
        RunSorter::new(Sorter::new(&order, records), partitions, reducers, &arrival.places, merges_next);
    for task in tasks {
        sorter.add_task(task.records.clone(), task.repeats.as_ref());
    }
    Runs { ids: sorter.ids, bounds: sorter.bounds, reducers, notes: sorter.notes }
}

/// Sorts any records by key. Equal keys stay in the order in which they come.
pub fn by_key(ids: &mut [RecordId], records: &Records, order: &KeyOrder) {
    for_each_of(&Sorter::new(order, records).sorted(ids), |at, entry| ids[at] = entry.id);
}

/// One run for each map task and reducer, laid end to end in that order.
#[derive(Default)]
pub struct Runs {
    pub ids: Vec<RecordId>,
    /// Where each run starts, and then where the last one ends.
    pub(super) bounds: Vec<u32>,
    pub reducers: usize,
    pub(super) notes: Notes,
}

impl Runs {
    pub(super) fn tasks(&self) -> usize {
        (self.bounds.len() - 1) / self.reducers
    }

    /// Each run's map task, and its positions in `ids`.
    pub fn ranges(&self) -> impl Iterator<Item = (usize, Range<usize>)> {
        let ranges = self.bounds.windows(2).map(|ends| ends[0] as usize..ends[1] as usize);
        ranges.enumerate().map(|(run, range)| (run / self.reducers, range))
    }

    pub fn range(&self, task: usize, reducer: usize) -> Range<usize> {
        let run = task * self.reducers + reducer;
        self.bounds[run] as usize..self.bounds[run + 1] as usize
    }

    #[inline(never)]
    pub fn run(&self, task: usize, reducer: usize) -> &[RecordId] {
        &self.ids[self.range(task, reducer)]
    }

    /// The map task, reducer and place in their run of `ids[position]`.
    pub fn locate(&self, position: usize) -> (usize, usize, usize) {
        let run = self.bounds.partition_point(|&start| start as usize <= position) - 1;
        (run / self.reducers, run % self.reducers, position - self.bounds[run] as usize)
    }
}

/// The order among equal keys: the order emitted or, if the job has a `tie_seed`, a shuffle of it.
pub(super) struct Arrival {
    /// Empty where a record's place is its id.
    places: Vec<u32>,
}

impl Arrival {
    pub fn new(job: &ResolvedJob, records: &Records) -> Self {
        let Some(seed) = job.tie_seed else { return Self { places: Vec::new() } };
        // The combiner's records take places too, and it adds at most one for each that it reads.
        let count = records.mapped() * (1 + job.combiner_passes());
        let mut arriving: Vec<RecordId> = (0..count).collect();
        arriving.shuffle(&mut JavaRandom::scrambled(seed.into()));
        let mut places = vec![0; arriving.len()];
        for (place, id) in (0..).zip(arriving) {
            places[id as usize] = place;
        }
        Self { places }
    }

    pub fn place(&self, id: RecordId) -> u32 {
        self.places.get(id as usize).copied().unwrap_or(id)
    }
}
