//! The stage: paints the current frame, and glides there from whatever was on screen before.
//!
//! Each frame of animation is written straight into one element. Nothing else renders while the
//! clock runs, and the clock stops when the picture is at rest.

use std::rc::Rc;

use gloo_render::{AnimationFrame, request_animation_frame};
use wasm_bindgen::JsCast;
use wasm_bindgen::closure::Closure;
use web_sys::{Element, ResizeObserver};
use yew::prelude::*;

use super::Ui;
use super::handles::Handles;
use crate::app::browser;
use crate::app::state::Action;
use crate::app::state::player::Move;
use crate::app::worker::protocol::Frame;
use crate::scene::palette::Palette;
use crate::scene::{Scene, blend, svg};

pub fn view(ui: &Ui) -> Html {
    let (state, dispatch) = (ui.state, ui.dispatch.clone());
    let gliding = state.frame().filter(|_| state.player.drag().is_none());
    let milliseconds = gliding.map_or(0.0, |frame| state.player.transition_ms(frame));
    let frame = SharedFrame(state.frame().cloned());
    html! {
        <>
            <Stage frame={frame.clone()} dark={state.screen.is_dark()} {milliseconds} dispatch={dispatch.clone()} />
            {state.may_move_split_points().then(|| html! { <Handles {frame} {dispatch} /> })}
        </>
    }
}

/// A frame that is compared by identity.
#[derive(Clone)]
pub struct SharedFrame(pub Option<Rc<Frame>>);

impl PartialEq for SharedFrame {
    fn eq(&self, other: &Self) -> bool {
        self.0.as_ref().map(Rc::as_ptr) == other.0.as_ref().map(Rc::as_ptr)
    }
}

#[derive(Properties, PartialEq)]
struct Props {
    frame: SharedFrame,
    dark: bool,
    milliseconds: f32,
    dispatch: Callback<Action>,
}

enum Message {
    Paint,
    Resized,
    Click(MouseEvent),
}

struct Stage {
    picture: NodeRef,
    from: Scene,
    /// When the transition started, and how long it takes.
    clock: (f64, f64),
    next_paint: Option<AnimationFrame>,
    /// The way that is being taken, if it came with a frame that has since been drawn anew at another size.
    earlier_way: Vec<Scene>,
    observer: Option<(ResizeObserver, Closure<dyn Fn()>)>,
}

impl Stage {
    fn time(&self) -> f32 {
        let (start, duration) = self.clock;
        if duration > 0.0 { ((browser::now() - start) / duration).min(1.0) as f32 } else { 1.0 }
    }

    fn way<'a>(&'a self, frame: &'a Frame) -> &'a [Scene] {
        if self.earlier_way.is_empty() { &frame.way } else { &self.earlier_way }
    }

    fn paint(&mut self, context: &Context<Self>) {
        let (Some(element), props) = (self.picture.cast::<Element>(), context.props()) else { return };
        let t = self.time();
        let picture = props.frame.0.as_ref().map(|frame| {
            let (from, to, t) = blend::leg(&self.from, self.way(frame), &frame.scene, t);
            svg::paint(from, to, t, Palette::new(props.dark))
        });
        element.set_inner_html(&picture.unwrap_or_default());
        self.set_moving(t < 1.0, context);
    }

    fn set_moving(&mut self, moving: bool, context: &Context<Self>) {
        self.picture
            .cast::<Element>()
            .map(|element| element.toggle_attribute_with_force("data-moving", moving));
        let link = context.link().clone();
        self.next_paint = moving.then(|| request_animation_frame(move |_| link.send_message(Message::Paint)));
    }

    /// A pointer's place in the scene's own units.
    fn locate(&self, event: &MouseEvent, scene: &Scene) -> Option<(f32, f32)> {
        let bounds = self.picture.cast::<Element>()?.get_bounding_client_rect();
        let scale = f64::from(scene.width) / bounds.width();
        let along = |client: i32, start: f64| ((f64::from(client) - start) * scale) as f32;
        Some((along(event.client_x(), bounds.x()), along(event.client_y(), bounds.y())))
    }

