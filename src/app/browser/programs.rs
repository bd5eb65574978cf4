//! The `main` of each worker.

use std::cell::Cell;
use std::pin::Pin;
use std::rc::Rc;

use wasm_bindgen_futures::spawn_local;

use super::extras;
use super::python::Python;
use super::worker::{reply, serve};
use crate::app::worker::EngineWorker;
use crate::app::worker::protocol::{self, Reply};
use crate::export::panel::{self, protocol::Request};

/// Answers any request, with the extras.
pub type Answer =
    fn(&mut EngineWorker, protocol::Request, Vec<String>) -> Pin<Box<dyn Future<Output = Reply> + '_>>;

/// `extras` is called only once the page has sent them.
pub fn engine(extras: impl AsyncFn() -> Answer + Copy + 'static) {
    let idle = Rc::new(Cell::new(Some(EngineWorker::default())));
    serve(move |request, texts| {
        let (mut engine, idle) = (idle.take().expect("the page waits for each reply"), idle.clone());
        spawn_local(async move {
            reply(&match extras::module() {
                Some(_) => extras().await(&mut engine, request, texts).await,
                None => engine.answer_without_extras(request, texts, &mut |early| reply(&early)),
            });
            idle.set(Some(engine));
        });
    });
}

pub fn answer(
    engine: &mut EngineWorker,
    request: protocol::Request,
    texts: Vec<String>,
) -> Pin<Box<dyn Future<Output = Reply> + '_>> {
    Box::pin(async { engine.answer(request, texts, &mut Python, &mut |early| reply(&early)).await })
}

pub fn export() {
    serve(|request: Request, texts| {
        reply(&panel::answer(Request { texts: texts.into_iter().map(Rc::new).collect(), ..request }));
    });
}
