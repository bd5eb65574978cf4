//! The map: one task for each split turns its lines into records, each a key and a value.
//!
//! The built-in mapper cuts a line into fields, arranges the fields in rows, and makes one record
//! of each row. A mapper that is a program reads the lines, and prints a line for each record.

use std::ops::Range;

use super::split::{self, LineNumbers, Split};
use crate::engine::failure::{Failure, Halt};
use crate::engine::fast::bytes;
use crate::engine::fast::copies::RepeatedRows;
use crate::engine::fast::repeats::{Repeats, size};
use crate::engine::hadoop::pipe;
use crate::engine::hadoop::text_output::TextOutput;
use crate::engine::hadoop::writable::{Datum, skip_chars};
use crate::engine::host::{Host, Task, Work};
use crate::engine::records::{RecordId, Records};
use crate::engine::skip::Rule;
use crate::job::{Emit, Fields, JobError, Program, ResolvedJob, Skipped, Slot, Source, limits};

#[derive(Default)]
pub struct MapTask {
    pub records: Range<RecordId>,
    /// Lines read, empty and skipped ones included.
    pub lines: u64,
    /// The size of its records, serialized.
    pub bytes: u64,
    pub skipped: Skipped,
    /// The first key or value that could not be made.
    pub failure: Option<Failure>,
    /// The first key that could not be made. A sampler reads no values, so only this stops it.
    pub key_failure: Option<Failure>,
    pub(super) repeats: Option<Repeats>,
}

impl MapTask {
    /// Of a job whose mapper has failed.
    pub fn unfinished(lines: u64) -> Self {
        Self { lines, ..Self::default() }
    }
}

/// Hadoop samples before it maps. Here the sampler reads the map's keys instead of parsing the input
/// twice, so a bad line is only noted in its task, and fails the job where Hadoop would have met it.
pub async fn run(
    job: &ResolvedJob,
    splits: &[Split],
    records: &mut Records,
    host: &mut dyn Host,
) -> Result<Vec<MapTask>, Halt> {
    host.begin(Work::Map);
    let mut tasks = match &job.programs.map {
        Some(program) => through_program(job, program, splits, records, host).await?,
        None => {
            let mut mapper = Mapper::new(job, records);
            splits.iter().map(|split| mapper.run(split)).collect::<Result<_, _>>()?
        }
    };
    for task in &mut tasks {
        task.repeats = Repeats::find(records, task.records.clone());
        task.bytes = size(task.records.clone(), task.repeats.as_ref(), records);
    }
    if tasks.iter().map(|task| task.bytes).sum::<u64>() > limits::OUTPUT_BYTES as u64 {
        return Err(records.over_limit().into());
    }
    Ok(tasks)
}

/// Cuts `line` into `fields`, reusing the list.
#[inline(always)]
pub fn cut<'a>(line: &'a [u8], by: &Fields, fields: &mut Vec<&'a [u8]>) {
    fields.clear();
    if line.is_empty() {
        return;
    }
    match by {
        Fields::Line => fields.push(line),
        Fields::Table(_) => unreachable!("the import turns a table into lines"),
        Fields::Whitespace => {
            let mut start = 0;
            bytes::find_all(line, b' ', b'\t', |at| {
                if at > start {
                    fields.push(&line[start..at]);
                }
                start = at + 1;
            });
            if start < line.len() {
                fields.push(&line[start..]);
            }
        }
        Fields::Separator { separator } => {
            let (separator, mut start) = (separator.as_bytes(), 0);
            bytes::find_all(line, separator[0], separator[0], |at| {
                if separator.len() == 1 || at >= start && line[at..].starts_with(separator) {
                    fields.push(&line[start..at]);
                    start = at + separator.len();
                }
            });
            fields.push(&line[start..]);
        }
        Fields::Widths { widths } => {
            let mut start = 0;
            for &width in widths {
                let end = skip_chars(line, start, width);
                fields.push(&line[start..end]);
                start = end;
            }
            fields.push(&line[start..]);
        }
    }
}

/// How many neighbouring fields, of a line's `fields`, make one row.
#[inline(always)]
pub fn row_width(emit: Emit, fields: usize) -> usize {
    match emit {
        Emit::Row => fields.max(1),
        Emit::Each => 1,
        Emit::Pairs => 2,
    }
}

