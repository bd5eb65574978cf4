//! The worker's side of the page: it holds the run, and answers questions about it.

pub mod desk;
pub mod document;
mod extras;
pub mod findings;
mod frames;
mod pages;
mod preview;
mod processes;
pub mod protocol;
pub mod summary;

use std::rc::Rc;

use crate::engine::Run;
use crate::input;
use crate::job::{File, Generator, Job, JobError, ResolvedJob};
use crate::scene::Stage;
use findings::Inspector;
use frames::Frames;
use protocol::{Frame, Reply, Request, Summary, View};

#[derive(Default)]
pub struct EngineWorker {
    texts: Vec<Rc<String>>,
    generated: Option<(Generator, Vec<File>)>,
    /// One for each of a document's jobs, and the number of the one that the page shows.
    stages: Vec<Stage>,
    chosen: usize,
    inspector: Option<Inspector>,
    pin: Pin,
    frames: Frames,
}

#[derive(Default)]
enum Pin {
    #[default]
    Off,
    /// The current run is pinned, and no other has followed it yet.
    Current,
    Earlier(Box<Stage>),
}

impl EngineWorker {
    /// Answers what it takes to step through a job without code or a table. `texts` came beside the
    /// request, and `tell` hears of progress before the final reply.
    pub fn answer_without_extras(
        &mut self,
        request: Request,
        texts: Vec<String>,
        tell: &mut dyn FnMut(Reply),
    ) -> Reply {
        match (request, self.stages.get_mut(self.chosen)) {
            (Request::Run { document, new_texts, every_step }, _) => {
                outcome(self.begin_run(&document, new_texts.then_some(texts), tell).and_then(|job| {
                    self.stages.push(stage(input::prepare_plain(&job)?, every_step, tell)?);
                    Ok(self.end_run(job))
                }))
            }
            (Request::Retell { every_step }, Some(stage)) => {
                stage.retell(every_step);
                self.frames.forget_steps();
                Reply::Retold(stage.story.bookmarks())
            }
            (Request::Show(mut view), Some(_)) => Reply::Frame(self.frame(&mut view).into()),
            (Request::Pin(on), Some(_)) => {
                self.pin = if on { Pin::Current } else { Pin::Off };
                Reply::Done
            }
            _ => Reply::Done,
        }
    }

    /// There must be a run.
    fn frame(&mut self, view: &mut View) -> Frame {
        let stage = &mut self.stages[self.chosen];
        view.point.picked.iter_mut().for_each(|id| *id = stage.run.origin(*id));
        let pinned = if let Pin::Earlier(before) = &mut self.pin { Some(&mut **before) } else { None };
        self.frames.frame(stage, pinned, view)
    }

    /// The job with its data in place. Generated data is kept, since it is mostly settings that change.
    fn with_data(&mut self, document: &str, tell: &mut dyn FnMut(Reply)) -> Result<Job, JobError> {
        let mut job = Job::parse(document)?;
        for (file, text) in job.input.files.iter_mut().zip(&self.texts) {
            file.text = text.clone();
        }
        let generator = job.input.generate.take();
        self.generated.take_if(|(kept, _)| Some(*kept) != generator);
        if let Some(generator) = generator {
            tell(Reply::Working { doing: "Generating the data".into(), percent: 0 });
            job.input.files =
                self.generated.get_or_insert_with(|| (generator, input::generate(&generator))).1.clone();
        }
        Ok(job)
    }

    fn begin_run(
        &mut self,
        document: &str,
        new_texts: Option<Vec<String>>,
        tell: &mut dyn FnMut(Reply),
    ) -> Result<Job, JobError> {
        if let Some(texts) = new_texts {
            self.texts = texts.into_iter().map(Rc::new).collect();
        }
        // The last run goes first, so that two large ones are never in memory unless one is pinned.
        if let (Some(stage), Pin::Current) = (self.stages.drain(..).nth(self.chosen), &self.pin) {
            self.pin = Pin::Earlier(Box::new(stage));
        }
        self.inspector = None;
        let job = self.with_data(document, tell)?;
        self.frames.note_run(&job);
        Ok(job)
    }

    /// Once the `stages` are there.
    fn end_run(&mut self, job: Job) -> Summary {
        self.chosen = self.stages.len() - 1;
        let last = &mut self.stages[self.chosen];
        crate::findings::wanted::lines(&job, &last.run).iter().for_each(|lines| last.want(lines));
        self.inspector = Some(Inspector::new(job));
        summary::of(last)
    }
}

fn stage(job: ResolvedJob, every_step: bool, tell: &mut dyn FnMut(Reply)) -> Result<Stage, JobError> {
    Ok(Stage::new(Run::new(job, &mut |work| tell(summary::progress(work)))?, every_step))
}

fn outcome(run: Result<Summary, JobError>) -> Reply {
    run.map_or_else(|JobError { place, message, .. }| Reply::Refused { place, message }, Reply::Ran)
}
