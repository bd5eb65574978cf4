//! Tuning. Nothing here decides a result: each piece is tested against the plain way of doing the same.
//!
//! Most of it rests on one idea. A comparator is slow, because it has to find a key's parts again
//! for every pair. `words` turns a key into numbers that order as the comparator would, `sort` orders
//! records by those numbers and notes where each key first differs from the one before, and with
//! those notes `merge` and the grouping seldom look at a key at all.

pub mod batches;
pub mod bytes;
pub(super) mod copies;
mod distinct;
pub(super) mod merge;
mod radix;
pub(super) mod repeats;
pub(super) mod runs;
pub(super) mod search;
pub(super) mod sort;
pub(super) mod words;
