//! The combiner: a reducer run on each sorted run before it leaves the map task, so that fewer
//! records cross the network.
//!
//! Hadoop may run it any number of times, or never, so it must not change the job's result. What it
//! writes stays in the run that it came from, and is neither partitioned nor sorted again.

use std::mem::take;

use super::group;
use super::map::MapTask;
use super::reduce::key_after_loop;
use super::sort::Runs;
use crate::engine::failure::Halt;
use crate::engine::fast::batches::BATCH;
use crate::engine::fast::bytes;
use crate::engine::fast::repeats::SetFolds;
use crate::engine::hadoop::comparator::Comparators;
use crate::engine::hadoop::fold::Fold;
use crate::engine::hadoop::pipe;
use crate::engine::host::{Host, Task, Work};
use crate::engine::records::{RecordId, Records};
use crate::job::{Program, Reduce, ResolvedJob, limits};

/// How many records a combiner may have dropped before the one with the key that it prints.
const SOURCES_SEARCHED: usize = 64;

/// One pass of the combiner over every run.
pub struct Combined {
    pub runs: Runs,
    /// For each of `runs.ids`, where the records behind it end in the pass's input.
    pub(in crate::engine) read: Vec<u32>,
}

pub async fn run(
    job: &ResolvedJob,
    tasks: &[MapTask],
    sorted: &mut Runs,
    records: &mut Records,
    host: &mut dyn Host,
) -> Result<Vec<Combined>, Halt> {
    let mut passes = Vec::new();
    for _ in 0..job.combiner_passes() {
        host.begin(Work::Combine);
        let input = spills(sorted, &mut passes);
        let pass = match (&job.programs.combine, &job.combine) {
            (Some(program), _) => through_program(program, input, records, host).await?,
            (None, Some(kind)) => by_calls(job, kind, tasks, input, records)?,
            (None, None) => break,
        };
        passes.push(pass);
    }
    Ok(passes)
}

/// The runs as the last of the `passes` left them.
pub fn spills<'a>(sorted: &'a mut Runs, passes: &'a mut [Combined]) -> &'a mut Runs {
    passes.last_mut().map_or(sorted, |pass| &mut pass.runs)
}

/// One call for each group of equal keys, which writes one record.
#[inline(never)]
fn by_calls(
    job: &ResolvedJob,
    kind: &Reduce,
    tasks: &[MapTask],
    input: &mut Runs,
    records: &mut Records,
) -> Result<Combined, Halt> {
    let Comparators { sort, combine: grouping, .. } = Comparators::new(job);
    let differences = take(&mut input.notes).differences;
    let mut pass = Combined::new(input);
    let mut record = Vec::new();
    let mut folds = SetFolds::default();
    for (task, run) in input.ranges() {
        let repeats = tasks[task].repeats.as_ref().filter(|repeats| repeats.shows_groups(&sort, &grouping));
        if let (Some(repeats), None) = (repeats, job.tie_seed) {
            folds.turn_to(kind, repeats, records);
        }
        let (ids, differences) = (&input.ids[run.clone()], differences.get(run.clone()).unwrap_or_default());
        let bounds = group::after_sort(ids, differences, records, &sort, &grouping);
        for first in (1..bounds.len()).step_by(BATCH) {
            // Looking up many calls' keys and folds together lets the waits for memory overlap.
            let bounds = &bounds[first - 1..bounds.len().min(first + BATCH)];
            let groups: Vec<_> =
                bounds.windows(2).map(|ends| &ids[ends[0] as usize..ends[1] as usize]).collect();
            let keys: Vec<_> = groups.iter().map(|group| key_after_loop(group, job.api)).collect();
            for (call, known) in folds.of(&groups, records).into_iter().enumerate() {
                records.read_ahead(&keys, call);
                let fold = known.unwrap_or_else(|| Fold::of(kind, groups[call], records));
                write(kind, keys[call], fold, records, &mut record);
                pass.add(records, run.start + bounds[call + 1] as usize)?;
            }
        }
        pass.end_run();
    }
    Ok(pass)
}

/// Writes a call's record onto the end of `records`, by way of the buffer `record`.
#[inline(never)]
fn write(kind: &Reduce, key: RecordId, fold: Fold, records: &mut Records, record: &mut Vec<u8>) {
    record.clear();
    bytes::append(record, records.key(key));
    fold.result(kind, records).write(record);
    bytes::append(&mut records.bytes, record);
}

/// A new process for each run that has records.
async fn through_program(
    program: &Program,
    input: &Runs,
    records: &mut Records,
    host: &mut dyn Host,
) -> Result<Combined, Halt> {
    let filled = input.ranges().filter(|(_, run)| !run.is_empty());
    let tasks =
        filled.map(|(number, run)| Task { number, stdin: pipe::stdin(program, &input.ids[run], records) });
    let mut printed = host.run(program, tasks.collect()).await?.into_iter();
    let mut pass = Combined::new(input);
    for (_, run) in input.ranges() {
        let printed = if run.is_empty() { None } else { printed.next() }.unwrap_or_default();
        let (mut lines, mut read) = (pipe::records(program, &printed.stdout).peekable(), run.start);
        while let Some([key, value]) = lines.next() {
            pipe::serialize([key, value], records);
            pass.add(records, read)?;
            let is_last_of_key = lines.peek().is_none_or(|[next, _]| *next != key);
            read += count_sources(&input.ids[read..run.end], records.len() - 1, is_last_of_key, records);
            *pass.read.last_mut().expect("it was just added") = read as u32;
        }
        pass.end_run();
    }
    Ok(pass)
}

/// How many of the records in `rest` the record `printed` stands for. A program does not say, and it
/// prints a key's line only after reading further. So these are the records with its key or, if it
/// has a new key, with the next one.
fn count_sources(rest: &[RecordId], printed: RecordId, is_last_of_key: bool, records: &Records) -> usize {
    let same_key = |a: RecordId, b: RecordId| records.key(a) == records.key(b);
    let first = rest.iter().take(SOURCES_SEARCHED).position(|&id| same_key(id, printed)).unwrap_or(0);
    let equal = rest[first..].iter().take_while(|&&id| same_key(id, rest[first]));
    first + equal.take(if is_last_of_key { usize::MAX } else { 1 }).count()
}

impl Combined {
    fn new(input: &Runs) -> Self {
        Self { runs: Runs { bounds: vec![0], reducers: input.reducers, ..Runs::default() }, read: Vec::new() }
    }

    /// Takes the record that has just been written onto the end of `records`.
    fn add(&mut self, records: &mut Records, read: usize) -> Result<(), Halt> {
        // Every pass may be as large as the map's output, but the arena must stay within wasm's reach.
        if self.runs.ids.len() == limits::RECORDS as usize || records.bytes.len() > 2 * limits::OUTPUT_BYTES {
            return Err(records.over_limit().into());
        }
        let id: RecordId = records.close();
        self.runs.ids.push(id);
        self.read.push(read as u32);
        Ok(())
    }

    fn end_run(&mut self) {
        self.runs.bounds.push(self.runs.ids.len() as u32);
    }
}
