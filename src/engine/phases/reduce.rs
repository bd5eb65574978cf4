//! The reduce: one call for each group, and the lines that the calls write to the reducer's part file.
//!
//! A call is handed one key object and an iterator over the values. Under `mapred` the key stays the
//! group's first. Under `mapreduce` each value read overwrites it with that value's own key.
//!
//! A reducer that is a program gets no calls. It is started once, reads all its records as one
//! stream, and has to notice by itself where the key changes.

use std::ops::Range;

use crate::engine::failure::Halt;
use crate::engine::fast::{batches, bytes};
use crate::engine::hadoop::fold::Fold;
use crate::engine::hadoop::pipe;
use crate::engine::hadoop::text_output::{self, TextOutput};
use crate::engine::hadoop::writable::Datum;
use crate::engine::host::{Host, Task, Work};
use crate::engine::records::{ReadAhead, RecordId, Records};
use crate::engine::reduce_task::{OutputLine, ReduceTask};
use crate::job::{Api, JobError, Program, Reduce, ResolvedJob};

/// How many lines it takes to judge how large a part file will get.
const ESTIMATE_AFTER: usize = 2048;

pub async fn run(
    job: &ResolvedJob,
    tasks: &mut [ReduceTask],
    records: &Records,
    host: &mut dyn Host,
) -> Result<(), Halt> {
    host.begin(Work::Reduce);
    match &job.programs.reduce {
        Some(program) => as_streams(job, program, tasks, records, host).await,
        None => Ok(by_calls(job, tasks, records)?),
    }
}

#[inline(never)]
fn by_calls(job: &ResolvedJob, tasks: &mut [ReduceTask], records: &Records) -> Result<(), JobError> {
    let mut output = TextOutput::new(job);
    for task in tasks {
        let (merged, lines) = (&task.merged, &mut task.lines);
        let mut reducer = Reducer {
            job,
            records,
            merged,
            output: &mut output,
            lines,
            values_read: 0,
            ahead: ReadAhead::default(),
        };
        for ends in task.group_bounds.windows(2) {
            reducer.call(ends[0] as usize..ends[1] as usize)?;
        }
        // The new API also counts the values that it skips on the reducer's behalf.
        task.records_counted = if job.api == Api::Mapred { reducer.values_read } else { merged.len() };
        task.output = output.close();
    }
    Ok(())
}

struct Reducer<'a, 'job> {
    job: &'job ResolvedJob,
    records: &'a Records,
    merged: &'a [RecordId],
    output: &'a mut TextOutput<'job>,
    lines: &'a mut Vec<OutputLine>,
    values_read: usize,
    ahead: ReadAhead,
}

impl Reducer<'_, '_> {
    /// One call of `reduce`, for the records at these positions.
    #[inline(never)]
    fn call(&mut self, group: Range<usize>) -> Result<(), JobError> {
        let (records, ids) = (self.records, &self.merged[group.clone()]);
        self.ahead.cover(records, self.merged, group.start);
        match &self.job.reduce {
            Reduce::Identity => self.write_each(group),
            Reduce::First { n } => self.write_each(group.start..group.start + group.len().min(*n as usize)),
            Reduce::List { join } => {
                let list = list(ids, join, records, self.output.room)?;
                self.write(group, Some(Datum::Text(&list)))
            }
            kind => self.write(group, Some(fold(kind, ids, records))),
        }
    }

    #[inline(always)]
    fn write_each(&mut self, wanted: Range<usize>) -> Result<(), JobError> {
        for position in wanted.clone() {
            self.ahead.cover(self.records, self.merged, position);
            self.write(wanted.start..position + 1, self.records.value(self.merged[position]))?;
        }
        Ok(())
    }

    /// Writes the key object as it is once the call has `read` these records, and notes how far that is.
    #[inline(never)]
    fn write(&mut self, read: Range<usize>, value: Option<Datum>) -> Result<(), JobError> {
        let key = key_after_loop(&self.merged[read.clone()], self.job.api);
        let end = self.output.write(self.records.onward(key), value)?;
        let read_before = self.lines.last().map_or(0, |line| line.read as usize);
        self.values_read += read.end - read.start.max(read_before);
        self.lines.push(OutputLine { end, read: read.end as u32 });
        if self.lines.len() == ESTIMATE_AFTER {
            self.make_room(read.end);
        }
        Ok(())
    }

    #[cold]
    fn make_room(&mut self, read: usize) {
        // The keys that sort first may well be shorter than the rest, so this goes by bytes.
        let [done, total] = [&self.merged[..read], self.merged].map(|ids| self.records.rough_size(ids));
        batches::make_room(&mut self.output.bytes, done, total, self.output.room);
        batches::make_room(self.lines, read, self.merged.len(), self.merged.len());
    }
}

/// The record whose key the key object holds once value `index` has been read.
#[inline(always)]
pub fn key_while_reading(group: &[RecordId], index: usize, api: Api) -> RecordId {
    match api {
        Api::Mapreduce => group[index],
        Api::Mapred => group[0],
    }
}

#[inline(always)]
pub fn key_after_loop(group: &[RecordId], api: Api) -> RecordId {
    key_while_reading(group, group.len() - 1, api)
}

/// A group's count, sum, least, greatest or mean.
pub fn fold<'a>(kind: &Reduce, group: &[RecordId], records: &'a Records) -> Datum<'a> {
    Fold::of(kind, group, records).result(kind, records)
}

/// All the values as one text, of at most `room` bytes.
#[inline(never)]
pub fn list(group: &[RecordId], join: &str, records: &Records, room: usize) -> Result<Vec<u8>, JobError> {
    let mut list = Vec::new();
    for (index, value) in group.iter().filter_map(|&id| records.value(id)).enumerate() {
        records.read_ahead(group, index);
        if index > 0 {
            bytes::append(&mut list, join.as_bytes());
        }
        value.print(&mut list);
        if list.len() > room {
            return Err(text_output::over_limit());
        }
    }
    Ok(list)
}

async fn as_streams(
    job: &ResolvedJob,
    program: &Program,
    tasks: &mut [ReduceTask],
    records: &Records,
    host: &mut dyn Host,
) -> Result<(), Halt> {
    let stdins = tasks.iter().map(|task| pipe::stdin(program, &task.merged, records));
    let batch = stdins.enumerate().map(|(number, stdin)| Task { number, stdin }).collect();
    let mut output = TextOutput::new(job);
    for (task, printed) in tasks.iter_mut().zip(host.run(program, batch).await?) {
        (task.is_stream, task.records_counted) = (true, task.merged.len());
        // Hadoop starts a reducer that gets no records, but throws away what it prints.
        if task.merged.is_empty() {
            continue;
        }
        for (line, [key, value]) in pipe::records(program, &printed.stdout).enumerate() {
            let read = printed.read_before(line, task.merged.len()) as u32;
            let value = (!program.prints_keys_only).then_some(value);
            task.lines.push(OutputLine { end: output.write_texts(key, value)?, read });
        }
        task.output = output.close();
    }
    Ok(())
}
