//! Waiting for a file or for the engine, and trying again.

use super::State;
use crate::app::state::effect::Effect;
use crate::app::state::problem::{Problem, WorkerError};
use crate::app::state::route::IN_TAB;

impl State {
    /// The lesson or job that the address names, while it is on its way.
    pub fn loading(&self) -> Option<&str> {
        let url = self.route.lesson_source().or(self.route.source());
        url.filter(|url| self.fetches.is_pending(url))
    }

    /// Whether the problem is one that trying again may cure.
    pub fn can_retry(&self) -> bool {
        match &self.problem {
            Some(Problem::Fetch { url, .. }) => {
                self.route.lesson_source().or(self.route.source()) == Some(url) && !url.starts_with(IN_TAB)
            }
            Some(Problem::Engine(WorkerError::NotLoaded(_)) | Problem::Extras(_)) => true,
            Some(Problem::Engine(_)) => self.shown().is_none(),
            _ => false,
        }
    }

    /// Asks again for everything that has failed, since one lost connection fails several things.
    pub(super) fn retry(&mut self) {
        self.effects.extend(self.fetches.retry());
        let curable = self.can_retry();
        match (self.problem.take_if(|_| curable), self.route.lesson_source()) {
            (Some(Problem::Fetch { url, .. }), Some(_)) => self.effects.push(Effect::Fetch(url)),
            (Some(Problem::Fetch { url, .. }), _) => self.effects.push(Effect::FetchJob(url)),
            (Some(Problem::Extras(_)) | None, _) => {}
            (Some(_), _) => self.engine.run_again(),
        }
    }

    /// Whatever waits for extras that did not load is given up.
    pub(super) fn dismiss(&mut self) {
        if let Some(Problem::Extras(_)) = self.problem.take() {
            self.extras_wait.take_held();
        }
    }
}
