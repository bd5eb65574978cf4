//! What the page is told of a run: while it is under way, and once it is over.

use super::protocol::{Command, Reply, Summary};
use crate::engine::{Run, Work};
use crate::job::Job;
use crate::scene::Stage;
use crate::streaming;

pub fn progress(work: Work) -> Reply {
    let (doing, percent) = match work {
        Work::Map => ("Mapping", 10),
        Work::Sample => ("Sampling", 30),
        Work::Partition => ("Partitioning", 35),
        Work::Sort => ("Sorting", 45),
        Work::Combine => ("Combining", 60),
        Work::Merge => ("Merging", 65),
        Work::Reduce => ("Reducing", 80),
    };
    Reply::Working { doing: doing.into(), percent }
}

pub fn of(stage: &Stage) -> Summary {
    let run = &stage.run;
    let counters = run.counters.named().map(|(name, count)| (name.into(), count as i64));
    Summary {
        marks: stage.story.bookmarks(),
        records: run.mapped(),
        map_tasks: run.map_tasks.len(),
        counters: counters.into(),
        split_points: run.split_points.clone(),
        failure: run.failure.as_ref().map(|failure| failure.message()),
        part_names: run.parts().map(|(name, _)| name).collect(),
        command: None,
        earlier: Vec::new(),
    }
}

/// Adds what only a job with code has.
pub fn with_code(mut summary: Summary, run: &Run) -> Summary {
    let own = streaming::user_counters(run).into_iter();
    summary.counters.extend(own.map(|it| (format!("{}: {}", it.group, it.name), it.amount)));
    Summary { command: Some(command(run)), ..summary }
}

fn command(run: &Run) -> Command {
    let (job, programs) = (&run.job, &run.job.programs);
    let (partition, sort) = (job.partition.clone(), job.sort.clone());
    Command {
        name: if programs.name.is_empty() {
            format!("Job {}", programs.step + 1)
        } else {
            programs.name.clone()
        },
        step: programs.step,
        number: programs.command,
        reducers: job.reducers,
        key_fields: programs.map.as_ref().map_or(1, |mapper| mapper.key_fields),
        ordering: Job { partition, sort, reducers: job.reducers.max(1), ..Job::of_texts() }.to_json(),
    }
}
