//! Results are checked in the crate's `tests/`, against Hadoop and a naive model. These check the inside.

mod copies;
mod fast;
mod lineage;
mod programs;
