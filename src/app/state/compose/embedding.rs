//! What an embedded page refuses. A setting that it hides cannot be changed in any other way.

use super::State;
use crate::app::state::findings::FindingsAction;
use crate::app::state::player::Move;
use crate::app::state::settings::{self, Setting};
use crate::app::state::{Action, Overlay};
use crate::control::Control;
use crate::findings::Repair;
use crate::job::Job;
use crate::job::reader::{Read, parse_json};

impl State {
    /// An action that is not allowed is ignored, and has no button.
    pub fn allows(&self, action: &Action) -> bool {
        // An action that waits for the extras is asked about again when they come.
        self.extras.is_none_or(|extras| (extras.allows)(self, action))
    }

    pub(super) fn allows_where_embedded(&self, action: &Action) -> bool {
        match action {
            Action::Set(changes) => self.may_change(|job| settings::apply(job, changes.clone())),
            Action::Findings(FindingsAction::Repair) => self.allows_repair(self.findings.chosen()),
            Action::Findings(FindingsAction::Choose(index)) => {
                self.allows_repair(self.findings.repairs().get(*index))
            }
            Action::DrawAgain
            | Action::SampleSize { .. }
            | Action::DropSplitPoint(_)
            | Action::Player(Move::Drag(Some(_))) => self.may_move_split_points(),
            Action::ShuffleTies => self.may_change(|job| settings::apply(job, [Setting::TieSeed(0)])),
            Action::Open(Some(Overlay::Settings(_))) => !self.hides(Control::Settings),
            Action::DownloadResults | Action::SavePicture => !self.hides(Control::Download),
            _ => true,
        }
    }

    pub fn may_move_split_points(&self) -> bool {
        !self.hides(Control::Settings) && !self.hides(Control::SplitPoints)
    }

    fn hides(&self, control: Control) -> bool {
        self.hidden.contains(&control)
    }

    fn allows_repair(&self, repair: Option<&Repair>) -> bool {
        repair.is_none_or(|repair| self.may_change(|job| job.patched(&parse_json(&repair.change)?)))
    }

    fn may_change(&self, change: impl FnOnce(&Job) -> Read<Job>) -> bool {
        let hidden = || self.hidden.iter().copied().filter(|control| control.is_pill());
        let Some(job) = self.job().filter(|_| hidden().next().is_some()) else {
            return !self.hides(Control::Settings);
        };
        !self.hides(Control::Settings)
            && change(job).is_ok_and(|changed| !hidden().any(|pill| pill.differs(job, &changed)))
    }
}
