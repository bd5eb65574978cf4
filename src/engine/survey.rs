//! All of a run's keys in order, to judge a set of split points by. A sampler sees only a few of them.

use rand::RngExt;

use super::comparator::Reading;
use super::fast::batches;
use super::java_random::JavaRandom;
use super::partition::Partitioner;
use super::phases::{group, sort};
use super::records::RecordId;
use super::run::Run;
use super::sample::Sample;
use super::writable::Datum;

pub struct Survey {
    /// One record for each distinct key, in the order that split points follow.
    pub keys: Vec<RecordId>,
    /// How many records come before each of those keys, and then how many there are in all.
    before: Vec<u32>,
    /// The first and last key, where keys are plain numbers and can stand on a number line.
    pub numbers: Option<(f64, f64)>,
    /// Records per reducer under Hadoop's default partitioner.
    pub hashed: Vec<u32>,
}

/// The busiest reducer's load as a multiple of a fair share.
pub fn imbalance(loads: &[u32]) -> f64 {
    let total: u32 = loads.iter().sum();
    let busiest = loads.iter().copied().max().unwrap_or(0);
    if total == 0 { 1.0 } else { f64::from(busiest) * loads.len() as f64 / f64::from(total) }
}

/// The start of a key as a number: its first selector's value, or that text's first byte.
fn coarse(run: &Run, key: &[u8]) -> f64 {
    let order = &run.comparators.objects;
    match order.read(&order.criteria[0], key).0 {
        Reading::Datum(Datum::Text(text)) => text.first().copied().unwrap_or(0).into(),
        Reading::Datum(number) => number.number().unwrap_or(0.0),
        _ => 0.0,
    }
}

impl Survey {
    pub fn new(run: &Run) -> Self {
        let order = &run.comparators.objects;
        let mut sorted: Vec<RecordId> = (0..run.mapped()).collect();
        sort::by_key(&mut sorted, &run.records, order);
        let before = group::bounds(&sorted, &run.records, order);
        let keys: Vec<RecordId> = before[..before.len() - 1].iter().map(|&at| sorted[at as usize]).collect();
        let end = |id: Option<&RecordId>| id.map_or(0.0, |&id| coarse(run, run.records.key(id)));
        let (first, last) = (end(keys.first()), end(keys.last()));
        let is_text = |&id| {
            matches!(order.read(&order.criteria[0], run.records.key(id)).0, Reading::Datum(Datum::Text(_)))
        };
        let numeric =
            order.criteria.len() == 1 && !keys.first().is_none_or(is_text) && (last - first).is_normal();

        let hashed = run.loads_under(&Partitioner::hashing(&run.job));
        Self { keys, before, numbers: numeric.then_some((first, last)), hashed }
    }

    /// The index in `keys` of the first key that is not before `key`.
    pub fn rank_of(&self, run: &Run, key: &[u8]) -> usize {
        self.keys.partition_point(|&id| run.comparators.objects.compare(run.records.record(id), key).is_lt())
    }

    /// Where `keys[rank]` stands on the axis, from 0 to 1.
    pub fn position_at(&self, run: &Run, rank: usize) -> f32 {
        match self.numbers {
            Some(_) => self.position_of(run, run.records.key(self.keys[rank])),
            None => ((rank as f32 + 0.5) / self.keys.len().max(1) as f32).min(1.0),
        }
    }

    pub fn position_of(&self, run: &Run, key: &[u8]) -> f32 {
        match self.numbers {
            Some((first, last)) => (((coarse(run, key) - first) / (last - first)) as f32).clamp(0.0, 1.0),
            None => self.position_at(run, self.rank_of(run, key)),
        }
    }

    /// The index in `keys` of the first key at or after `position` on the axis.
    pub fn rank_at(&self, run: &Run, position: f32) -> usize {
        match self.numbers {
            Some(_) => self.keys.partition_point(|&id| self.position_of(run, run.records.key(id)) < position),
            None => ((position * self.keys.len() as f32).round() as usize).min(self.keys.len()),
        }
    }

    /// For each of `bins` equal stretches of the axis that has keys: its index, its number of
    /// records, and a record from its middle.
    pub fn histogram(&self, run: &Run, bins: usize) -> Vec<(usize, u32, RecordId)> {
        let edge =
            |bin| if bin == bins { self.keys.len() } else { self.rank_at(run, bin as f32 / bins as f32) };
        let filled = (0..bins).map(|bin| (bin, edge(bin), edge(bin + 1))).filter(|(_, from, to)| from < to);
        filled
            .map(|(bin, from, to)| (bin, self.before[to] - self.before[from], self.keys[(from + to) / 2]))
            .collect()
    }

