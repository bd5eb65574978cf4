//! A job's way through the phases, and what it leaves behind.

use super::failure::{Failure, Halt};
use super::hadoop::comparator::Comparators;
use super::host::{Host, Log, NoPrograms, Work, at_once};
use super::phases::combine::Combined;
use super::phases::map::MapTask;
use super::phases::partition::Partitioner;
use super::phases::sample::Sample;
use super::phases::sort::Runs;
use super::phases::split::Split;
use super::phases::{combine, group, map, merge, partition, reduce, sample, sort, split};
use super::records::Records;
use super::reduce_task::ReduceTask;
use crate::job::{JobError, ResolvedJob};

/// A job and all that became of it. After a failure, the later phases' members are empty.
pub struct Run {
    pub job: ResolvedJob,
    pub comparators: Comparators,
    pub splits: Vec<Split>,
    /// One for each split.
    pub map_tasks: Vec<MapTask>,
    /// The map's output in the order emitted, followed by the combiner's.
    pub records: Records,
    pub sample: Option<Sample>,
    /// Serialized keys: the partition file.
    pub split_points: Option<Vec<Vec<u8>>>,
    pub partitioner: Option<Partitioner>,
    /// Each map output record's reducer.
    pub partitions: Vec<u16>,
    pub sorted: Runs,
    /// One for each time that the combiner ran.
    pub combined: Vec<Combined>,
    pub reduce_tasks: Vec<ReduceTask>,
    /// The part files of a job without reducers.
    map_parts: Vec<Vec<u8>>,
    /// The processes that were started, in order. The host fills this in.
    pub logs: Vec<Log>,
    pub counters: Counters,
    pub failure: Option<Failure>,
}

/// Each phase stores its result before the next starts, so a run that fails shows how far it came.
async fn phases(run: &mut Run, host: &mut dyn Host) -> Result<(), Halt> {
    let Run { job, records, splits, map_tasks, sample, split_points, partitioner, partitions, .. } = run;
    *splits = split::run(job)?;
    *map_tasks = map::run(job, splits, records, host).await?;
    if job.reducers == 0 {
        run.map_parts = map::write_parts(job, splits, map_tasks, records)?;
        return Ok(());
    }
    *split_points = sample::run(job, map_tasks, records, host, sample)?;
    partition::run(job, splits, map_tasks, records, split_points, host, (partitioner, partitions))?;
    run.sorted = sort::run(job, map_tasks, records, partitions, host);
    run.combined = combine::run(job, map_tasks, &mut run.sorted, records, host).await?;
    run.reduce_tasks = merge::run(job, combine::spills(&mut run.sorted, &mut run.combined), records, host);
    group::run(job, &mut run.reduce_tasks, records);
    reduce::run(job, &mut run.reduce_tasks, records, host).await
}

impl Run {
    /// Runs `job`. A job that would fail on Hadoop still gives a run, with its `failure` set; only
    /// a job past one of the limits is an error.
    pub async fn on(job: ResolvedJob, host: &mut dyn Host) -> Result<Self, JobError> {
        let mut run = Self {
            comparators: Comparators::new(&job),
            splits: Vec::new(),
            map_tasks: Vec::new(),
            records: Records::new(&job),
            sample: None,
            split_points: None,
            partitioner: None,
            partitions: Vec::new(),
            sorted: Runs::default(),
            combined: Vec::new(),
            reduce_tasks: Vec::new(),
            map_parts: Vec::new(),
            logs: Vec::new(),
            counters: Counters::default(),
            failure: None,
            job,
        };
        match phases(&mut run, host).await {
            Ok(()) => {}
            Err(Halt::Failed(failure)) => {
                run.failure = Some(*failure);
                run.reduce_tasks.clear();
                if run.map_tasks.is_empty() {
                    let lines = |task: usize| run.splits[task].lines(run.file_text(task)).count() as u64;
                    run.map_tasks =
                        (0..run.splits.len()).map(|task| MapTask::unfinished(lines(task))).collect();
                }
            }
            Err(Halt::OverLimit(error)) => return Err(error),
        }
        run.counters = Counters::of(&run);
        Ok(run)
    }