struct Mapper<'a> {
    job: &'a ResolvedJob,
    records: &'a mut Records,
    skip: Option<Rule>,
    repeated: RepeatedRows<'a>,
    line_numbers: LineNumbers,
    /// The task at work, its split, and that split's file.
    task: MapTask,
    split: Split,
    text: &'a [u8],
    header_end: usize,
    /// The value, if it is the same for every record.
    constant: Option<Datum<'a>>,
    /// The size of the splits that are done.
    input_read: usize,
    joined: Vec<u8>,
}

/// Why a slot could not be written.
enum Misfit {
    Bad(Box<Failure>),
    TooLarge,
}

impl<'a> Mapper<'a> {
    fn new(job: &'a ResolvedJob, records: &'a mut Records) -> Self {
        let (skip, line_numbers, task, split) =
            (Rule::new(&job.map), LineNumbers::default(), MapTask::default(), Split::default());
        let constant = job.map.value.as_ref().and_then(|slot| match &slot.source {
            Source::Const { text } => Datum::parse(text.as_bytes(), slot.writable),
            _ => None,
        });
        Self {
            job,
            constant,
            records,
            skip,
            repeated: RepeatedRows::new(&job.map),
            line_numbers,
            task,
            split,
            text: &[],
            header_end: 0,
            input_read: 0,
            joined: Vec::new(),
        }
    }

    fn run(&mut self, split: &Split) -> Result<MapTask, JobError> {
        let text = self.job.input.files[split.file].text.as_bytes();
        if split.start == 0 {
            self.header_end = self.skip.as_ref().map_or(0, |skip| skip.header_end(text));
        }
        (self.split, self.text) = (*split, text);
        let first = self.records.len();
        let mut fields = Vec::new();
        for line in split.lines(text) {
            self.map(&text[line.clone()], line.start, &mut fields)?;
            if self.task.key_failure.is_some() {
                break;
            }
        }
        self.input_read += split.length;
        Ok(MapTask { records: first..self.records.len(), ..std::mem::take(&mut self.task) })
    }

    /// One call of `map`, for the line at the offset `start`.
    #[inline(never)]
    fn map(&mut self, line: &'a [u8], start: usize, fields: &mut Vec<&'a [u8]>) -> Result<(), JobError> {
        let map = &self.job.map;
        self.task.lines += 1;
        if let Some(skip) = &self.skip
            && let Some(reason) = skip.line(line, start, self.header_end)
        {
            reason.count(&mut self.task.skipped);
            return Ok(());
        }
        self.records.begin_line(start, self.input_read + start - self.split.start);
        cut(line, &map.fields, fields);
        let (width, mut next) = (row_width(map.emit, fields.len()), 0);
        loop {
            // A row that has come before needs no record of its own.
            next = self.repeated.copy((fields, width), next, self.text, self.records)?;
            let Some(row) = fields.get(next..next + width) else { return Ok(()) };
            if let Some(skip) = &self.skip
                && let Some(reason) = skip.row(row)
            {
                reason.count(&mut self.task.skipped);
            } else if !self.emit(row, start)? {
                return Ok(());
            }
            next += 1;
        }
    }

    /// Makes a record of `row`. False if there is no key to be had, which ends the task.
    #[inline(always)]
    fn emit(&mut self, row: &[&[u8]], start: usize) -> Result<bool, JobError> {
        let map = &self.job.map;
        for slot in &map.key {
            if let Err(misfit) = self.write(slot, row) {
                self.task.key_failure = Some(self.fail(misfit, start)?);
                self.records.bytes.truncate(self.records.stored_bytes());
                return Ok(false);
            }
        }
        if let Some(value) = self.constant {
            value.write_within(&[], &mut self.records.bytes);
        } else if let Some(slot) = &map.value
            && let Err(misfit) = self.write(slot, row)
        {
            self.fail(misfit, start)?;
            // A stand-in, so that a sampler can still read the key.
            Datum::zero(slot.writable).write(&mut self.records.bytes);
        }
        self.records.close_mapped()?;
        Ok(true)
    }

