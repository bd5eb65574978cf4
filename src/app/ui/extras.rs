//! The extras: all that stepping through a lesson does not need. The build cuts whatever is reached only
//! through [`EXTRAS`] out of the page's wasm, into a second file.

use web_sys::File;
use yew::prelude::*;

use super::{Ui, code, course, dialogs, editor, findings, jobs, program, teacher, worksheet};
use crate::app::browser::effects::{self, ExtraEffects};
use crate::app::browser::programs;
use crate::app::state::route::Route;
use crate::app::state::{Action, State, compose};
use crate::control::Control;

pub struct Extras {
    pub(super) state: &'static compose::extras::Extras,
    pub(super) effects: fn(&Callback<Action>) -> ExtraEffects,
    pub(super) view: fn(&Ui, Part) -> Option<Html>,
    pub(super) rendered: fn(&State),
    pub(super) open_dropped: fn(Vec<File>, &Callback<Action>),
    pub(super) engine: programs::Answer,
}

pub static EXTRAS: Extras = Extras {
    state: &compose::extras::EXTRAS,
    effects: effects::of_extras,
    view,
    rendered,
    open_dropped: editor::files::open_dropped,
    engine: programs::answer,
};

/// A place on the page that stays empty without the extras.
#[derive(Clone, Copy)]
pub(super) enum Part {
    /// My jobs, the teacher's page or a worksheet.
    List,
    Editor,
    Program,
    DropZone,
    Chain,
    Mistakes,
    Reminder,
    WayToFault,
    Repaired,
    Code,
    Finding,
    Excerpt,
    Dialog,
    /// With its class.
    LessonPicker(&'static str),
}

fn view(ui: &Ui, part: Part) -> Option<Html> {
    let shows_program = ui.state.shows_program();
    match part {
        Part::List => Some(match ui.state.route() {
            Route::Jobs => jobs::view(ui),
            Route::Teacher(_) => teacher::view(ui),
            _ => worksheet::view(ui),
        }),
        Part::Editor => ui.state.editing().filter(|_| !shows_program).map(|tab| editor::view(ui, tab)),
        Part::Program => shows_program.then(|| program::view(ui)),
        Part::DropZone => editor::files::drop_zone(ui),
        Part::Chain => program::chain(ui),
        Part::Mistakes => course::mistakes(ui),
        Part::Reminder => editor::reminder(ui),
        Part::WayToFault => Some(editor::way_to_fault(ui)),
        Part::Repaired => findings::repaired(ui),
        Part::Code => (ui.state.code.is_open() && ui.state.offers(Control::Code)).then(|| code::view(ui)),
        Part::Finding => findings::panel(ui),
        Part::Excerpt => program::excerpt(ui).filter(|_| !shows_program),
        Part::Dialog => dialogs::of_extras(ui),
        Part::LessonPicker(class) => Some(teacher::lesson_picker(ui, class)),
    }
}

fn rendered(state: &State) {
    if state.editing().is_some() {
        editor::settle();
    }
    jobs::place_focus();
}
