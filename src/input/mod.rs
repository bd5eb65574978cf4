//! What a user brings becomes what the engine reads: plain lines, cut at plain positions.

pub mod file;
mod generate;
pub mod gzip;
mod shape;
mod table;

use crate::engine::fast::{batches, bytes};
use crate::job::{Fields, File, Job, JobError, ResolvedJob, limits};
pub use file::{FileKind, Unreadable};
pub use generate::generate;
pub use shape::Shape;
pub use table::{TableSummary, iso_date, outline};

/// Lines are counted in pieces of about this size.
const PIECE_BYTES: usize = 1 << 20;

pub struct Prepared {
    pub job: ResolvedJob,
    pub table: Option<TableSummary>,
}

/// Makes `job` ready for the engine. The text of a job that is already plain is not copied.
pub fn prepare(job: &Job) -> Result<Prepared, JobError> {
    if job.has_code() {
        let message = "this job has code, which is run only by the page and by shufflescope run --allow-code";
        return Err(JobError::new("commands", message));
    }
    let mut job = with_lines(job)?;
    let table = match job.map.fields.clone() {
        Fields::Table(settings) => Some(table::clean(&mut job, &settings)?),
        _ => None,
    };
    let mut job = ResolvedJob::from(&job);
    job.input.skipped = table.as_ref().map(|table| table.tally.skipped).unwrap_or_default();
    Ok(Prepared { job, table })
}

/// Whether `job` has neither code nor a table.
pub fn is_plain(job: &Job) -> bool {
    !job.has_code() && !matches!(job.map.fields, Fields::Table(_))
}

/// [`prepare`] for a job that [`is_plain`].
pub fn prepare_plain(job: &Job) -> Result<ResolvedJob, JobError> {
    Ok(ResolvedJob::from(&with_lines(job)?))
}

/// The checked job, with a generator's files in its place.
fn with_lines(job: &Job) -> Result<Job, JobError> {
    job.check()?;
    check_line_count(&job.input.files)?;
    let mut job = job.clone();
    if let Some(generator) = job.input.generate.take() {
        job.input.files = generate(&generator);
    }
    Ok(job)
}

/// Counting lines is far quicker than making records of them, only to refuse the last.
fn check_line_count(files: &[File]) -> Result<(), JobError> {
    // At most every other byte starts a line. Counting stops once the rest cannot pass the limit.
    let most_in = |text: &[u8]| text.len().div_ceil(2);
    let mut most: usize = files.iter().map(|file| most_in(file.text.as_bytes())).sum();
    for file in files {
        let mut rest = file.text.as_bytes();
        while most > limits::RECORDS as usize && !rest.is_empty() {
            let (piece, after) = rest.split_at(bytes::line_at(rest, rest.len().min(PIECE_BYTES)).1);
            most = most + filled_lines(piece) + most_in(after) - most_in(rest);
            rest = after;
        }
    }
    if most > limits::RECORDS as usize {
        return Err(JobError::new("input.files", limits::over_records()));
    }
    Ok(())
}

fn filled_lines(text: &[u8]) -> usize {
    let (words, rest) = text.as_chunks();
    let mut last = [b'\n'; 8];
    last[..rest.len()].copy_from_slice(rest);
    // A line starts at a byte that is no line end, but follows one or begins the text.
    let (mut lines, mut carried) = (0, 0x80);
    batches::for_each(words.iter().chain([&last]), |&word| {
        let ends = bytes::marks(word, b'\n', b'\r');
        lines += ((ends << 8 | carried) & !ends).count_ones() as usize;
        carried = ends >> 56;
    });
    lines
}

#[cfg(test)]
mod tests {
    use std::rc::Rc;

    use super::*;

    #[test]
    fn a_plain_job_comes_back_as_it_was_with_its_text_shared() {
        let job = crate::testing::case("word-count");
        let prepared = prepare(&job).unwrap();
        assert!(Rc::ptr_eq(&prepared.job.input.files[0].text, &job.input.files[0].text));
        assert_eq!((prepared.job, prepared.table), (ResolvedJob::from(&job), None));
    }

    #[test]
    fn empty_lines_are_not_records() {
        assert_eq!(
            ["", "\n", "a", "\na\r\n\r\nbc\rd\n", "1234567\n89abcdefg"]
                .map(|text| filled_lines(text.as_bytes())),
            [0, 0, 1, 3, 2]
        );
    }
}
