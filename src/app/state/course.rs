//! The course: its list and glossary, the lesson that is open, and the learner's progress.
//!
//! A challenge's job and a homework's answers are always taken from the progress, which every tab
//! shares, so that no tab writes older work over newer.

use std::rc::Rc;

use serde_json::Value;

use super::effect::Effect;
use super::engine::same_job;
use super::open_lesson::OpenLesson;
use crate::job::Job;
use crate::job::reader::Read;
use crate::lessons::catalogue::{self, Entry, GLOSSARY, INDEX};
use crate::lessons::homework::hand_in::HandIn;
use crate::lessons::progress::{Attempt, LessonProgress, Progress, Round, Score};
use crate::lessons::{Lesson, practice};
use crate::story::Bookmark;
use crate::words;

#[derive(Clone, Debug, PartialEq)]
pub enum CourseAction {
    /// The progress that the browser has stored.
    LoadProgress(String),
    Answer(usize),
    TypeAnswer(String),
    TypeName(String),
    HandIn,
    Hint,
    /// In a challenge: a step of the learner's own run, or back to the goal.
    Look(Option<Bookmark>),
    /// Brings back the card's own job.
    Restore,
    Define(String),
    /// Starts practice again, with no score.
    NewRound,
    ResetProgress,
    /// The browser would not store the progress.
    ProgressRefused,
}

#[derive(Default)]
pub struct Course {
    progress: Progress,
    /// Set where the stored progress cannot be read, as a later release's, so that it is left alone.
    unreadable: bool,
    /// Whether the learner has been told that the browser does not keep it.
    warned: bool,
    index: Vec<Entry>,
    glossary: Vec<Entry>,
    /// The term that the glossary was opened for.
    term: String,
    open: Option<(Source, OpenLesson)>,
    /// The challenge's job, and the place in the lesson, as this tab last stored them.
    kept_job: Option<Rc<Job>>,
    kept_place: Option<Place>,
}

enum Source {
    File(String),
    /// With the seed in its address, and the number of its first question.
    Practice {
        seed: Option<u32>,
        first: u32,
    },
}

#[derive(Clone, PartialEq)]
struct Place {
    card: u32,
    is_finished: bool,
    score: Score,
}

impl Course {
    pub fn progress(&self) -> &Progress {
        &self.progress
    }

    pub fn index(&self) -> &[Entry] {
        &self.index
    }

    pub fn glossary(&self) -> &[Entry] {
        &self.glossary
    }

    pub fn term(&self) -> &str {
        &self.term
    }

    pub fn lesson(&self) -> Option<&OpenLesson> {
        self.open.as_ref().map(|(_, open)| open)
    }

    pub fn lesson_mut(&mut self) -> Option<&mut OpenLesson> {
        self.open.as_mut().map(|(_, open)| open)
    }

    fn src(&self) -> Option<&str> {
        if let (Source::File(src), _) = self.open.as_ref()? { Some(src) } else { None }
    }

    /// What is stored of the open lesson.
    pub fn work(&self) -> Option<&LessonProgress> {
        self.progress.of(self.src()?)
    }

    /// Where the open lesson stands in the list, if it is in it.
    pub fn lesson_index(&self) -> Option<usize> {
        self.index.iter().enumerate().position(|(index, entry)| Some(&entry.source(index)[..]) == self.src())
    }

    /// Whether the learner has neither solved the first lesson nor opened another.
    pub fn is_newcomer(&self) -> bool {
        self.progress.lessons.iter().all(|lesson| lesson.src == catalogue::numbered(1) && !lesson.solved)
    }

    pub fn fetch_index(&self) -> Option<Effect> {
        self.index.is_empty().then(|| Effect::Fetch(INDEX.into()))
    }

    pub fn fetch_glossary(&self) -> Option<Effect> {
        self.glossary.is_empty().then(|| Effect::Fetch(GLOSSARY.into()))
    }

    /// Turns the glossary to `term`, and fetches it if need be.
    pub fn define(&mut self, term: String) -> Option<Effect> {
        self.term = term;
        self.fetch_glossary()
    }

    pub fn read_index(&mut self, document: &str) -> Read<()> {
        self.index = catalogue::parse(document)?;
        Ok(())
    }

    pub fn read_glossary(&mut self, document: &str) -> Read<()> {
        self.glossary = catalogue::parse(document)?;
        Ok(())
    }

    /// Returns the card to turn to: the one that the lesson was left at, if it still has that.
    pub fn open_lesson(&mut self, src: &str, lesson: Lesson) -> usize {
        let last = lesson.cards.len() - 1;
        (self.open, self.kept_place) =
            (Some((Source::File(src.into()), OpenLesson::new(lesson, Score::default()))), None);
        match self.work() {
            Some(work) if work.card as usize <= last => work.card as usize,
            Some(work) if work.solved => last,
            _ => 0,
        }
    }

    /// Returns the card to turn to.
    pub fn open_practice(&mut self, seed: Option<u32>) -> usize {
        let round = self.progress.round(seed);
        let cards = (0..=round.card).map(|card| practice::card(round.first.wrapping_add(card))).collect();
        let open = OpenLesson::new(
            Lesson { title: "Practice".into(), is_homework: false, cards },
            round.score.clone(),
        );
        (self.open, self.kept_place) = (Some((Source::Practice { seed, first: round.first }, open)), None);
        round.card as usize
    }

    /// Returns the card to turn to.
    pub fn restart_practice(&mut self) -> usize {
        let Some((Source::Practice { seed, .. }, _)) = self.open else { return 0 };
        self.progress.end_round(seed);
        self.open_practice(seed)
    }