    /// Runs a job that has no programs.
    pub fn new(job: ResolvedJob, progress: &mut dyn FnMut(Work)) -> Result<Self, JobError> {
        at_once(Self::on(job, &mut NoPrograms(progress)))
    }

    /// The sorted runs as they leave the map tasks: combined, if there is a combiner.
    pub fn spills(&self) -> &Runs {
        self.combined.last().map_or(&self.sorted, |combined| &combined.runs)
    }

    pub fn is_combined(&self) -> bool {
        !self.combined.is_empty()
    }

    /// Whether a reducer is a program that reads lines, rather than a call for each group.
    pub fn has_stream_reducer(&self) -> bool {
        self.job.programs.reduce.is_some()
    }

    pub fn part_lines(&self, part: usize) -> usize {
        let of_map = || self.map_parts.get(part).map_or(0, |bytes| memchr::memchr_iter(b'\n', bytes).count());
        self.reduce_tasks.get(part).map_or_else(of_map, ReduceTask::line_count)
    }

    /// How many records the map emitted. Ids from here on are the combiner's.
    pub fn mapped(&self) -> u32 {
        self.map_tasks.last().map_or(0, |task| task.records.end)
    }

    /// Each part file's name and bytes.
    pub fn parts(&self) -> impl Iterator<Item = (String, &[u8])> {
        let parts = self.reduce_tasks.iter().map(|task| &task.output).chain(&self.map_parts);
        let written =
            parts.enumerate().filter(|(_, bytes)| !bytes.is_empty() || !self.job.programs.lazy_output);
        written.map(|(number, bytes)| (self.job.part_name(number), &bytes[..]))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counters {
    pub map_input_records: u64,
    pub map_output_records: u64,
    pub map_output_bytes: u64,
    pub combine_input_records: u64,
    pub combine_output_records: u64,
    pub reduce_input_groups: u64,
    pub reduce_input_records: u64,
    pub reduce_output_records: u64,
}

impl Counters {
    fn of(run: &Run) -> Self {
        let reduced =
            |count: fn(&ReduceTask) -> usize| run.reduce_tasks.iter().map(count).sum::<usize>() as u64;
        let combined: usize = run.combined.iter().map(|pass| pass.runs.ids.len()).sum();
        Self {
            map_input_records: run.map_tasks.iter().map(|task| task.lines).sum(),
            map_output_records: run.mapped().into(),
            // Without reducers nothing is serialized for a shuffle.
            map_output_bytes: if run.job.reducers > 0 {
                run.map_tasks.iter().map(|task| task.bytes).sum()
            } else {
                0
            },
            // Each pass reads what the one before it wrote.
            combine_input_records: (run.sorted.ids.len() + combined - run.spills().ids.len()) as u64,
            combine_output_records: combined as u64,
            reduce_input_groups: reduced(ReduceTask::group_count),
            reduce_input_records: reduced(|task| task.records_counted),
            reduce_output_records: reduced(ReduceTask::line_count),
        }
    }

    pub fn named(&self) -> [(&'static str, u64); 8] {
        [
            ("MAP_INPUT_RECORDS", self.map_input_records),
            ("MAP_OUTPUT_RECORDS", self.map_output_records),
            ("MAP_OUTPUT_BYTES", self.map_output_bytes),
            ("COMBINE_INPUT_RECORDS", self.combine_input_records),
            ("COMBINE_OUTPUT_RECORDS", self.combine_output_records),
            ("REDUCE_INPUT_GROUPS", self.reduce_input_groups),
            ("REDUCE_INPUT_RECORDS", self.reduce_input_records),
            ("REDUCE_OUTPUT_RECORDS", self.reduce_output_records),
        ]
    }
}
