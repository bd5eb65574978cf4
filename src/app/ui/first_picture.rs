//! The first picture: lesson 1's opening step, drawn when the site is built, so that a first visit
//! has something to look at before the wasm arrives. `boot.js` shows it.
//!
//! The page's own state, engine and views make it, natively and without a browser.

use std::collections::{BTreeMap, VecDeque};
use std::error::Error;
use std::fs;
use std::path::Path;

use yew::prelude::*;

use super::{Ui, page};
use crate::app::state::{Action, Effect, State};
use crate::app::worker::EngineWorker;
use crate::scene::palette::Palette;
use crate::scene::svg;

/// The stage's size on common screens. `boot.js` takes the nearest, and the browser scales it.
const STAGE_SIZES: [(f32, f32); 16] = [
    (346.0, 403.0),
    (361.0, 296.0),
    (376.0, 407.0),
    (376.0, 491.0),
    (398.0, 427.0),
    (413.0, 270.0),
    (590.0, 235.0),
    (590.0, 285.0),
    (730.0, 648.0),
    (782.0, 798.0),
    (986.0, 398.0),
    (1242.0, 418.0),
    (1242.0, 498.0),
    (1328.0, 348.0),
    (1420.0, 418.0),
    (1480.0, 418.0),
];

/// A newcomer's visit to the site in a folder.
struct Visit<'a> {
    site: &'a Path,
    state: State,
    worker: EngineWorker,
    /// The text of each file that the page has fetched.
    sources: BTreeMap<String, String>,
}

impl Visit<'_> {
    /// Acts, and answers the page until it asks for nothing more.
    fn act(&mut self, action: Action) -> Result<(), Box<dyn Error>> {
        let mut actions = VecDeque::from([action]);
        while let Some(action) = actions.pop_front() {
            for effect in self.state.update(action) {
                match effect {
                    Effect::AskEngine(request, texts) => {
                        let texts = texts.iter().map(|text| text.to_string()).collect();
                        let reply = self.worker.answer_without_extras(request, texts, &mut |_| {});
                        actions.push_back(Action::EngineReplied(reply.into()));
                    }
                    Effect::Fetch(url) => {
                        let text = fs::read_to_string(self.site.join(&url))?;
                        self.sources.insert(url.clone(), text.clone());
                        actions.push_back(Action::Fetched { url, result: Ok(text.into_bytes()) });
                    }
                    _ => {}
                }
            }
        }
        self.state.problem().map_or(Ok(()), |problem| Err(problem.to_string().into()))
    }

    /// The page around the stage, and the stage at each size.
    fn template(&mut self, dark: bool) -> Result<String, Box<dyn Error>> {
        self.act(Action::DarkMode(dark))?;
        let mut drawings = String::new();
        for (width, height) in STAGE_SIZES {
            self.act(Action::Resize(width, height))?;
            let scene = &self.state.frame().ok_or("lesson 1 puts nothing on the stage")?.scene;
            drawings += &svg::paint(scene, scene, 1.0, Palette::new(dark));
        }
        let page = page::view(&Ui { state: &self.state, dispatch: &Callback::noop(), extras: None });
        Ok(markup(html! {
            <template id={if dark { "first-picture-dark" } else { "first-picture-light" }}>
                <div>{page}</div>
                <div>{Html::from_html_unchecked(drawings.into())}</div>
            </template>
        }))
    }
}

#[derive(Properties, PartialEq)]
struct Props {
    children: Html,
}

#[component]
fn Root(props: &Props) -> Html {
    props.children.clone()
}

fn markup(children: Html) -> String {
    pollster::block_on(
        yew::LocalServerRenderer::<Root>::with_props(Props { children }).hydratable(false).render(),
    )
}

/// Adds the first picture to the `index.html` in the folder `site`, which trunk has built.
///
/// # Errors
/// If a file cannot be read or written, or lesson 1 does not open.
pub fn add_to(site: &Path) -> Result<(), Box<dyn Error>> {
    let mut visit =
        Visit { site, state: State::default(), worker: EngineWorker::default(), sources: BTreeMap::new() };
    visit.act(Action::Visit(String::new()))?;
    let templates = visit.template(false)? + &visit.template(true)?;
    // With these, boot.js can tell whether the host has edited the lesson since.
    let sources = serde_json::to_string(&visit.sources)?;
    let sources = markup(html! { <template id="first-picture-sources">{sources}</template> });

    let path = site.join("index.html");
    let mut index = fs::read_to_string(&path)?;
    let boot = index.rfind("<script").ok_or("index.html has no script")?;
    index.insert_str(boot, &(templates + &sources));
    Ok(fs::write(path, index)?)
}
