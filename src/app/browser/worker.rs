//! The channel between the page and any of its workers: both ends.
//!
//! A message is a list of byte arrays: the request or reply, then any texts. `worker.js` loads the
//! worker's program, and passes each request on to it.

use std::cell::Cell;
use std::marker::PhantomData;
use std::rc::Rc;

use gloo_events::EventListener;
use gloo_timers::callback::Timeout;
use js_sys::{Array, Function, Uint8Array};
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{
    DedicatedWorkerGlobalScope, ErrorEvent, Event, MessageEvent, Worker, WorkerOptions, WorkerType,
};
use yew::Callback;

use super::{bindings, describe, extras, script};
use crate::app::state::WorkerError;

/// How much text the page copies in one task, so that it stays responsive.
const PIECE_BYTES: usize = 8 << 20;

/// How long a worker's scripts may take to arrive. `worker.js` itself watches the download of any wasm.
const LOADING_SECONDS: u32 = 10;

/// What a worker runs.
#[derive(Clone, Copy)]
pub enum Program {
    /// A second instance of the page's own wasm module, so that the engine is downloaded once.
    Engine,
    /// A module of its own, which is downloaded when it is first needed.
    Export,
}

impl Program {
    /// What `worker.js` needs to load it: the address of the bindings, and the module if the page has it.
    fn loader_message(self) -> Result<Array, JsValue> {
        Ok(match self {
            Self::Engine => Array::of2(&bindings().into(), &wasm_bindgen::module()),
            Self::Export => Array::of1(&script("export.js")?.into()),
        })
    }
}

/// The page's end. The worker starts with the first request, and ends when this is stopped or dropped.
pub struct Channel<Request, Reply> {
    program: Program,
    on_reply: Callback<Result<Reply, WorkerError>>,
    running: Option<Running>,
    /// How often the worker's scripts have not arrived in time.
    timeouts: Rc<Cell<u32>>,
    request: PhantomData<Request>,
}

struct Running {
    worker: Worker,
    has_extras: bool,
    stop_python: Function,
    _listeners: [EventListener; 2],
}

impl Drop for Running {
    fn drop(&mut self) {
        self.worker.terminate();
        _ = self.stop_python.call0(&JsValue::NULL);
    }
}

impl<Request: Serialize, Reply: DeserializeOwned + 'static> Channel<Request, Reply> {
    pub fn new(program: Program, on_reply: Callback<Result<Reply, WorkerError>>) -> Self {
        Self { program, on_reply, running: None, timeouts: Rc::default(), request: PhantomData }
    }

    /// Starts the worker ahead of its first request, which reports any failure.
    pub fn warm_up(&mut self) {
        _ = self.worker();
    }

    pub fn send(&mut self, request: &Request, texts: &[Rc<String>]) {
        let posted =
            self.worker().and_then(|worker| Outgoing::new(worker, pack(request), texts).copy_and_post());
        if let Err(error) = posted {
            self.on_reply.emit(Err(WorkerError::Crashed(describe(&error))));
        }
    }

    pub fn stop(&mut self) {
        self.running = None;
    }

    fn worker(&mut self) -> Result<Worker, JsValue> {
        let mut running = self.running.take().map_or_else(|| self.start(), Ok)?;
        if let (Program::Engine, false, Some(extras)) = (self.program, running.has_extras, extras::module()) {
            running.worker.post_message(&extras)?;
            running.has_extras = true;
        }
        Ok(self.running.insert(running).worker.clone())
    }

    fn start(&self) -> Result<Running, JsValue> {
        let options = WorkerOptions::new();
        options.set_type(WorkerType::Module);
        // Chromium lets a request wait behind one for the same address that hangs, even an ended worker's.
        let name = match self.timeouts.get() {
            0 => "worker.js".into(),
            timeouts => format!("worker.js?{timeouts}"),
        };
        let worker = Worker::new_with_options(&script(&name)?, &options)?;
        worker.post_message(&self.program.loader_message()?.into())?;
        // Its listener has to come first, since it keeps Python's messages from the others.
        let stop_python = super::python::serve(&worker);

        let (on_reply, on_error) = (self.on_reply.clone(), self.on_reply.clone());
        let (on_timeout, timeouts) = (self.on_reply.clone(), self.timeouts.clone());
        let watchdog = Cell::new(Some(Timeout::new(LOADING_SECONDS * 1000, move || {
            timeouts.set(timeouts.get() + 1);
            let why = format!("its script has not arrived after {LOADING_SECONDS} seconds");
            on_timeout.emit(Err(WorkerError::NotLoaded(why)));
        })));
        let replies = EventListener::new(&worker, "message", move |event| {
            watchdog.set(None);
            let message = event.unchecked_ref::<MessageEvent>().data();
            if let Some(why) = message.as_string() {
                on_reply.emit(Err(WorkerError::NotLoaded(why)));
            } else if !message.is_null() {
                let reply = unpack(event).next().and_then(|bytes| postcard::from_bytes(&bytes).ok());
                on_reply.emit(reply.ok_or(WorkerError::UnreadableReply));
            }
        });
        let errors = EventListener::new(&worker, "error", move |event| {
            let message = event.dyn_ref::<ErrorEvent>().map(ErrorEvent::message);
            let not_loaded = || WorkerError::NotLoaded("its script, worker.js, did not arrive".into());
            on_error.emit(Err(message.map_or_else(not_loaded, WorkerError::Crashed)));
        });
        Ok(Running { worker, has_extras: false, stop_python, _listeners: [replies, errors] })
    }
}

