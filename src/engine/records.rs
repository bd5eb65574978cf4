//! The arena: every record's key and value, serialized end to end as in Hadoop's sort buffer.
//!
//! A record is written once and never moves. A phase that reorders records leaves a list of their ids.
//! A record that repeats an earlier one may share its bytes; see `fast::copies`.

use std::ops::Range;

use super::fast::batches;
use super::hadoop::writable::{self, Datum};
use super::origins::Origins;
use crate::job::{JobError, ResolvedJob, Writable, limits};

/// A record's position in the order emitted.
pub type RecordId = u32;

/// How many records it takes to judge how many more there will be.
const ESTIMATE_AFTER: u32 = 8192;

pub(super) const AHEAD: usize = 256;

/// [`Records::read_ahead`] for a loop that does not stop at every position.
#[derive(Default)]
pub struct ReadAhead {
    until: usize,
}

impl ReadAhead {
    #[inline(always)]
    pub fn cover(&mut self, records: &Records, ids: &[RecordId], at: usize) {
        if at >= self.until {
            self.until = ids.len().min(at + AHEAD);
            records.touch(&ids[at..self.until]);
        }
    }
}

pub struct Records {
    pub key_types: Vec<Writable>,
    pub value_type: Option<Writable>,
    /// The record being built is written onto the end, and [`Records::close`] gives it its id.
    pub(super) bytes: Vec<u8>,
    count: u32,
    /// The first record's length.
    width: usize,
    /// Where each stored record starts, and then where the last one ends. While all records have one
    /// length, as numbers do, this stays empty, which saves a trip to memory for each that is read.
    bounds: Vec<u32>,
    /// For each of the first records, which stored record has its bytes. All later ones have their own.
    stored: Vec<u32>,
    /// How many records share another's bytes.
    copies: u32,
    mapped: u32,
    origins: Origins,
    /// How far the map has come, and how far it has to go.
    input_read: usize,
    input_bytes: usize,
    /// The number of records at which to make room for the rest.
    estimate_at: u32,
}

impl Records {
    pub fn new(job: &ResolvedJob) -> Self {
        Self {
            key_types: job.map.key_types(),
            value_type: job.map.value_type(),
            bytes: Vec::new(),
            count: 0,
            width: 0,
            bounds: Vec::new(),
            stored: Vec::new(),
            copies: 0,
            mapped: 0,
            origins: Origins::default(),
            estimate_at: ESTIMATE_AFTER,
            input_read: 0,
            input_bytes: job.input.files.iter().map(|file| file.text.len()).sum(),
        }
    }

    pub fn len(&self) -> u32 {
        self.count
    }

    /// How many of the records are the map's. Ids from here on are the combiner's.
    pub fn mapped(&self) -> u32 {
        self.mapped
    }

    /// For a record of the map: its line's offset in its file, and how many records that line gave before it.
    pub fn origin(&self, id: RecordId) -> (usize, usize) {
        self.origins.of(id)
    }

    pub(super) fn stored_count(&self) -> u32 {
        self.count - self.copies
    }

    /// The size of the arena, without the record being built.
    pub(super) fn stored_bytes(&self) -> usize {
        self.bound(self.stored_count())
    }

    /// No record from this one on is a copy.
    pub(super) fn own_from(&self) -> RecordId {
        self.stored.len() as RecordId
    }

    /// If copies were looked for among all of `ids`: the number of each one's stored record, and one above them all.
    pub(super) fn stored_numbers(&self, ids: Range<RecordId>) -> Option<(&[u32], usize)> {
        let numbers = self.stored.get(ids.start as usize..ids.end as usize)?;
        Some((numbers, self.stored.len() - self.copies as usize))
    }

    #[inline(always)]
    fn stored_number(&self, id: RecordId) -> u32 {
        self.stored.get(id as usize).copied().unwrap_or(id.wrapping_sub(self.copies))
    }

    /// Where the stored record with this number starts, or would start.
    #[inline(always)]
    fn bound(&self, stored: u32) -> usize {
        if self.bounds.is_empty() {
            stored as usize * self.width
        } else {
            self.bounds[stored as usize] as usize
        }
    }

    #[inline(always)]
    pub(super) fn start(&self, id: RecordId) -> usize {
        self.bound(self.stored_number(id))
    }

    #[inline(always)]
    fn end(&self, id: RecordId) -> usize {
        self.bound(self.stored_number(id) + 1)
    }

    #[inline(always)]
    pub(super) fn close(&mut self) -> RecordId {
        let id = self.count;
        self.count += 1;
        if !self.bounds.is_empty() {
            self.bounds.push(self.bytes.len() as u32);
        } else if self.bytes.len() != self.stored_count() as usize * self.width {
            self.close_odd_one(id - self.copies);
        }
        id
    }

    #[cold]
    fn close_odd_one(&mut self, stored: u32) {
        if stored == 0 {
            self.width = self.bytes.len();
        } else {
            self.bounds.reserve(self.bytes.capacity() / self.width.max(1));
            self.bounds.extend((0..=stored).map(|stored| stored * self.width as u32));
            self.bounds.push(self.bytes.len() as u32);
        }
    }

    /// The map's next record is one that copies may follow.
    pub(super) fn begin_original(&mut self) {
        self.stored.push(self.stored_count());
    }

