//! The few elements that the page repeats. Each `html!` weighs in the download, so they are shared.

use web_sys::{File, HtmlInputElement};
use yew::prelude::*;

use super::Ui;
use crate::app::browser::given;
use crate::app::state::Action;
use crate::scene::palette::Palette;
use crate::scene::shape::Ink;
use crate::story::chip::{Cell, Look};

pub const CLOSE: &str =
    "M6.4 5L12 10.6 17.6 5 19 6.4 13.4 12 19 17.6 17.6 19 12 13.4 6.4 19 5 17.6 10.6 12 5 6.4z";

pub struct Button {
    label: AttrValue,
    action: Action,
    class: &'static str,
    /// The path of a 24×24 icon, which is shown in place of the label.
    icon: Option<&'static str>,
    pressed: Option<bool>,
    expanded: Option<bool>,
    disabled: bool,
    content: Option<Html>,
}

impl Button {
    pub fn new(label: impl Into<AttrValue>, action: Action) -> Self {
        let label = label.into();
        Self {
            label,
            action,
            class: "button",
            icon: None,
            pressed: None,
            expanded: None,
            disabled: false,
            content: None,
        }
    }

    pub fn class(self, class: &'static str) -> Self {
        Self { class, ..self }
    }

    pub fn icon(self, path: &'static str) -> Self {
        Self { icon: Some(path), ..self }
    }

    pub fn pressed(self, pressed: bool) -> Self {
        Self { pressed: Some(pressed), ..self }
    }

    pub fn expanded(self, expanded: bool) -> Self {
        Self { expanded: Some(expanded), ..self }
    }

    pub fn disabled(self, disabled: bool) -> Self {
        Self { disabled, ..self }
    }

    /// Shows `content`; the label, unless empty, still names the button for a screen reader.
    pub fn content(self, content: Html) -> Self {
        Self { content: Some(content), ..self }
    }

    pub fn view(self, ui: &Ui) -> Html {
        if !ui.state.allows(&self.action) {
            return html! {};
        }
        let flag = |state: Option<bool>| state.map(|on| if on { "true" } else { "false" });
        let picture = self
            .icon
            .map(|path| html! { <svg viewBox="0 0 24 24" aria-hidden="true"><path d={path} /></svg> });
        let content = self.content.or(picture);
        let name = content.as_ref().map(|_| self.label.clone()).filter(|label| !label.is_empty());
        html! {
            <button type="button" class={self.class} onclick={ui.on(self.action)} disabled={self.disabled}
                aria-label={name.clone()} title={name} aria-pressed={flag(self.pressed)} aria-expanded={flag(self.expanded)}>
                {content.unwrap_or_else(|| self.label.into())}
            </button>
        }
    }
}

/// An element with a class and children, and nothing else.
pub fn element(tag: &'static str, class: &'static str, children: impl Into<Html>) -> Html {
    html! { <@{tag} class={(!class.is_empty()).then_some(class)}>{children.into()}</@> }
}

pub fn text(tag: &'static str, class: &'static str, text: &str) -> Html {
    element(tag, class, text)
}

pub fn group(tag: &'static str, class: &'static str, children: Vec<Html>) -> Html {
    element(tag, class, children.into_iter().collect::<Html>())
}

pub fn link(class: &'static str, href: String, label: &str, current: bool) -> Html {
    html! { <a {class} {href} aria-current={current.then_some("page")}>{label}</a> }
}

/// A `span` whose `--ink` is a reducer's colour, or grey.
pub fn inked(ui: &Ui, class: &'static str, reducer: Option<u16>, children: Vec<Html>) -> Html {
    let colour = Palette::new(ui.state.screen.is_dark()).colour(reducer.map_or(Ink::Grey, Ink::Reducer));
    html! { <span {class} style={format!("--ink:{colour}")}>{for children}</span> }
}

pub fn chip(ui: &Ui, cells: &[Cell], reducer: Option<u16>) -> Html {
    let cell = |cell: &Cell| {
        let class = match cell.look {
            Look::Routes => "routes",
            Look::Key => "key",
            Look::Value => "value",
            Look::Lit => "lit",
        };
        text("span", class, &cell.text)
    };
    let long = cells.iter().map(|cell| cell.text.len()).sum::<usize>() > 16;
    inked(ui, if long { "chip long" } else { "chip" }, reducer, cells.iter().map(cell).collect())
}

/// Gives `open` one file whose name ends in `only`, or else any number of any kind.
pub fn file_picker(
    ui: &Ui,
    class: &'static str,
    label: &'static str,
    only: Option<&'static str>,
    open: fn(Vec<File>, &Callback<Action>),
) -> Html {
    let dispatch = ui.dispatch.clone();
    let onchange = move |event: Event| {
        let input: HtmlInputElement = event.target_unchecked_into();
        open(given::listed(input.files()), &dispatch);
        // Or the same file, saved again, could not be chosen again.
        input.set_value("");
    };
    html! { <label {class}>{label}<input type="file" accept={only} multiple={only.is_none()} {onchange} /></label> }
}

pub fn alert(ui: &Ui, message: &str, button: Button) -> Html {
    html! { <div class="alert" role="alert"><p tabindex="0">{message}</p>{button.view(ui)}</div> }
}

/// A box that scrolls, and that the keyboard can reach to scroll it.
pub fn scrolling(name: &'static str, content: Html) -> Html {
    html! { <div class="scrolling" role="region" tabindex="0" aria-label={name}>{content}</div> }
}

pub fn table(headings: &[&str], rows: Vec<Vec<Html>>) -> Html {
    let head = group("tr", "", headings.iter().map(|heading| text("th", "", heading)).collect());
    let row =
        |cells: Vec<Html>| group("tr", "", cells.into_iter().map(|cell| element("td", "", cell)).collect());
    group(
        "table",
        "",
        vec![element("thead", "", head), group("tbody", "", rows.into_iter().map(row).collect())],
    )
}

/// Closes a menu when anything outside it is pressed.
pub fn backdrop(ui: &Ui) -> Html {
    html! { <div class="backdrop" onclick={ui.on(Action::Open(None))} /> }
}
