//! The partitioner: the function that gives each record its reducer, inside the map task.
//!
//! Hadoop hands it the key, the value and the number of reducers, and nothing about any other record.
//! These all read the key alone, so keys that must meet in one reduce call have to give the same answer.

use super::map::MapTask;
use super::split::{LineNumbers, Split};
use crate::engine::failure::{Failure, Halt};
use crate::engine::fast::repeats::route;
use crate::engine::hadoop::comparator::select;
use crate::engine::hadoop::key_fields;
use crate::engine::hadoop::total_order::TotalOrder;
pub use crate::engine::hadoop::working::Working;
use crate::engine::hadoop::writable::{self, fold_hash, hash_bytes};
use crate::engine::host::{Host, Work};
use crate::engine::records::Records;
use crate::job::key_fields::KeySpec;
use crate::job::{self, Partition, ResolvedJob, Selector, Writable};

/// Builds the partitioner, and notes each record's reducer for as long as the map tasks get on.
#[inline(never)]
pub fn run(
    job: &ResolvedJob,
    splits: &[Split],
    tasks: &[MapTask],
    records: &Records,
    split_points: &Option<Vec<Vec<u8>>>,
    host: &mut dyn Host,
    (partitioner, partitions): (&mut Option<Partitioner>, &mut Vec<u16>),
) -> Result<(), Halt> {
    // It is the map tasks that build the partitioner, so without any it cannot fail.
    if tasks.is_empty() {
        return Ok(());
    }
    host.begin(Work::Partition);
    let partitioner = partitioner.insert(Partitioner::new(job, split_points.as_deref().unwrap_or_default())?);
    *partitions = vec![0; records.len() as usize];
    for (task, split) in tasks.iter().zip(splits) {
        let emitted = task.failure.as_ref().and_then(|failure| failure.record).unwrap_or(task.records.end);
        let reducer = |id| partitioner.reducer(records.onward(id));
        let (routed, failure) =
            match route(task.records.start..emitted, task.repeats.as_ref(), records, reducer, partitions) {
                Ok(()) => (emitted, task.failure.clone()),
                Err(id) => {
                    let line = records.origin(id).0;
                    (id, Some(Failure::empty_key(id, LineNumbers::default().place(job, split.file, line))))
                }
            };
        if let Some(failure) = failure {
            partitions.truncate(routed as usize);
            return Err(failure.into());
        }
    }
    Ok(())
}

enum Rule {
    OnlyReducer,
    Hash(Vec<Selector>),
    FirstChar,
    KeyFields { specs: Vec<KeySpec>, separator: u8 },
    TotalOrder(TotalOrder),
}

pub struct Partitioner {
    rule: Rule,
    types: Vec<Writable>,
    reducers: u32,
}

impl Partitioner {
    /// `split_points` matter only to a total order.
    pub fn new(job: &ResolvedJob, split_points: &[Vec<u8>]) -> Result<Self, Halt> {
        let rule = match &job.partition {
            // Hadoop builds no partitioner for one reducer, so a broken one goes unnoticed.
            _ if job.reducers == 1 => Rule::OnlyReducer,
            Partition::Hash { on } => Rule::Hash(on.clone().unwrap_or_else(|| job.map.whole_key())),
            Partition::FirstChar => Rule::FirstChar,
            Partition::KeyFields { options } => Rule::KeyFields {
                specs: job::key_fields::parse(options).expect("the job was checked"),
                separator: job.key_field_byte(),
            },
            Partition::TotalOrder { natural_order, .. } => {
                Rule::TotalOrder(TotalOrder::new(job, split_points, *natural_order)?)
            }
        };
        Ok(Self { rule, types: job.map.key_types(), reducers: job.reducers })
    }

    /// Hadoop's default, `HashPartitioner`, for the job's keys.
    pub fn hashing(job: &ResolvedJob) -> Self {
        Self { rule: Rule::Hash(job.map.whole_key()), types: job.map.key_types(), reducers: job.reducers }
    }

    /// What [`Partitioner::partition`] gives, without the working.
    #[inline(always)]
    pub fn reducer(&self, key: &[u8]) -> Option<u32> {
        match &self.rule {
            Rule::TotalOrder(total_order) => Some(total_order.reducer(key) as u32),
            _ => self.reducer_by_hash(key),
        }
    }

    #[inline(never)]
    fn reducer_by_hash(&self, key: &[u8]) -> Option<u32> {
        self.partition(key, &mut |_| {})
    }

    /// The reducer for `key`, telling `note` each step. `None` if `first_char` finds no character.
    #[inline(always)]
    pub fn partition(&self, key: &[u8], note: &mut impl FnMut(Working)) -> Option<u32> {
        let hash = match &self.rule {
            Rule::OnlyReducer => return Some(0),
            Rule::TotalOrder(total_order) => return Some(total_order.partition(key, note) as u32),
            Rule::FirstChar => return Some(self.modulo(self.first_char(key, note)?.into(), note)),
            Rule::KeyFields { specs, separator } => self.hash_key_fields(key, specs, *separator, note),
            Rule::Hash(selectors) => selectors.iter().fold(0, |hash, selector| {
                let (datum, span) = select(selector, key, &self.types);
                let hash_code = datum.hash_code();
                let so_far = fold_hash(hash, hash_code);
                note(Working::Hashed { selector: *selector, span, hash_code, so_far });
                so_far
            }),
        };
        let masked = (hash & i32::MAX) as u32;
        note(Working::Masked { hash, masked });
        Some(self.modulo(masked, note))
    }

    fn modulo(&self, number: u32, note: &mut impl FnMut(Working)) -> u32 {
        note(Working::Modulo { number });
        number % self.reducers
    }

    /// `toString().charAt(0)`: a UTF-16 unit, so only half of a character beyond U+FFFF.
    #[inline(never)]
    fn first_char(&self, key: &[u8], note: &mut impl FnMut(Working)) -> Option<u16> {
        let chars = (self.types[0] == Writable::Text).then_some([1, 1]);
        let (datum, span) = select(&Selector { chars, ..Selector::slot(1) }, key, &self.types);
        let letter = match datum {
            writable::Datum::Text(text) => str::from_utf8(text).ok()?.chars().next()?,
            number => number.text().chars().next()?,
        };
        let unit = letter.encode_utf16(&mut [0; 2])[0];
        note(Working::FirstChar { span, letter, unit });
        Some(unit)
    }

    #[inline(never)]
    fn hash_key_fields(
        &self,
        key: &[u8],
        specs: &[KeySpec],
        separator: u8,
        note: &mut impl FnMut(Working),
    ) -> i32 {
        let mut buffer = Vec::new();
        let printed = if self.types == [Writable::Text] {
            &key[writable::content(key, 0, Writable::Text)]
        } else {
            writable::print_key(key, &self.types, &mut buffer);
            &buffer
        };
        if specs.is_empty() {
            // With no options at all, Hadoop takes the Java string's own hash.
            let units = String::from_utf8_lossy(printed);
            return units.encode_utf16().fold(0, |hash, unit| fold_hash(hash, unit.into()));
        }
        specs.iter().fold(0, |hash, spec| {
            let span = key_fields::select(printed, spec, separator).filter(|span| span.start <= span.end);
            let so_far = hash_bytes(hash, &printed[span.clone().unwrap_or_default()]);
            note(Working::KeyField { spec: *spec, span, so_far });
            so_far
        })
    }
}
