//! One request at a time, for a carrier that has its own way to stop one: HTTP, or a worker.

use std::sync::{Mutex, PoisonError};

use anyhow::{Context, ensure};
use serde_json::{Value, json};

use super::fields::Fields;
use super::jobs::{Client, Job, Outcome};
use crate::book::Book;
use crate::engine::{Engine, Options};

const VERSION: u64 = 1;
pub(crate) const MOST_REQUEST_BYTES: usize = 1 << 20;

/// Answers the page's requests. It is public for the WebAssembly engine alone.
#[doc(hidden)]
pub struct Service {
    options: Options,
    book: Option<Book>,
    /// Made by the first search.
    engine: Mutex<Option<Engine>>,
}

impl Service {
    pub fn new(options: Options) -> anyhow::Result<Service> {
        let book = options.book.as_deref().map(Book::read).transpose()?;
        Ok(Service { options, book, engine: Mutex::new(None) })
    }

    /// Sends the request's answers, each a line. A search waits for the one before it.
    pub fn answer(&self, request: &[u8], is_waiting: &dyn Fn() -> bool, send: &dyn Fn(String)) {
        let (id, fields) = match identify(request) {
            Ok(identified) => identified,
            Err(cause) => return send(answer_line(&Value::Null, true, Err(cause))),
        };
        let report = &|result| send(answer_line(&id, false, Ok(result)));
        send(answer_line(&id, true, self.work(fields, &mut Client { is_waiting, report })));
    }

    fn work(&self, mut fields: Fields, client: &mut Client) -> Outcome {
        let name = job_name(&mut fields)?;
        match Job::read(&name, fields, &self.options, self.book.as_ref())? {
            Job::Answered(result) => Ok(result),
            Job::Search(search) => {
                let mut slot = self.engine.lock().unwrap_or_else(PoisonError::into_inner);
                let engine = slot.take().map_or_else(|| Engine::new(self.options.clone()), Ok)?;
                search.run(slot.insert(engine), client)
            }
        }
    }
}

pub(super) fn identify(request: &[u8]) -> anyhow::Result<(Value, Fields)> {
    let fields =
        serde_json::from_slice(request).context("a request is one JSON object on one line");
    let mut fields = Fields(fields?);
    let id: Value = fields.need("id")?;
    ensure!(id.is_string() || id.is_number(), "an id is a string or a number");
    // JSON has one kind of number, and many programs write 1000 as 1000.0 or 1e3.
    for value in fields.0.values_mut().filter(|value| value.is_f64()) {
        if let Some(whole) = value.as_f64().filter(|&number| number as u64 as f64 == number) {
            *value = (whole as u64).into();
        }
    }
    Ok((id, fields))
}

pub(super) fn job_name(fields: &mut Fields) -> anyhow::Result<String> {
    let version = fields.take("version")?.unwrap_or(VERSION);
    ensure!(version == VERSION, "the request has version {version}; this reads {VERSION}");
    fields.need("do")
}

pub(super) fn answer_line(id: &Value, is_done: bool, outcome: Outcome) -> String {
    let (field, json) = match outcome {
        Ok(result) => ("result", result),
        Err(cause) => ("error", json!(format!("{cause:#}")).to_string()),
    };
    format!("{{\"id\":{id},\"done\":{is_done},\"{field}\":{json}}}\n")
}