    #[inline(always)]
    fn write(&mut self, slot: &Slot, row: &[&[u8]]) -> Result<(), Misfit> {
        let room = limits::OUTPUT_BYTES.saturating_sub(self.records.bytes.len());
        let text = match &slot.source {
            Source::Const { text } => text.as_bytes(),
            Source::Columns { .. } => unreachable!("the import turns columns into fields"),
            Source::Fields { from, .. } if from.len() == 1 => field(row, from[0])?,
            Source::Fields { from, join } => joined(row, from, join, room, &mut self.joined)?,
        };
        if text.len() > room {
            return Err(Misfit::TooLarge);
        }
        match Datum::parse(text, slot.writable) {
            Some(datum) => datum.write_within(self.text, &mut self.records.bytes),
            None => return Err(Misfit::Bad(Failure::bad_number(text, slot.writable).into())),
        }
        Ok(())
    }

    /// Notes the task's first failure, and gives this one with its place.
    #[cold]
    fn fail(&mut self, misfit: Misfit, start: usize) -> Result<Failure, JobError> {
        let Misfit::Bad(failure) = misfit else { return Err(self.records.over_limit()) };
        let failure =
            failure.at(self.records.len(), self.line_numbers.place(self.job, self.split.file, start));
        self.task.failure.get_or_insert_with(|| failure.clone());
        self.repeated.stop(self.records);
        Ok(failure)
    }
}

#[inline(always)]
fn field<'a>(row: &[&'a [u8]], position: u32) -> Result<&'a [u8], Misfit> {
    match row.get(position as usize - 1) {
        Some(field) => Ok(field),
        None => Err(Misfit::Bad(Failure::missing_field(position, row.len()).into())),
    }
}

#[inline(never)]
fn joined<'a>(
    row: &[&[u8]],
    from: &[u32],
    join: &str,
    room: usize,
    text: &'a mut Vec<u8>,
) -> Result<&'a [u8], Misfit> {
    text.clear();
    for (index, &position) in from.iter().enumerate() {
        if index > 0 {
            bytes::append(text, join.as_bytes());
        }
        bytes::append(text, field(row, position)?);
        if text.len() > room {
            return Err(Misfit::TooLarge);
        }
    }
    Ok(text)
}

/// A process for each split, even an empty one. Whatever ended a line in the file, it gets an LF.
async fn through_program(
    job: &ResolvedJob,
    program: &Program,
    splits: &[Split],
    records: &mut Records,
    host: &mut dyn Host,
) -> Result<Vec<MapTask>, Halt> {
    let (mut batch, mut line_starts) = (Vec::new(), Vec::new());
    for (number, split) in splits.iter().enumerate() {
        let exact = job.programs.exact_input.iter().find(|(file, _)| *file == split.file);
        let text = exact.map_or(job.input.files[split.file].text.as_bytes(), |(_, data)| data.bytes());
        let (mut stdin, mut starts) = (Vec::with_capacity(split.length), Vec::new());
        for line in split.lines(text) {
            starts.push(line.start);
            pipe::feed(program, job.programs.input_format, &text[line.clone()], line.start, &mut stdin);
        }
        batch.push(Task { number, stdin });
        line_starts.push(starts);
    }
    let (mut tasks, mut input_read) = (Vec::new(), 0);
    for ((printed, starts), split) in host.run(program, batch).await?.into_iter().zip(line_starts).zip(splits)
    {
        let (first, mut last_start) = (records.len(), None);
        for (line, record) in pipe::records(program, &printed.stdout).enumerate() {
            let last_read = printed.read_before(line, starts.len()).saturating_sub(1);
            let start = starts.get(last_read).copied().unwrap_or(split.start);
            if last_start.replace(start) != Some(start) {
                records.begin_line(start, input_read + start - split.start);
            }
            pipe::serialize(record, records);
            records.close_mapped()?;
        }
        input_read += split.length;
        tasks.push(MapTask {
            records: first..records.len(),
            lines: starts.len() as u64,
            ..MapTask::default()
        });
    }
    Ok(tasks)
}

/// A job without reducers has no shuffle: each map task writes a part file, in the order emitted.
pub fn write_parts(
    job: &ResolvedJob,
    splits: &[Split],
    tasks: &[MapTask],
    records: &Records,
) -> Result<Vec<Vec<u8>>, Halt> {
    if let Some(failure) = tasks.iter().find_map(|task| task.failure.as_ref()) {
        return Err(failure.clone().into());
    }
    let mut output = TextOutput::new(job);
    let write = |split: usize| {
        for id in tasks[split].records.clone() {
            output.write(records.record(id), records.value(id))?;
        }
        Ok(output.close())
    };
    split::in_task_order(splits).into_iter().map(write).collect()
}
