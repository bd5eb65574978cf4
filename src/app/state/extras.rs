//! Waiting for the extras: the second wasm file, which has all that stepping through a lesson does not need.

use super::action::Action;
use super::effect::Effect;

#[derive(Default)]
pub struct ExtrasWait {
    has_asked: bool,
    is_loading: bool,
    /// What the user has done meanwhile that only the extras can carry out.
    held: Vec<Action>,
}

impl ExtrasWait {
    pub fn is_loading(&self) -> bool {
        self.is_loading
    }

    pub fn holds_actions(&self) -> bool {
        !self.held.is_empty()
    }

    pub fn hold(&mut self, action: Action) {
        self.held.push(action);
    }

    pub fn take_held(&mut self) -> Vec<Action> {
        std::mem::take(&mut self.held)
    }

    /// Unless they are `needed` now, they are asked for only once.
    pub fn load(&mut self, needed: bool) -> Option<Effect> {
        (!self.is_loading && (needed || !self.has_asked)).then(|| {
            (self.has_asked, self.is_loading) = (true, true);
            Effect::LoadExtras
        })
    }

    pub fn end_loading(&mut self) {
        self.is_loading = false;
    }
}
