//! `InputSampler`: keeps some keys before the job starts, and picks split points from them.
//!
//! If the sample is fair, the key a fifth of the way through the sorted sample lies about a fifth
//! of the way through all the keys, whatever their distribution.

use rand::SeedableRng;

use super::map::MapTask;
use super::sort;
use crate::engine::failure::{Failure, Halt};
use crate::engine::hadoop::comparator::{Comparators, KeyOrder};
use crate::engine::hadoop::java_random::JavaRandom;
use crate::engine::hadoop::total_order;
use crate::engine::host::{Host, Work};
use crate::engine::records::{RecordId, Records};
use crate::job::{Partition, Points, ResolvedJob, Sampler, SamplerKind};

/// The partition file of a total order: its split points, serialized. `sample` is kept even if it
/// turns out too small.
pub fn run(
    job: &ResolvedJob,
    tasks: &[MapTask],
    records: &Records,
    host: &mut dyn Host,
    sample: &mut Option<Sample>,
) -> Result<Option<Vec<Vec<u8>>>, Halt> {
    let sampler = match &job.partition {
        Partition::TotalOrder { points: Points::Sampler(sampler), .. } => sampler,
        Partition::TotalOrder { points: Points::SplitPoints(keys), .. } => {
            return Ok(Some(total_order::serialize(keys, &records.key_types)));
        }
        _ => return Ok(None),
    };
    host.begin(Work::Sample);
    let sample = sample.insert(Sample::draw(sampler, tasks)?);
    sample.choose(job.reducers, records, &Comparators::new(job).objects)?;
    Ok(Some(sample.split_points().map(|id| records.key(id).to_vec()).collect()))
}

/// What a sampler did with one key that it read, and the figures behind it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Decision {
    /// Always kept; the split is left once `kept` reaches `quota`.
    Split { kept: usize, quota: usize },
    /// Kept if `kept / seen < freq`.
    Interval { kept: usize, seen: usize, freq: f64, keep: bool },
    /// Kept if `drawn <= freq`; in a full sample it pushes another key out.
    Random { drawn: f64, freq: f64, keep: bool, replaces: Option<RecordId> },
}