    /// Practice has no end, so there is always a card after this one.
    pub fn deal_ahead(&mut self) {
        if let Some((Source::Practice { first, .. }, open)) = &mut self.open
            && open.cards().len() < open.position() + 2
        {
            open.add_card(practice::card(first.wrapping_add(open.cards().len() as u32)));
        }
    }

    /// Whether there was a lesson to leave.
    pub fn leave(&mut self) -> bool {
        self.open.take().is_some()
    }

    /// The job for the open lesson's challenge, as the learner has left it.
    pub fn attempt(&self) -> Option<Rc<Job>> {
        let start = &self.lesson()?.lesson().challenge()?.0.job;
        let attempt = self.work().and_then(|work| work.attempt.as_ref()?.job(start));
        Some(attempt.map_or(start.clone(), Rc::new))
    }

    /// Turns to the card at `position`, and returns the job that it puts on the stage.
    pub fn turn_to(&mut self, position: usize) -> Option<Rc<Job>> {
        let (_, open) = self.open.as_mut()?;
        open.turn_to(position);
        let own = open.card_job();
        self.kept_job = None;
        Some(self.recall_work().unwrap_or(own))
    }

    /// Takes the card's answer from the progress, and returns the challenge's job if that is not on the stage yet.
    fn recall_work(&mut self) -> Option<Rc<Job>> {
        let open = self.lesson()?;
        if open.is_homework() {
            let answer = self.work().and_then(|work| work.answers.get(open.question_number()).cloned());
            self.lesson_mut()?.set_answer(answer.unwrap_or_default());
        }
        self.lesson()?.challenge()?;
        self.kept_job = Some(self.attempt().filter(|attempt| Some(attempt) != self.kept_job.as_ref())?);
        self.kept_job.clone()
    }

    pub fn answer(&mut self, answer: String) -> Option<Effect> {
        let (source, open) = self.open.as_mut()?;
        open.set_answer(answer.clone());
        let (Source::File(src), true) = (source, open.is_homework()) else { return None };
        let (answers, number) = (&mut self.progress.of_mut(src).answers, open.question_number());
        answers.resize(answers.len().max(number + 1), String::new());
        answers[number] = answer;
        self.save_progress()
    }

    pub fn set_name(&mut self, name: String) -> Option<Effect> {
        let src = self.src()?.to_owned();
        self.progress.of_mut(&src).name = name;
        self.save_progress()
    }

    /// `None` until the student has typed a name.
    pub fn hand_in(&self) -> Option<Effect> {
        let (lesson, work) =
            (self.lesson()?.lesson(), self.work().filter(|work| !work.name.trim().is_empty())?);
        let mut answers = work.answers.clone();
        answers.resize(lesson.questions().count(), String::new());
        let hand_in = HandIn::new(&lesson.title, &work.name, answers, self.attempt().as_deref());
        Some(Effect::Save {
            name: words::file_name(&[&lesson.title, &hand_in.name], "json"),
            media_type: "application/json",
            bytes: format!("{}\n", hand_in.to_value()).into_bytes(),
        })
    }

    /// Stores how far the open lesson has come, if that has changed. `job` is the one on the stage.
    pub fn keep_progress(&mut self, job: Option<&Rc<Job>>) -> Option<Effect> {
        let (source, open) = self.open.as_ref()?;
        let (card, is_finished) = (open.position() as u32, open.is_finished());
        let place = Some(Place { card, is_finished, score: open.cards_scored().clone() });
        let attempt = job.filter(|_| open.challenge().is_some() && !same_job(self.kept_job.as_ref(), job));
        if std::mem::replace(&mut self.kept_place, place) == self.kept_place && attempt.is_none() {
            return None;
        }
        match source {
            Source::File(src) => {
                let stored = self.progress.of_mut(src);
                (stored.card, stored.solved) = (card, stored.solved || is_finished);
                if let Some(attempt) = attempt {
                    (stored.attempt, self.kept_job) = (Attempt::of(&open.card().job, attempt), job.cloned());
                }
            }
            &Source::Practice { seed, first } => {
                *self.progress.round(seed) = Round { seed, first, card, score: open.cards_scored().clone() };
                if seed.is_none() {
                    self.progress.practised = first.wrapping_add(open.cards().len() as u32 - 1) % 1_000_000;
                }
            }
        }
        self.save_progress()
    }

    /// Whether to tell the learner now: once, and not before there is something to lose.
    pub fn note_refusal(&mut self) -> bool {
        self.lesson().is_some_and(|open| open.position() > 0) && !std::mem::replace(&mut self.warned, true)
    }

    pub fn restore_progress(&mut self, backup: Value) -> Read<Option<Effect>> {
        self.progress.merge(Progress::from_value(backup)?);
        Ok(self.save_progress())
    }

    /// Returns the challenge's job, if another tab has changed the one that is on the stage.
    pub fn load_progress(&mut self, document: &str) -> Option<Rc<Job>> {
        let before = self.work().map(|work| work.attempt.clone());
        match Progress::parse(document) {
            Ok(progress) => self.progress = progress,
            Err(_) => self.unreadable = true,
        }
        let (kept, is_changed) =
            (self.kept_job.clone(), before != self.work().map(|work| work.attempt.clone()));
        let job = self.recall_work().filter(|_| is_changed);
        self.kept_job = job.clone().or(kept);
        job
    }

    pub fn reset_progress(&mut self) -> Option<Effect> {
        (self.progress, self.unreadable) = Default::default();
        self.save_progress()
    }

    fn save_progress(&self) -> Option<Effect> {
        (!self.unreadable).then(|| Effect::KeepProgress(self.progress.to_value().to_string()))
    }
}