/// The worker's end: hears each request and its texts, for as long as the worker lives.
pub fn serve<Request: DeserializeOwned>(mut hear: impl FnMut(Request, Vec<String>) + 'static) {
    let listener = EventListener::new(&scope(), "request", move |event| {
        let mut parts = unpack(event);
        let request = parts.next().and_then(|bytes| postcard::from_bytes(&bytes).ok());
        let texts = parts.map(|bytes| String::from_utf8(bytes).expect("the page sent text")).collect();
        hear(request.expect("the page sent a request"), texts);
    });
    listener.forget();
}

/// The worker's end: sends the page a reply.
pub fn reply(reply: &impl Serialize) {
    let parts = pack(reply);
    scope().post_message_with_transfer(&parts, &buffers(&parts)).expect("byte arrays can be posted");
}

fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}

fn pack(message: &impl Serialize) -> Array {
    let bytes = postcard::to_allocvec(message).expect("every message can be serialized");
    Array::of1(&Uint8Array::from(&bytes[..]))
}

fn unpack(event: &Event) -> impl Iterator<Item = Vec<u8>> + use<> {
    let parts: Array = event.unchecked_ref::<MessageEvent>().data().unchecked_into();
    parts.into_iter().map(|part| part.unchecked_into::<Uint8Array>().to_vec())
}

/// A message's buffers, which are handed over instead of being copied again.
fn buffers(parts: &Array) -> Array {
    parts.iter().map(|part| part.unchecked_into::<Uint8Array>().buffer()).collect()
}

/// A request whose texts are being copied out of wasm's memory.
struct Outgoing {
    worker: Worker,
    parts: Array,
    /// The texts still to copy, each with its part and the number of its bytes that are there.
    left: Vec<(Rc<String>, Uint8Array, usize)>,
}

impl Outgoing {
    fn new(worker: Worker, parts: Array, texts: &[Rc<String>]) -> Self {
        let add_part = |text: &Rc<String>| {
            let part = Uint8Array::new_with_length(text.len() as u32);
            parts.push(&part);
            (text.clone(), part, 0)
        };
        Self { worker, left: texts.iter().map(add_part).collect(), parts }
    }

    fn copy_and_post(mut self) -> Result<(), JsValue> {
        let mut room = PIECE_BYTES;
        while let Some((text, part, copied)) = self.left.last_mut() {
            let end = text.len().min(*copied + room);
            part.subarray(*copied as u32, end as u32).copy_from(&text.as_bytes()[*copied..end]);
            room -= end - std::mem::replace(copied, end);
            if end < text.len() {
                Timeout::new(0, || self.copy_and_post().expect("byte arrays can be posted")).forget();
                return Ok(());
            }
            self.left.pop();
        }
        self.worker.post_message_with_transfer(&self.parts, &buffers(&self.parts))
    }
}