    /// Adds records of the map that have the bytes of the `stored` ones with these numbers.
    #[inline(always)]
    pub(super) fn add_copies(&mut self, stored: &[u32]) -> Result<(), JobError> {
        // One by one, because copying a slice calls out to the browser.
        stored.iter().for_each(|&number| self.stored.push(number));
        let count = stored.len() as u32;
        (self.count, self.mapped, self.copies) =
            (self.count + count, self.mapped + count, self.copies + count);
        if self.count > limits::RECORDS { Err(self.over_limit()) } else { Ok(()) }
    }

    /// From here on each record is stored, which takes other room than was made.
    pub(super) fn end_copies(&mut self) {
        self.estimate_at = self.count.max(ESTIMATE_AFTER);
    }

    /// The map turns to the line at the offset `start`, having come through `input_read` bytes of all its input.
    #[inline(always)]
    pub(super) fn begin_line(&mut self, start: usize, input_read: usize) {
        self.origins.begin_line(start, self.count);
        self.input_read = input_read;
        if self.count >= self.estimate_at {
            self.make_room();
        }
    }

    #[inline(always)]
    pub(super) fn close_mapped(&mut self) -> Result<(), JobError> {
        if self.count == limits::RECORDS || self.bytes.len() > limits::OUTPUT_BYTES {
            return Err(self.over_limit());
        }
        self.mapped += 1;
        self.close();
        Ok(())
    }

    #[cold]
    pub(super) fn over_limit(&self) -> JobError {
        let message = match self.count {
            limits::RECORDS.. => limits::over_records(),
            _ => format!("over the limit of {} MiB of map output", limits::OUTPUT_BYTES >> 20),
        };
        JobError::new("input", message)
    }

    #[cold]
    fn make_room(&mut self) {
        let (input_read, total) = (self.input_read, self.input_bytes);
        let most_records = total.min(limits::RECORDS as usize + 1);
        if self.stored.len() == self.count as usize {
            batches::make_room(&mut self.stored, input_read, total, most_records);
        } else {
            let stored_from =
                (input_read as u64 * u64::from(self.stored_count()) / u64::from(self.count)) as usize;
            batches::make_room(&mut self.bytes, stored_from, total, limits::OUTPUT_BYTES.min(4 * total));
            batches::make_room(&mut self.bounds, stored_from, total, most_records);
        }
        self.estimate_at = u32::MAX;
        self.origins.make_room(input_read, total, most_records);
    }

    /// The key and the value.
    #[inline(always)]
    pub fn record(&self, id: RecordId) -> &[u8] {
        &self.bytes[self.start(id)..self.end(id)]
    }

    /// About how many bytes the records `ids` have, judging by a thousand or two of them.
    pub(super) fn rough_size(&self, ids: &[RecordId]) -> usize {
        let step = (ids.len() / 1000).max(1);
        ids.iter().step_by(step).map(|&id| self.record(id).len()).sum::<usize>().saturating_mul(step)
    }

    /// The arena from record `id` on. A reader of keys stops at the last slot anyway.
    #[inline(always)]
    pub(super) fn onward(&self, id: RecordId) -> &[u8] {
        &self.bytes[self.start(id)..]
    }

    #[inline(always)]
    pub(super) fn key_length(&self, record: &[u8]) -> usize {
        let mut end = 0;
        for &writable in &self.key_types {
            end = writable::content(record, end, writable).end;
        }
        end
    }

    #[inline(always)]
    pub fn key(&self, id: RecordId) -> &[u8] {
        let record = self.onward(id);
        &record[..self.key_length(record)]
    }

    /// `None` is `NullWritable`.
    #[inline(always)]
    pub fn value(&self, id: RecordId) -> Option<Datum<'_>> {
        let value_type = self.value_type?;
        let end = self.end(id);
        let start = match value_type {
            Writable::Int => end - 4,
            Writable::Long | Writable::Double => end - 8,
            Writable::Text => {
                writable::content(&self.bytes, self.start(id) + self.key(id).len(), value_type).start
            }
        };
        Some(Datum::from_content(&self.bytes[start..end], value_type))
    }

    /// The value, where that is known to be an int or a long.
    #[inline(always)]
    pub(super) fn whole_value(&self, id: RecordId, writable: Writable) -> i64 {
        const WHOLE: &str = "a record ends with its value";
        let until_end = &self.bytes[..self.end(id)];
        match writable {
            Writable::Int => i32::from_be_bytes(*until_end.last_chunk().expect(WHOLE)).into(),
            _ => i64::from_be_bytes(*until_end.last_chunk().expect(WHOLE)),
        }
    }

    /// For a loop that is at `ids[at]`. Sorted records lie all over the arena, and reading each in
    /// turn would wait for memory every time; touching many at once lets those waits overlap.
    #[inline(always)]
    pub fn read_ahead(&self, ids: &[RecordId], at: usize) {
        if at.is_multiple_of(AHEAD) {
            self.touch(&ids[at..ids.len().min(at + AHEAD + 1)]);
        }
    }

    #[inline(never)]
    pub(super) fn touch(&self, ids: &[RecordId]) {
        // A record's place has to be looked up first, which is a wait of its own.
        let mut spans = [(0, 0); AHEAD + 1];
        for (span, &id) in spans.iter_mut().zip(ids) {
            *span = (self.start(id) as u32, self.bytes.len().min(self.end(id) + 8) as u32);
        }
        let mut ends = 0;
        for &(start, end) in &spans[..ids.len()] {
            ends ^= self.bytes[start as usize] ^ self.bytes[end as usize - 1];
        }
        std::hint::black_box(ends);
    }

    pub fn key_texts(&self, id: RecordId) -> Vec<String> {
        writable::slot_texts(self.key(id), &self.key_types)
    }
}
