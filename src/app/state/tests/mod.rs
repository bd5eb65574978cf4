//! The page without a browser: the real state, talking to the real worker.

mod code;
mod course;
mod documents;
mod editor;
mod extras;
mod findings;
mod homework;
mod links;
#[cfg(not(target_arch = "wasm32"))]
mod model;
mod profile;
mod progress;
mod stored;
mod tab;

use std::collections::VecDeque;

use super::effect::Timer;
use super::player::Move;
use super::settings::Setting;
use super::{Action, Effect, Overlay, State, WorkerError, route, settings};
use crate::app::worker::EngineWorker;
use crate::job::Job;
use crate::job::reader::parse_json;
use crate::testing::{case, cases};

/// Carries out effects as the browser would, reading files from `www/`.
#[derive(Default)]
pub struct Harness {
    pub state: State,
    pub tab: tab::BrowserTab,
    worker: EngineWorker,
    has_extras: bool,
    /// Replies that have not been delivered yet.
    replies: VecDeque<Action>,
    /// The effects that have no part in the conversation.
    pub effects: Vec<Effect>,
}

fn served(url: &str) -> Result<String, String> {
    std::fs::read_to_string(format!("{}/www/{url}", env!("CARGO_MANIFEST_DIR")))
        .map_err(|error| error.to_string())
}

impl Harness {
    pub fn at(fragment: &str) -> Self {
        Self::in_profile(&profile::Profile::default(), fragment)
    }

    pub fn with(job: Job) -> Self {
        let mut harness = Self::at("#/open?src=absent.json");
        harness.act(Action::FetchedJob { url: "absent.json".into(), result: Ok(job.into()) });
        harness
    }

    /// Acts, and leaves the replies waiting.
    pub fn begin(&mut self, action: Action) {
        let effects = self.state.update(action);
        self.perform(effects);
    }

    /// Lays `json` over the job, as a lesson's `change` is.
    pub fn patch(&mut self, json: &str) {
        self.state.change_job(|job| job.patched(&parse_json(json)?));
        let effects = self.state.settle();
        self.perform(effects);
        self.deliver();
    }

    fn perform(&mut self, effects: Vec<Effect>) {
        for effect in effects {
            match effect {
                Effect::AskEngine(request, texts) => {
                    let texts = texts.iter().map(|text| text.to_string()).collect();
                    let mut tell = |reply| self.replies.push_back(Action::EngineReplied(Box::new(reply)));
                    let reply = match self.has_extras {
                        true => self.worker.answer_at_once(request, texts, &mut tell),
                        false => self.worker.answer_without_extras(request, texts, &mut tell),
                    };
                    tell(reply);
                }
                Effect::Wait { timer: timer @ Timer::Typing(_), .. } => {
                    self.replies.push_back(Action::Elapsed(timer))
                }
                Effect::Fetch(url) => {
                    let text = self.tab.lessons.get(&url).cloned().map_or_else(|| served(&url), Ok);
                    self.replies.push_back(Action::Fetched { result: text.map(String::into_bytes), url });
                }
                Effect::FetchJob(url) => {
                    let result = served(&url).map(|document| Job::parse(&document).unwrap().into());
                    self.replies.push_back(Action::FetchedJob { url, result });
                }
                Effect::LoadExtras if !self.tab.withholds_extras => self.add_extras(),
                Effect::StopEngine => (self.worker, self.replies) = Default::default(),
                other => self.effects.extend(self.tab.perform(other)),
            }
        }
    }

    pub fn act(&mut self, action: Action) {
        self.begin(action);
        self.deliver();
    }

    fn deliver(&mut self) {
        loop {
            while let Some(reply) = self.replies.pop_front() {
                self.begin(reply);
            }
            let Some(replies) = (!self.tab.slow).then(|| self.tab.step()).flatten() else { return };
            self.replies.extend(replies);
        }
    }

    pub fn go_to(&mut self, name: &str) {
        let step = self.state.engine.marks().iter().position(|mark| mark.name == name).unwrap();
        self.act(Action::Player(Move::To(step)));
    }

    pub fn caption(&self) -> &str {
        &self.state.frame().unwrap().lens.caption
    }

    pub fn runs(&self) -> usize {
        self.effects.iter().filter(|effect| **effect == Effect::RunFinished).count()
    }
}

#[test]
fn the_two_main_examples_take_15_to_30_presses() {
    for name in ["bigrams", "total-order"] {
        let page = Harness::at(&route::example_link(name));
        assert!(
            (15..=30).contains(&(page.state.engine.marks().len() - 1)),
            "{name}: {}",
            page.state.engine.marks().len()
        );
    }
}

#[test]
fn every_example_opens_without_a_finding() {
    for (name, _) in route::EXAMPLES {
        let state = Harness::at(&route::example_link(name)).state;
        assert_eq!(
            (&state.shown().unwrap().summary.failure, state.findings.request(None)),
            (&None, None),
            "{name}"
        );
        assert_eq!(state.findings.notices(), [], "{name}");
    }
}

