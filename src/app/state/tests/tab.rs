//! What a browser tab keeps for the page: its address, its memory, and a store at work.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Waker};

use super::Harness;
use super::profile::Profile;
use crate::app::state::compose::extras::EXTRAS;
use crate::app::state::course::CourseAction;
use crate::app::state::library::LibraryAction;
use crate::app::state::{Action, Effect};
use crate::app::store::Store;
use crate::app::store::database::Database;
use crate::app::store::protocol::Reply;
use crate::lessons::progress;

pub struct BrowserTab {
    pub profile: Profile,
    pub address: String,
    memory: String,
    pub lessons: BTreeMap<String, String>,
    writer: String,
    store: Rc<Store<Profile>>,
    running: Option<Pin<Box<dyn Future<Output = ()>>>>,
    replies: Rc<RefCell<Vec<Reply>>>,
    /// The store works only when it is told to.
    pub slow: bool,
    /// The extras come only when they are added by hand.
    pub withholds_extras: bool,
}

impl Default for BrowserTab {
    fn default() -> Self {
        Self::new(&Profile::default())
    }
}

impl BrowserTab {
    pub fn slow(profile: &Profile) -> Self {
        Self { slow: true, ..Self::new(profile) }
    }

    pub fn new(profile: &Profile) -> Self {
        let writer = format!("t{}", profile.now());
        Self {
            profile: profile.clone(),
            address: String::new(),
            memory: String::new(),
            lessons: BTreeMap::new(),
            store: Store::new(profile.clone(), writer.clone()).into(),
            writer,
            running: None,
            replies: Rc::default(),
            slow: false,
            withholds_extras: false,
        }
    }

    /// Returns the effect if it is not one for the tab.
    pub fn perform(&mut self, effect: Effect) -> Option<Effect> {
        match effect {
            Effect::AskStore(request) => {
                if self.store.push(request) {
                    let (store, replies) = (self.store.clone(), self.replies.clone());
                    self.running =
                        Some(Box::pin(
                            async move { store.run(|reply| replies.borrow_mut().push(reply)).await },
                        ));
                }
            }
            Effect::KeepProgress(document) => _ = self.profile.set_local(progress::KEY, &document),
            Effect::RememberInTab(memory) => self.memory = memory,
            Effect::KeepInTab { src, document } => _ = self.lessons.insert(src, document),
            Effect::Address { fragment, .. } => self.address = fragment,
            other => return Some(other),
        }
        None
    }

    /// Lets the store use the database once. `None` if it has nothing to do.
    pub fn step(&mut self) -> Option<Vec<Action>> {
        if self.running.as_mut()?.as_mut().poll(&mut Context::from_waker(Waker::noop())).is_ready() {
            self.running = None;
        }
        Some(
            self.replies
                .take()
                .into_iter()
                .map(|reply| Action::Library(LibraryAction::Replied(reply.into())))
                .collect(),
        )
    }

    /// As when the page is hidden or closes. Whether all is safe.
    pub fn write_journal(&self) -> bool {
        self.store.write_journal()
    }
}

impl Harness {
    /// A page that has loaded in `tab`. It has no stage yet, so it draws nothing.
    pub fn load(tab: BrowserTab, fragment: &str) -> Self {
        let progress = tab.profile.local(progress::KEY).map(CourseAction::LoadProgress);
        let mut page = Self { tab, ..Self::default() };
        progress.into_iter().for_each(|progress| page.act(Action::Course(progress)));
        page.visit(fragment);
        page
    }

    pub fn add_extras(&mut self) {
        self.begin(Action::StoreStarted { writer: self.tab.writer.clone(), memory: self.tab.memory.clone() });
        self.has_extras = true;
        let effects = self.state.add_extras(&EXTRAS);
        self.perform(effects);
    }

    pub fn in_profile(profile: &Profile, fragment: &str) -> Self {
        let mut page = Self::load(BrowserTab::new(profile), fragment);
        page.act(Action::Resize(1240.0, 410.0));
        page
    }

    pub fn another_tab(&self, fragment: &str) -> Self {
        Self::in_profile(&self.tab.profile, fragment)
    }

    pub fn visit(&mut self, fragment: &str) {
        self.tab.address = fragment.into();
        self.act(Action::Visit(fragment.into()));
    }

    /// Whatever the store has not finished is cut off.
    pub fn reload(&mut self) {
        self.tab.write_journal();
        let tab = BrowserTab {
            memory: self.tab.memory.clone(),
            lessons: self.tab.lessons.clone(),
            slow: self.tab.slow,
            ..BrowserTab::new(&self.tab.profile)
        };
        let size = self.state.screen.stage_size();
        *self = Self::load(tab, &self.tab.address.clone());
        size.into_iter().for_each(|(width, height)| self.act(Action::Resize(width, height)));
    }

    /// Lets a slow store use the database so many times.
    pub fn let_store_work(&mut self, steps: usize) {
        for _ in 0..steps {
            let Some(replies) = self.tab.step() else { return };
            replies.into_iter().for_each(|reply| self.act(reply));
        }
    }
}
