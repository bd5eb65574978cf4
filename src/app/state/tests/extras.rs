//! The page before its extras have arrived.

use super::Harness;
use super::profile::Profile;
use super::tab::BrowserTab;
use crate::app::state::player::Move;
use crate::app::state::settings::Setting;
use crate::app::state::{Action, Effect, Overlay, Problem};
use crate::app::worker::protocol::Reply;

const NEXT: Action = Action::Player(Move::Forward);

fn without_extras(fragment: &str) -> Harness {
    let mut tab = BrowserTab::new(&Profile::default());
    tab.withholds_extras = true;
    let mut page = Harness::load(tab, fragment);
    page.act(Action::Resize(1240.0, 410.0));
    page
}

impl Harness {
    fn loads(&self) -> usize {
        self.effects.iter().filter(|effect| **effect == Effect::LoadExtras).count()
    }

    fn let_extras_arrive(&mut self) {
        self.add_extras();
        self.deliver();
    }

    fn lose_extras(&mut self) {
        self.act(Action::ExtrasFailed("the server cannot be reached".into()));
    }
}

#[test]
fn a_lesson_without_code_has_the_same_frames_without_the_extras() {
    for number in 1..=9 {
        let address = format!("#/lesson/{number}");
        let (mut page, mut whole) = (without_extras(&address), Harness::at(&address));
        while !page.state.is_at_end() {
            page.act(NEXT);
            whole.act(NEXT);
            assert!(page.state.frame().is_some() && page.state.frame() == whole.state.frame(), "{address}");
        }
        assert!(page.state.awaits_extras() && page.state.lesson().unwrap().verdict().is_none(), "{address}");
        page.let_extras_arrive();
        assert!(page.state.lesson().unwrap().verdict().is_some(), "{address}");
        assert_eq!((page.loads(), page.state.is_waiting()), (1, false));
    }
}

#[test]
fn the_extras_are_asked_for_once_the_first_picture_is_up() {
    let mut tab = BrowserTab::new(&Profile::default());
    tab.withholds_extras = true;
    let mut page = Harness::load(tab, "#/lesson/1");
    assert_eq!(page.loads(), 0);
    page.act(Action::Resize(1240.0, 410.0));
    assert_eq!((page.loads(), page.state.is_waiting()), (1, false));
}

#[test]
fn a_change_waits_for_the_extras_unless_its_card_is_left() {
    for leaves in [false, true] {
        let mut page = without_extras("#/lesson/2");
        page.act(Action::Set(vec![Setting::Reducers(7)]));
        assert!(page.state.awaits_extras());
        if leaves {
            page.act(Action::Player(Move::To(2)));
        }
        page.let_extras_arrive();
        assert_eq!(page.state.shown().unwrap().job.reducers == 7, !leaves);
    }
}

#[test]
fn a_press_that_waits_closes_its_menu_and_stops_the_playback() {
    let mut page = without_extras("#/lesson/1");
    page.act(Action::Player(Move::TogglePlay));
    page.act(Action::Open(Some(Overlay::More)));
    assert!(page.state.player.is_playing());
    page.act(Action::Open(Some(Overlay::Results)));
    assert_eq!((page.state.overlays.current(), page.state.player.is_playing()), (None, false));
}

#[test]
fn a_dialog_stays_open_when_an_earlier_drag_takes_effect() {
    let mut page = Harness::at("#/open?src=jobs/total-order.json");
    page.act(Action::Open(Some(Overlay::Records)));
    let points = page.state.editor.preview().split_points.clone();
    page.act(Action::EngineReplied(Reply::SplitPoints(points).into()));
    assert!(page.state.can_undo() && page.state.overlays.current() == Some(Overlay::Records));
}

#[test]
fn another_address_or_a_lesson_with_code_opens_when_they_arrive() {
    for address in ["#/sandbox", "#/practice", "#/open?src=jobs/table.json", "#/lesson/10"] {
        let mut page = without_extras(address);
        assert!(page.state.awaits_extras() && page.runs() == 0, "{address}");
        page.let_extras_arrive();
        assert!(page.state.frame().is_some() && !page.state.is_waiting(), "{address}");
    }
}

#[test]
fn a_failed_download_is_told_only_to_someone_who_waits_and_loses_no_press() {
    let mut page = without_extras("#/lesson/2");
    page.lose_extras();
    page.act(NEXT);
    assert_eq!((page.state.problem(), page.loads()), (None, 1));

    page.act(Action::Open(Some(Overlay::Records)));
    page.lose_extras();
    assert!(matches!(page.state.problem(), Some(Problem::Extras(_))) && page.state.can_retry());
    assert_eq!((page.loads(), page.state.is_waiting()), (2, false));
    page.act(Action::Retry);
    assert_eq!((page.state.problem(), page.loads()), (None, 3));
    page.let_extras_arrive();
    assert_eq!(page.state.overlays.current(), Some(Overlay::Records));
}

#[test]
fn dismissing_the_failure_gives_up_the_press() {
    let mut page = without_extras("#/lesson/2");
    page.act(Action::Open(Some(Overlay::Records)));
    page.lose_extras();
    page.act(Action::Dismiss);
    assert_eq!((page.state.problem(), page.loads(), page.state.is_waiting()), (None, 1, false));
}
