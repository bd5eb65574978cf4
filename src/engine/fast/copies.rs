//! Rows that come up again and again, as the words of a text do.
//!
//! The same row gives the same record, so the map makes it once, and the later ones are copies that
//! share its bytes. Once rows prove mostly distinct, the rest of the job does without this.

use super::distinct::Distinct;
use crate::engine::records::Records;
use crate::job::{Emit, Fields, JobError, Map};

/// How many rows are looked up side by side.
const AT_ONCE: usize = 8;

/// A row's number here is that of its stored record.
pub struct RepeatedRows<'a>(Option<Distinct<'a>>);

impl<'a> RepeatedRows<'a> {
    pub fn new(map: &Map) -> Self {
        // Fixed widths can cut the same text into a pair in two ways, and a missing value gives no record.
        let is_ambiguous = matches!(map.fields, Fields::Widths { .. }) && map.emit == Emit::Pairs;
        Self((!is_ambiguous && map.skip.missing.is_empty()).then(Distinct::default))
    }

    /// A row has given no record, or a bad one, which must be made again wherever it comes.
    pub fn stop(&mut self, records: &mut Records) {
        if self.0.take().is_some() {
            records.end_copies();
        }
    }

    /// Adds a copy for each row of `width` of the `fields`, from the `first` on, until one needs a record
    /// of its own. Gives that row's position; the caller must then add its record, or stop. The fields
    /// must lie in `text`.
    #[inline(always)]
    pub fn copy(
        &mut self,
        (fields, width): (&[&[u8]], usize),
        first: usize,
        text: &'a [u8],
        records: &mut Records,
    ) -> Result<usize, JobError> {
        if self.0.is_some() { self.copy_known(fields, width, first, text, records) } else { Ok(first) }
    }

    #[inline(never)]
    fn copy_known(
        &mut self,
        fields: &[&[u8]],
        width: usize,
        mut next: usize,
        text: &'a [u8],
        records: &mut Records,
    ) -> Result<usize, JobError> {
        let (Some(rows), Some(lasts)) = (&mut self.0, fields.get(width - 1..)) else { return Ok(next) };
        let onward = |first: &[u8]| &text[first.as_ptr().addr() - text.as_ptr().addr()..];
        let length = |first: &[u8], last: &[u8]| last.as_ptr_range().end.addr() - first.as_ptr().addr();
        while next < lasts.len() {
            let (mut numbers, mut doubts) = ([0; AT_ONCE], 0u32);
            let count = AT_ONCE.min(lasts.len() - next);
            for at in 0..count {
                let (first, last) = (fields[next + at], lasts[next + at]);
                let (number, is_right) = rows.guess(onward(first), length(first, last));
                numbers[at] = number;
                doubts |= u32::from(!is_right) << at;
            }
            while doubts != 0 {
                let at = doubts.trailing_zeros() as usize;
                let (first, last) = (fields[next + at], lasts[next + at]);
                match rows.number(onward(first), length(first, last), records.len() as usize) {
                    Some(number) if number < records.stored_count() => numbers[at] = number,
                    found => {
                        records.add_copies(&numbers[..at])?;
                        if found.is_some() {
                            records.begin_original()
                        } else {
                            self.stop(records)
                        }
                        return Ok(next + at);
                    }
                }
                doubts &= doubts - 1;
            }
            records.add_copies(&numbers[..count])?;
            next += count;
        }
        Ok(next)
    }
}
