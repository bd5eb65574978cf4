//! A view becomes a frame: its scene, the scenes on the way there from the last one, and its words.

use super::protocol::{Frame, View};
use crate::engine::Run;
use crate::findings::wanted;
use crate::job::Job;
use crate::scene::{Scene, Stage, Viewpoint};
use crate::story::key_strip::KeyStrip;
use crate::story::lens::Narrator;
use crate::story::{Beat, Phase};

/// What the page has on its stage, from which the next frame has to move.
#[derive(Default)]
pub struct Frames {
    /// The job of the latest run.
    job: Option<Job>,
    shown: Option<(Viewpoint, Phase)>,
    change: Option<Change>,
}

/// How the latest run differs from the one that was last shown.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Change {
    Data,
    /// In a setting that first matters in this phase.
    From(Phase),
}

fn change(before: &Job, after: &Job) -> Change {
    let phases = [
        (before.map != after.map, Phase::Map),
        (before.partition != after.partition || before.reducers != after.reducers, Phase::Partition),
        (before.sort != after.sort || before.tie_seed != after.tie_seed, Phase::Sort),
        (before.combine != after.combine || before.combiner_runs != after.combiner_runs, Phase::Combine),
        (before.group != after.group, Phase::Group),
        (before.reduce != after.reduce || before.api != after.api, Phase::Reduce),
    ];
    match before.input == after.input {
        true => Change::From(phases.into_iter().find(|phase| phase.0).map_or(Phase::Result, |phase| phase.1)),
        false => Change::Data,
    }
}

impl Frames {
    /// To be told of each job that is run.
    pub fn note_run(&mut self, job: &Job) {
        let latest = self.job.replace(job.clone()).map_or(Change::Data, |before| change(&before, job));
        self.change = Some(self.change.map_or(latest, |earlier| earlier.min(latest)));
    }

    /// To be told when the run's steps are numbered anew.
    pub fn forget_steps(&mut self) {
        self.shown = None;
    }

    fn scenes(&mut self, stage: &mut Stage, point: &Viewpoint) -> Vec<Scene> {
        let phase = stage.story.steps[point.step].phase;
        match (self.shown.replace((point.clone(), phase)), self.change.take()) {
            (Some((from, _)), None) => stage.scenes_from(&from, point),
            (Some((_, shown)), Some(Change::From(changed))) if changed.min(shown) <= phase => {
                let next = stage.story.steps.iter().map(|step| step.phase).find(|&later| later > shown);
                stage.scenes_since(next.map_or(changed, |next| changed.min(next)), point)
            }
            (None, _) => vec![stage.scene(point)],
            _ => vec![Scene { fades_in: true, ..stage.scene(point) }],
        }
    }

    /// Whether the data is no longer that for which the job's question and wanted output were written.
    fn has_other_data(&self, run: &Run) -> bool {
        self.job.as_ref().is_some_and(|job| job.wanted.is_some() && wanted::of(job, run).is_none())
    }

    /// `pinned` is an earlier run, to be shown beside this one.
    pub fn frame(&mut self, stage: &mut Stage, pinned: Option<&mut Stage>, view: &View) -> Frame {
        let point = &view.point;
        let mut way = match pinned {
            None => self.scenes(stage, point),
            Some(before) => {
                let ((width, height), room_for_both) = Scene::share(point.width, point.height);
                let step = stage.story.bookmarks()[point.step].find(&before.story.bookmarks());
                let whole = point.whole || !point.evidence.is_empty();
                let earlier = before.scene(&Viewpoint { step, width, height, whole, ..Viewpoint::default() });
                let [old, new] = view.headings.each_ref().map(String::as_str);
                let titled = |now: &Scene| match (room_for_both, view.shows_pinned) {
                    (true, _) => {
                        Scene::under_titles(&[(&earlier, old), (now, new)], point.width, point.height)
                    }
                    (false, true) => {
                        Scene::under_titles(&[(&earlier.inert(), old)], point.width, point.height)
                    }
                    (false, false) => Scene::under_titles(&[(now, new)], point.width, point.height),
                };
                self.scenes(stage, &Viewpoint { width, height, ..point.clone() }).iter().map(titled).collect()
            }
        };
        let scene = way.pop().unwrap_or_default();

        let (run, cutter) = (&stage.run, &stage.cutter);
        let (narrator, step) = (Narrator { run, cutter }, &stage.story.steps[point.step]);
        let lens = match (stage.dragged_loads().filter(|_| step.beat == Beat::Loads), &point.picked[..]) {
            (Some(loads), _) => narrator.loads(loads),
            (_, &[id]) => narrator.why_here(id, step.phase),
            (_, &[a, b]) => narrator.side_by_side([a, b], view.as_bytes),
            _ if step.beat == Beat::Start && self.has_other_data(run) => narrator.start(None),
            _ => narrator.step(step),
        };
        let shown = stage.step_shown(point);
        let example = point.picked.first().copied().or(shown.beat.focus(run).first().copied());
        let strip = KeyStrip::new(run, cutter, example.unwrap_or(0), step.phase);
        let (card, own_lens) = view.cue.as_ref().map(|cue| cue.tell(stage, point)).unzip();
        Frame {
            step: point.step,
            way,
            scene,
            strip,
            lens: own_lens.flatten().unwrap_or(lens),
            key_span: stage.key_span(),
            card,
            processes: String::new(),
        }
    }
}
