//! The menu or dialog that lies over the stage. There is never more than one.

use crate::app::worker::protocol::{Page, PageQuery};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overlay {
    /// All the pills, where the screen has no room for them; with one of their menus, if open.
    Settings(Option<usize>),
    More,
    Records,
    Results,
    Help,
    Glossary,
    Share,
    /// Questions, before something that cannot be undone.
    ResetProgress,
    EmptyBin,
}

#[derive(Default)]
pub struct Overlays {
    open: Option<Overlay>,
    /// The rows that a dialog with a long list wants, and those that the engine last sent.
    query: Option<PageQuery>,
    page: Option<Page>,
}

impl Overlays {
    pub fn current(&self) -> Option<Overlay> {
        self.open
    }

    pub fn query(&self) -> Option<&PageQuery> {
        self.query.as_ref()
    }

    pub fn page(&self) -> Option<&Page> {
        self.page.as_ref()
    }

    pub fn open(&mut self, overlay: Overlay) {
        let query = match overlay {
            Overlay::Records => Some(PageQuery::Records { search: String::new(), page: 0 }),
            Overlay::Results => Some(PageQuery::Part { reducer: 0, page: 0 }),
            _ => None,
        };
        *self = Self { open: Some(overlay), query, page: None };
    }

    pub fn close(&mut self) {
        *self = Self::default();
    }

    /// Leaves a dialog open.
    pub fn close_menu(&mut self) {
        self.open.take_if(|open| matches!(open, Overlay::Settings(_) | Overlay::More));
    }

    pub fn turn_page(&mut self, query: PageQuery) {
        self.query = Some(query);
    }

    pub fn show_page(&mut self, page: Page) {
        self.page = Some(page);
    }
}
