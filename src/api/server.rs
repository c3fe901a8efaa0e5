//! Reads requests a line at a time, and writes their answers as they come.

use std::io::{self, BufRead, Read, Write};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, OnceLock};

use anyhow::{anyhow, ensure};
use serde_json::{Value, json};

use super::fields::Fields;
use super::jobs::{Client, Job, Outcome};
use super::queue::{ENGINES, Queue, Stopped};
use super::service::{MOST_REQUEST_BYTES, answer_line, identify, job_name};
use crate::book::Book;
use crate::engine::{Engine, Options};

/// Each engine after the first has one part in this many of its memory.
const SPARE_MEMORY_SHARE: usize = 8;

struct Server<'a, W> {
    options: Options,
    book: Option<Book>,
    queue: Queue,
    output: Mutex<W>,
    write_error: OnceLock<io::Error>,
    has_reader: &'a (dyn Fn() -> bool + Sync),
}

/// Ends when the input has, and every request is answered. Searches stop once `has_reader` is false.
pub(crate) fn serve(
    options: Options,
    input: impl BufRead,
    output: impl Write + Send,
    has_reader: &(dyn Fn() -> bool + Sync),
) -> anyhow::Result<()> {
    let mut first_engine = Some(Engine::new(options.clone())?);
    let book = options.book.as_deref().map(Book::read).transpose()?;
    let (queue, output, write_error) = (Queue::default(), Mutex::new(output), OnceLock::new());
    let server = Server { options, book, queue, output, write_error, has_reader };
    std::thread::scope(|scope| {
        let started = (0..ENGINES).try_for_each(|number| {
            let (server, engine) = (&server, first_engine.take());
            std::thread::Builder::new()
                .spawn_scoped(scope, move || server.work(number, engine))
                .map(drop)
        });
        let read = started.and_then(|()| server.read_all(input));
        server.queue.close();
        read
    })?;
    server.write_error.into_inner().map_or(Ok(()), |error| Err(error.into()))
}

impl<W: Write> Server<'_, W> {
    fn read_all(&self, mut input: impl BufRead) -> io::Result<()> {
        while self.write_error.get().is_none() {
            let mut line = Vec::new();
            if input.by_ref().take(MOST_REQUEST_BYTES as u64 + 1).read_until(b'\n', &mut line)? == 0
            {
                break;
            }
            if line.len() > MOST_REQUEST_BYTES && !line.ends_with(b"\n") {
                self.answer(
                    &Value::Null,
                    Err(anyhow!("the request is too long: the limit is 1 MiB")),
                );
                input.skip_until(b'\n')?;
                continue;
            }
            let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line).trim_ascii();
            if line.is_empty() {
                continue;
            }
            match self.identify(line) {
                Ok((id, fields)) => {
                    if let Some(outcome) = self.accept(&id, fields).transpose() {
                        self.answer(&id, outcome);
                    }
                }
                Err(cause) => self.answer(&Value::Null, Err(cause)),
            }
        }
        Ok(())
    }

    fn identify(&self, line: &[u8]) -> anyhow::Result<(Value, Fields)> {
        let (id, fields) = identify(line)?;
        ensure!(!self.queue.holds(&id), "the id {id} is that of a request that is not done");
        Ok((id, fields))
    }

    /// The result, unless the request has joined the queue.
    fn accept(&self, id: &Value, mut fields: Fields) -> anyhow::Result<Option<String>> {
        let name = job_name(&mut fields)?;
        if name == "stop" {
            let target = fields.need("target")?;
            fields.finish(&name)?;
            let stopped = self.queue.stop(&target);
            if let Stopped::Waiting = stopped {
                self.answer(&target, Err(anyhow!("it was stopped before it began")));
            }
            return Ok(Some(
                json!({ "stopped": !matches!(stopped, Stopped::Nothing) }).to_string(),
            ));
        }
        match Job::read(&name, fields, &self.options, self.book.as_ref())? {
            Job::Answered(result) => Ok(Some(result)),
            Job::Search(search) => self.queue.add(id.clone(), search).map(|()| None),
        }
    }

    fn work(&self, number: usize, mut engine: Option<Engine>) {
        while let Some((ticket, search)) = self.queue.next(number) {
            let is_waiting = &|| {
                !ticket.is_stopped.load(Relaxed)
                    && self.write_error.get().is_none()
                    && (self.has_reader)()
            };
            let report = &|result| self.write(&ticket.id, false, Ok(result));
            let outcome = engine.take().map_or_else(|| self.spare_engine(), Ok).and_then(|ready| {
                search.run(engine.insert(ready), &mut Client { is_waiting, report })
            });
            // First, so that the client's next request finds this engine and this id free.
            self.queue.finish(number);
            self.answer(&ticket.id, outcome);
        }
    }

    fn spare_engine(&self) -> anyhow::Result<Engine> {
        let mut options = self.options.clone();
        options.memory = options.memory.div_ceil(SPARE_MEMORY_SHARE);
        Ok(Engine::new(options)?)
    }

    fn answer(&self, id: &Value, outcome: Outcome) {
        self.write(id, true, outcome);
    }

    fn write(&self, id: &Value, is_done: bool, outcome: Outcome) {
        let line = answer_line(id, is_done, outcome);
        let mut output = self.output.lock().expect("nothing panics under the lock");
        if let Err(error) = output.write_all(line.as_bytes()).and_then(|()| output.flush()) {
            _ = self.write_error.set(error);
        }
    }
}