impl Decision {
    pub fn keeps(&self) -> bool {
        match self {
            Self::Split { .. } => true,
            Self::Interval { keep, .. } | Self::Random { keep, .. } => *keep,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Sample {
    /// The splits in the order read, each with the number of its keys that were read.
    pub reads: Vec<(usize, u32)>,
    /// The sample as the sampler hands it over.
    pub kept: Vec<RecordId>,
    pub sorted: Vec<RecordId>,
    /// The distance in `sorted` between split points.
    pub step: f32,
    /// The positions in `sorted` that became split points.
    pub ranks: Vec<usize>,
}

/// A sampler at work.
struct Reader {
    /// With RandomSampler's frequency as it is by now.
    kind: SamplerKind,
    random: JavaRandom,
    /// The keys read so far, and the splits that are to be read.
    seen: usize,
    splits: usize,
}

impl Sample {
    #[inline(never)]
    pub fn draw(sampler: &Sampler, tasks: &[MapTask]) -> Result<Self, Halt> {
        if tasks.is_empty() && matches!(sampler.kind, SamplerKind::Split { .. }) {
            return Err(Failure::no_splits_to_sample().into());
        }
        let mut sample = Self::default();
        match sample.read(sampler, tasks, &mut |_, _| true) {
            None => Ok(sample),
            Some(failure) => Err(failure.clone().into()),
        }
    }

    /// Reads the splits, telling `note` of each key for as long as it returns true. Gives the bad
    /// line that stopped the sampler, if any.
    pub fn read<'a>(
        &mut self,
        sampler: &Sampler,
        tasks: &'a [MapTask],
        note: &mut impl FnMut(RecordId, Decision) -> bool,
    ) -> Option<&'a Failure> {
        let to_read = tasks.len().min(sampler.max_splits.map_or(usize::MAX, |max| max as usize));
        let mut order: Vec<usize> = (0..tasks.len()).collect();
        let kind = sampler.kind;
        let mut random = JavaRandom::new(0);
        if let SamplerKind::Random { seed, .. } = kind {
            random = JavaRandom::seed_from_u64(seed as u64);
            for index in 0..order.len() {
                order.swap(index, random.next_int(tasks.len() as u32) as usize);
            }
        }
        let mut reader = Reader { kind, random, seen: 0, splits: to_read };
        for (turn, split) in order.into_iter().enumerate() {
            // RandomSampler goes on opening splits for as long as its sample is not full.
            let short =
                matches!(kind, SamplerKind::Random { samples, .. } if self.kept.len() < samples as usize);
            if turn >= to_read && !short {
                break;
            }
            self.reads.push((split, 0));
            let mut left_early = false;
            for id in tasks[split].records.clone() {
                let decision = self.offer(id, &mut reader);
                if !note(id, decision) {
                    return None;
                }
                left_early = matches!(decision, Decision::Split { kept, quota } if kept >= quota);
                if left_early {
                    break;
                }
            }
            if let (false, Some(failure)) = (left_early, &tasks[split].key_failure) {
                return Some(failure);
            }
        }
        None
    }

    /// Reads one key of the split that was opened last.
    #[inline(never)]
    fn offer(&mut self, id: RecordId, reader: &mut Reader) -> Decision {
        let opened = self.reads.len();
        self.reads[opened - 1].1 += 1;
        reader.seen += 1;
        match &mut reader.kind {
            SamplerKind::Split { samples } => {
                self.kept.push(id);
                Decision::Split { kept: self.kept.len(), quota: opened * (*samples as usize / reader.splits) }
            }
            SamplerKind::Interval { freq } => self.offer_interval(id, reader.seen, *freq),
            SamplerKind::Random { freq, samples, .. } => {
                self.offer_random(id, freq, *samples, &mut reader.random)
            }
        }
    }

    #[inline]
    fn offer_interval(&mut self, id: RecordId, seen: usize, freq: f64) -> Decision {
        let kept = self.kept.len();
        let keep = (kept as f64 / seen as f64) < freq;
        if keep {
            self.kept.push(id);
        }
        Decision::Interval { kept, seen, freq, keep }
    }

    #[inline]
    fn offer_random(&mut self, id: RecordId, freq: &mut f64, room: u32, random: &mut JavaRandom) -> Decision {
        let (drawn, threshold) = (random.next_double(), *freq);
        let keep = drawn <= threshold;
        let mut replaces = None;
        if keep && self.kept.len() < room as usize {
            self.kept.push(id);
        } else if keep {
            replaces = Some(std::mem::replace(&mut self.kept[random.next_int(room) as usize], id));
            // Later keys push earlier ones out, so they are made less likely to be taken.
            *freq *= f64::from(room - 1) / f64::from(room);
        }
        Decision::Random { drawn, freq: threshold, keep, replaces }
    }

    /// Sorts the sample and picks `reducers - 1` evenly spaced keys from it.
    pub fn choose(&mut self, reducers: u32, records: &Records, order: &KeyOrder) -> Result<(), Halt> {
        let compare = |a: RecordId, b: RecordId| order.compare(records.record(a), records.record(b));
        self.sorted = self.kept.clone();
        sort::by_key(&mut self.sorted, records, order);
        self.step = self.sorted.len() as f32 / reducers as f32;
        for point in 1..reducers {
            let mut rank = self.ideal_rank(point);
            while let (Some(&last), Some(&id)) = (self.ranks.last(), self.sorted.get(rank))
                && last >= rank
                && compare(self.sorted[last], id).is_eq()
            {
                rank += 1;
            }
            if rank >= self.sorted.len() {
                return Err(Failure::too_few_samples(rank, self.sorted.len(), reducers).into());
            }
            self.ranks.push(rank);
        }
        Ok(())
    }

    /// `Math.round(step * point)`. The product is a 32-bit float, as in Hadoop; the rounding is exact.
    pub fn ideal_rank(&self, point: u32) -> usize {
        (f64::from(self.step * point as f32) + 0.5) as usize
    }

    pub fn split_points(&self) -> impl Iterator<Item = RecordId> {
        self.ranks.iter().map(|&rank| self.sorted[rank])
    }
}