#[test]
fn a_change_keeps_the_place_and_can_be_undone() {
    let mut page = Harness::with(case("bigrams-descending-mapred"));
    page.go_to("partitioned");
    let before = page.caption().to_owned();
    page.patch(r#"{"partition": {"kind": "hash"}}"#);
    assert_eq!(page.caption(), "Every record now has a reducer, decided by the hash of its whole key.");
    page.act(Action::Undo);
    assert_eq!(page.caption(), before);
}

#[test]
fn presses_and_changes_made_while_the_worker_is_busy_are_not_lost() {
    let mut page = Harness::with(case("bigrams-descending-mapred"));
    (0..3).for_each(|_| page.begin(Action::Player(Move::Forward)));
    page.act(Action::Player(Move::Forward));
    assert_eq!(page.state.frame().unwrap().step, 4);

    (4..9).for_each(|reducers| page.begin(Action::Set(vec![Setting::Reducers(reducers)])));
    page.act(Action::Dismiss);
    assert_eq!((page.runs(), page.state.shown().unwrap().job.reducers), (3, 8));
}

#[test]
fn a_refused_run_leaves_the_last_good_one_working() {
    let mut page = Harness::with(crate::testing::job(&"a\n".repeat(6000), serde_json::json!({})));
    page.patch(r#"{"input": {"split_bytes": 1}}"#);
    page.go_to("mapped");
    assert!(page.state.problem().unwrap().to_string().contains("map tasks"));
    assert!(page.caption().contains("6,000 records"));
}

#[test]
fn cancelling_or_a_crash_brings_the_last_run_back() {
    for stop in [Action::Cancel, Action::EngineFailed(WorkerError::Crashed("unreachable".into()))] {
        let mut page = Harness::with(case("word-count"));
        page.begin(Action::Set(vec![Setting::Reducers(7)]));
        page.act(stop.clone());
        page.go_to("shuffled");
        assert_eq!(page.state.shown().unwrap().job.reducers, 2);
        assert!(page.caption().contains("the shuffle"));
        assert_eq!(page.state.problem().is_some(), stop != Action::Cancel);
    }
}

#[test]
fn a_pin_asks_for_a_change_and_the_headings_name_it() {
    for (change, headings) in [
        (r#"{"reducers": 1}"#, ["Before: 2 reducers", "After: 1 reducer"]),
        (r#"{"combine": {"kind": "sum"}}"#, ["Before: no combiner", "After: combine with sum"]),
        (r#"{"tie_seed": 4}"#, ["Before", "After: ties shuffled"]),
        (
            r#"{"reducers": 3, "api": "mapred"}"#,
            ["Before: 2 reducers; mapreduce API", "After: 3 reducers; mapred API"],
        ),
    ] {
        let mut page = Harness::with(case("word-count"));
        page.act(Action::Open(Some(Overlay::More)));
        page.act(Action::Pin(true));
        assert!(page.state.awaits_change() && page.state.overlays.current().is_none());
        page.patch(change);
        assert!(!page.state.awaits_change());
        assert_eq!(page.state.frame().unwrap().scene.texts(crate::scene::shape::Role::Title), headings);
    }
}

#[test]
fn the_api_is_offered_only_where_a_group_can_hold_different_keys() {
    for (name, offered) in [
        ("word-count", false),
        ("bigrams-group-left-out", false),
        ("bigrams-descending-mapred", true),
        ("streaming-group-mapred", true),
    ] {
        let mut sections = settings::pills(&case(name), 1, None).into_iter().flat_map(|pill| pill.sections);
        assert_eq!(sections.any(|it| it.heading == "API" && !it.choices.is_empty()), offered, "{name}");
    }
}

#[test]
fn every_pill_can_show_what_it_offers() {
    for (name, job) in cases().into_iter().step_by(5) {
        let mut page = Harness::with(job.clone());
        page.go_to("splits");
        let choices = settings::pills(&job, 1, None)
            .into_iter()
            .flat_map(|pill| pill.sections)
            .flat_map(|section| section.choices);
        for choice in choices.filter(|choice| {
            choice.is_chosen(&job) == Some(false) && !matches!(choice.settings[0], Setting::Generator(_))
        }) {
            page.act(Action::Set(choice.settings.clone()));
            assert_eq!(
                choice.is_chosen(&page.state.shown().unwrap().job),
                Some(true),
                "{name}: {}",
                choice.label
            );
            page.act(Action::Undo);
        }
    }
}

#[test]
fn equal_ranges_run_in_either_direction_and_a_pin_names_the_search() {
    for order in ["asc", "desc"] {
        let mut page = Harness::at(&route::example_link("total-order"));
        page.patch(&format!(r#"{{"sort": [{{"field": 1, "order": "{order}"}}]}}"#));
        let pills = settings::pills(page.state.job().unwrap(), 2, page.state.frame().unwrap().key_span);
        let mut choices =
            pills.into_iter().flat_map(|pill| pill.sections).flat_map(|section| section.choices);
        page.act(Action::Set(choices.find(|choice| choice.label == "equal ranges").unwrap().settings));
        page.go_to("result");
        assert!(page.caption().contains("one sorted whole"), "{order}: {}", page.caption());
    }
    let by_trie = Job::parse(&served("jobs/terasort.json").unwrap()).unwrap();
    let by_comparator =
        Job::parse(&by_trie.to_json().replace(r#""natural_order":true"#, r#""natural_order":false"#));
    assert_eq!(
        settings::headings(&by_trie, &by_comparator.unwrap()),
        ["Before: natural order on", "After: natural order off"]
    );
}
