//! The channel between the page and any of its workers: both ends.
//!
//! A message is an array of bytes: a reply, a request with the lengths of its texts, or a piece of those
//! texts. `worker.js` loads the worker's program, and passes the page's messages on to it.

use std::cell::Cell;
use std::collections::VecDeque;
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
const TASK_BYTES: usize = 8 << 20;
/// The worker takes in one piece while the page copies the next.
const PIECE_BYTES: usize = 1 << 20;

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
        let lengths: Vec<usize> = texts.iter().map(|text| text.len()).collect();
        let posted = self.worker().and_then(|worker| {
            post(&worker, &pack(&(request, lengths)))?;
            post_texts(worker, texts.iter().cloned().collect(), 0)
        });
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
                let reply = postcard::from_bytes(&unpack(event).to_vec());
                on_reply.emit(reply.map_err(|_| WorkerError::UnreadableReply));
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
pub fn serve<Request: DeserializeOwned + 'static>(mut hear: impl FnMut(Request, Vec<String>) + 'static) {
    let mut incoming: Option<(Request, Vec<usize>)> = None;
    let mut texts: Vec<Vec<u8>> = Vec::new();
    let listener = EventListener::new(&scope(), "request", move |event| {
        let bytes = unpack(event);
        match texts.last_mut() {
            Some(text) => text.extend(bytes.to_vec()),
            None => incoming = Some(postcard::from_bytes(&bytes.to_vec()).expect("the page sent a request")),
        }
        let lengths = &incoming.as_ref().expect("a request comes before its texts").1;
        while texts.last().is_none_or(|text| text.len() == lengths[texts.len() - 1]) {
            let Some(&length) = lengths.get(texts.len()) else {
                let texts =
                    texts.drain(..).map(|bytes| String::from_utf8(bytes).expect("the page sent text"));
                return hear(incoming.take().expect("it is still there").0, texts.collect());
            };
            texts.push(Vec::with_capacity(length));
        }
    });
    listener.forget();
}

/// The worker's end: sends the page a reply.
pub fn reply(reply: &impl Serialize) {
    let bytes = pack(reply);
    scope().post_message_with_transfer(&bytes, &Array::of1(&bytes.buffer())).expect("bytes can be posted");
}

fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}

fn pack(message: &impl Serialize) -> Uint8Array {
    Uint8Array::from(&postcard::to_allocvec(message).expect("every message can be serialized")[..])
}

fn unpack(event: &Event) -> Uint8Array {
    event.unchecked_ref::<MessageEvent>().data().unchecked_into()
}

/// A message's buffer is handed over instead of being copied again.
fn post(worker: &Worker, bytes: &Uint8Array) -> Result<(), JsValue> {
    worker.post_message_with_transfer(bytes, &Array::of1(&bytes.buffer()))
}

/// Posts `texts` from the byte `sent` of the first one on.
fn post_texts(worker: Worker, mut texts: VecDeque<Rc<String>>, mut sent: usize) -> Result<(), JsValue> {
    let mut room = TASK_BYTES;
    while let Some(text) = texts.front() {
        let piece = &text.as_bytes()[sent..text.len().min(sent + PIECE_BYTES)];
        if piece.is_empty() {
            texts.pop_front();
            sent = 0;
        } else if piece.len() > room {
            Timeout::new(0, move || post_texts(worker, texts, sent).expect("bytes can be posted")).forget();
            break;
        } else {
            post(&worker, &piece.into())?;
            (sent, room) = (sent + piece.len(), room - piece.len());
        }
    }
    Ok(())
}