    fn react(&mut self, message: Message, scene: Option<&Scene>) -> Option<Action> {
        match message {
            Message::Paint => None,
            Message::Resized => {
                let (bounds, zoom) =
                    (self.picture.cast::<Element>()?.get_bounding_client_rect(), browser::zoom());
                Some(Action::Resize(
                    (bounds.width() as f32 / zoom).max(200.0),
                    (bounds.height() as f32 / zoom).max(160.0),
                ))
            }
            Message::Click(event) => {
                let (x, y) = self.locate(&event, scene?)?;
                let pick = |record| Move::Pick { record, second: event.shift_key() };
                Some(Action::Player(scene?.record_near(x, y).map_or(Move::Unpick, pick)))
            }
        }
    }
}

impl Component for Stage {
    type Message = Message;
    type Properties = Props;

    fn create(_: &Context<Self>) -> Self {
        let from = Scene::default();
        Self {
            picture: NodeRef::default(),
            from,
            clock: (0.0, 0.0),
            next_paint: None,
            earlier_way: Vec::new(),
            observer: None,
        }
    }

    fn update(&mut self, context: &Context<Self>, message: Message) -> bool {
        if let Message::Paint = message {
            self.paint(context);
        } else if let Some(action) =
            self.react(message, context.props().frame.0.as_ref().map(|frame| &frame.scene))
        {
            context.props().dispatch.emit(action);
        }
        false
    }

    fn changed(&mut self, context: &Context<Self>, old: &Props) -> bool {
        let props = context.props();
        if props.frame != old.frame {
            let frames = old.frame.0.as_ref().zip(props.frame.0.as_ref());
            let glides = frames.filter(|_| !browser::matches_media("(prefers-reduced-motion)"));
            let resized = glides.filter(|(old, new)| {
                old.step == new.step && old.lens == new.lens && old.scene.height != new.scene.height
            });
            if let (Some((old, new)), t @ ..1.0) = (resized, self.time()) {
                // A caption that needs more room must not cut the records' way short.
                self.earlier_way = if self.earlier_way.is_empty() {
                    old.way.clone()
                } else {
                    std::mem::take(&mut self.earlier_way)
                };
                if new.way.is_empty() && t < 0.5 {
                    return true;
                }
            }
            self.from = glides.map_or_else(Scene::default, |(old, _)| {
                let (from, to, t) = blend::leg(&self.from, self.way(old), &old.scene, self.time());
                blend::freeze(from, to, t)
            });
            self.earlier_way.clear();
            self.clock = (browser::now(), if glides.is_some() { props.milliseconds.into() } else { 0.0 });
        }
        true
    }

    fn view(&self, context: &Context<Self>) -> Html {
        html! {
            <div class="stage" role="img" ref={&self.picture} onclick={context.link().callback(Message::Click)}
                aria-label="The stage. The caption describes each step, and Records lists the records as a table." />
        }
    }

    fn rendered(&mut self, context: &Context<Self>, first_render: bool) {
        // A transition starts from what is on the screen, so painting now would paint that frame twice.
        if self.time() < 1.0 {
            self.set_moving(true, context)
        } else {
            self.paint(context)
        }
        if let (true, Some(element)) = (first_render, self.picture.cast::<Element>()) {
            let link = context.link().clone();
            let resized = Closure::<dyn Fn()>::new(move || link.send_message(Message::Resized));
            self.observer = ResizeObserver::new(resized.as_ref().unchecked_ref())
                .ok()
                .map(|observer| (observer, resized));
            self.observer.iter().for_each(|(observer, _)| observer.observe(&element));
        }
    }

    fn destroy(&mut self, _: &Context<Self>) {
        self.observer.iter().for_each(|(observer, _)| observer.disconnect());
    }
}