    /// The imbalance that split points from a fair random sample of `size` keys would give.
    pub fn trial(&self, size: usize, reducers: u32, random: &mut JavaRandom) -> f64 {
        let total = self.before[self.keys.len()];
        let mut drawn: Vec<u32> = Vec::with_capacity(size);
        if total as usize > 50 * size {
            // So sparse a sample hardly ever meets a record twice.
            drawn.extend((0..size).map(|_| random.random_range(0..total)));
            drawn.sort_unstable();
        } else {
            for at in 0..total {
                if (random.random_range(0..total - at) as usize) < size - drawn.len() {
                    drawn.push(at);
                }
            }
        }
        let sample = Sample { step: drawn.len() as f32 / reducers as f32, ..Sample::default() };
        let cut = |point| {
            let at = drawn[sample.ideal_rank(point).min(drawn.len() - 1)];
            self.before[self.before.partition_point(|&before| before <= at) - 1]
        };
        let cuts: Vec<u32> = [0].into_iter().chain((1..reducers).map(cut)).chain([total]).collect();
        imbalance(&cuts.windows(2).map(|pair| pair[1] - pair[0]).collect::<Vec<_>>())
    }
}

impl Run {
    /// Map output records per reducer, if `partitioner` routed them.
    pub fn loads_under(&self, partitioner: &Partitioner) -> Vec<u32> {
        let mut loads = vec![0; self.job.reducers as usize];
        batches::for_each(0..self.mapped(), |id| {
            if let Some(reducer) = partitioner.reducer(self.records.record(id)) {
                loads[reducer as usize] += 1;
            }
        });
        loads
    }

    /// Map output records per reducer in this run.
    pub fn loads(&self) -> Vec<u32> {
        let mut loads = vec![0; self.job.reducers as usize];
        // A job that fails in the map has no sorted runs to measure.
        if self.sorted.ids.is_empty() {
            batches::for_each(self.partitions.iter(), |&reducer| loads[usize::from(reducer)] += 1);
        } else {
            (0..)
                .zip(self.sorted.ranges())
                .for_each(|(run, (_, ids))| loads[run % self.sorted.reducers] += ids.len() as u32);
        }
        loads
    }

    /// The first two neighbours that are out of order once the reducers' keys are laid end to end.
    pub fn first_disorder(&self) -> Option<[RecordId; 2]> {
        // Each reducer's own keys are in order, unless a combiner that is a program has moved them.
        let suspect = if self.job.programs.combine.is_some() { usize::MAX } else { 1 };
        let mut previous = None;
        for merged in self.reduce_tasks.iter().map(|task| &task.merged) {
            for &id in merged.iter().take(suspect) {
                let is_after = |&before: &RecordId| {
                    self.comparators.sort.compare(self.records.key(before), self.records.key(id)).is_gt()
                };
                if let Some(before) = previous.replace(id).filter(is_after) {
                    return Some([before, id]);
                }
            }
            previous = merged.last().copied().or(previous);
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::testing::{case, job, run};

    #[test]
    fn loads_and_bins_count_every_record() {
        let members = json!({"map": {"key": [{"from": [1], "type": "int"}]}, "reducers": 2});
        let run = run(job("0\n2\n2\n4\n10\n", members));
        let survey = Survey::new(&run);
        assert_eq!(survey.hashed, [5, 0]);
        let bins: Vec<_> = survey.histogram(&run, 4).iter().map(|bin| (bin.0, bin.1)).collect();
        assert_eq!(bins, [(0, 3), (1, 1), (3, 1)]);
        assert_eq!(imbalance(&[4, 1]), 1.6);
    }

    #[test]
    fn a_larger_sample_balances_better() {
        let survey = Survey::new(&run(case("numbers-random-sampler")));
        let mut random = JavaRandom::new(1);
        let mut mean = |size| (0..30).map(|_| survey.trial(size, 5, &mut random)).sum::<f64>() / 30.0;
        assert!(mean(10) > 1.5 && mean(500) < 1.15);
    }

    #[test]
    fn only_a_total_order_is_in_order() {
        assert_eq!(run(case("numbers-random-sampler")).first_disorder(), None);
        assert!(run(case("hash-gives-no-total-order")).first_disorder().is_some());
    }
}
