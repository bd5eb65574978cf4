//! The worker once it has the extras: jobs with code or a table, and all that goes beyond stepping.

use super::protocol::{Frame, Reply, Request, Summary};
use super::{EngineWorker, desk, document, outcome, pages, preview, processes, stage, summary};
use crate::engine::{Run, writable};
use crate::job::{Job, JobError};
use crate::runner::Launching;
use crate::scene::Stage;
use crate::streaming::{self, Launcher};
use crate::{input, results};

impl EngineWorker {
    /// [`Self::answer_without_extras`] for any request.
    pub async fn answer(
        &mut self,
        request: Request,
        texts: Vec<String>,
        launcher: &mut dyn Launcher,
        tell: &mut dyn FnMut(Reply),
    ) -> Reply {
        match (request, &mut self.inspector) {
            (Request::Run { document, new_texts, every_step }, _) => {
                outcome(match self.begin_run(&document, new_texts.then_some(texts), tell) {
                    Ok(job) if job.has_code() => self.run_code(job, every_step, launcher).await,
                    Ok(job) => self.run_with_preview(job, every_step, tell),
                    Err(error) => Err(error),
                })
            }
            (Request::Desk { document, task }, _) => {
                Reply::Desk(desk::work(&document, task, &mut Launching(launcher)).await)
            }
            (Request::Parse, _) => texts.first().map_or(Reply::Done, |text| document::parse(text, tell)),
            (Request::Show(mut view), Some(_)) => {
                let frame = self.frame(&mut view);
                let processes = processes::focus(&self.stages[self.chosen], &view);
                Reply::Frame(Frame { processes, ..frame }.into())
            }
            (Request::Findings, Some(inspector)) => {
                Reply::Findings(inspector.notices(&self.stages[self.chosen].run, launcher).await)
            }
            (Request::TryRepair { finding, earlier }, Some(inspector)) => {
                let run = &self.stages[self.chosen].run;
                Reply::Repairs(inspector.try_repair(run, launcher, finding, &earlier).await)
            }
            (Request::Choose(step), Some(_)) => {
                self.chosen = step.min(self.stages.len() - 1);
                self.frames.forget_steps();
                Reply::Done
            }
            (Request::Page(query), Some(_)) => Reply::Page(pages::page(&self.stages[self.chosen], &query)),
            (Request::MoveSplitPoint(drag), Some(_)) => {
                let stage = &mut self.stages[self.chosen];
                stage.dragged_points(drag).map_or(Reply::Done, |points| {
                    let texts = |key: &Vec<u8>| writable::slot_texts(key, &stage.run.records.key_types);
                    Reply::SplitPoints(points.iter().map(texts).collect())
                })
            }
            (Request::Download, Some(inspector)) => {
                let last = &self.stages[self.stages.len() - 1].run;
                let files = results::files(last, &inspector.review(last, launcher).await);
                Reply::Zip(results::zip(&files).map_err(|error| error.to_string()))
            }
            (Request::Judge(goal), Some(inspector)) => {
                let runs: Vec<&Run> = self.stages.iter().map(|stage| &stage.run).collect();
                Reply::Judged(goal.judge(inspector.job(), &runs, &mut Launching(launcher)).await)
            }
            (request, _) => self.answer_without_extras(request, texts, tell),
        }
    }

    /// Where there is no Python: a program cannot be started.
    #[cfg(test)]
    pub fn answer_at_once(
        &mut self,
        request: Request,
        texts: Vec<String>,
        tell: &mut dyn FnMut(Reply),
    ) -> Reply {
        use streaming::{Batch, End, Exit};
        struct NoPython;
        impl Launcher for NoPython {
            fn launch<'a>(
                &'a mut self,
                _: Batch<'a>,
            ) -> std::pin::Pin<Box<dyn Future<Output = Vec<Exit>> + 'a>> {
                Box::pin(async {
                    vec![Exit { end: End::CannotStart("there is no Python here".into()), ..Exit::default() }]
                })
            }
        }
        crate::runner::at_once(self.answer(request, texts, &mut NoPython, tell))
    }

    async fn run_code(
        &mut self,
        job: Job,
        every_step: bool,
        launcher: &mut dyn Launcher,
    ) -> Result<Summary, JobError> {
        let runs = streaming::run(&job, launcher).await?;
        self.stages.extend(runs.into_iter().map(|run| Stage::new(run, every_step)));
        let last = self.end_run(job);
        let with_code = |stage: &Stage| summary::with_code(summary::of(stage), &stage.run);
        let earlier = self.stages[..self.chosen].iter().map(with_code).collect();
        Ok(Summary { earlier, ..summary::with_code(last, &self.stages[self.chosen].run) })
    }

    fn run_with_preview(
        &mut self,
        job: Job,
        every_step: bool,
        tell: &mut dyn FnMut(Reply),
    ) -> Result<Summary, JobError> {
        let prepared = input::prepare(&job)
            .inspect_err(|error| tell(Reply::Preview(preview::of_refused(&job, error).into())))?;
        let stage = stage(prepared.job, every_step, tell)?;
        tell(Reply::Preview(preview::of_run(&stage, prepared.table.as_ref()).into()));
        self.stages.push(stage);
        Ok(self.end_run(job))
    }
}
