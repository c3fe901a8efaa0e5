//! The fields of one request. A job takes those that it knows, and any other is refused.

use std::num::NonZeroUsize;
use std::time::Duration;

use anyhow::{Context, bail, ensure};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::tree::record_of;
use super::{Chosen, Place, only_game};
use crate::game::Size;
use crate::record::{Record, RecordError, RecordReader};

pub(super) struct Fields(pub Map<String, Value>);

impl Fields {
    /// A null counts as a field that is left out.
    pub fn take<T: DeserializeOwned>(&mut self, name: &str) -> anyhow::Result<Option<T>> {
        let value = self.0.remove(name).unwrap_or(Value::Null);
        serde_json::from_value(value).with_context(|| format!("the field {name:?}"))
    }

    pub fn need<T: DeserializeOwned>(&mut self, name: &str) -> anyhow::Result<T> {
        self.take(name)?.with_context(|| format!("the field {name:?} is missing"))
    }

    pub fn switch(&mut self, name: &str) -> anyhow::Result<bool> {
        Ok(self.take(name)?.unwrap_or(false))
    }

    /// A number or a string, as it would be typed after a flag.
    pub fn word(&mut self, name: &str) -> anyhow::Result<Option<String>> {
        Ok(match self.take(name)? {
            None => None,
            Some(Value::String(text)) => Some(text),
            Some(Value::Number(number)) => Some(number.to_string()),
            Some(_) => bail!("the field {name:?} takes a number or a string"),
        })
    }

    pub fn size(&mut self) -> anyhow::Result<Option<Size>> {
        self.word("size")?.map(|size| size.parse()).transpose().context("the field \"size\"")
    }

    pub fn seconds(&mut self, name: &str) -> anyhow::Result<Option<Duration>> {
        let seconds = self.take(name)?.map(Duration::try_from_secs_f64);
        seconds.transpose().with_context(|| format!("the field {name:?}"))
    }

    pub fn chosen(&mut self) -> anyhow::Result<Chosen> {
        let place = Place {
            moves: self.take("move")?,
            to_move: self.take("to_move")?,
            then: self.take("then")?,
        };
        let game: Option<NonZeroUsize> = self.take("game")?;
        let (record, number) = only_game(self.games()?, game, "\"game\"")?;
        Chosen::new(record.context("the record")?, number, &place)
    }

    pub fn games(
        &mut self,
    ) -> anyhow::Result<Box<dyn Iterator<Item = Result<Record, RecordError>>>> {
        if self.0.get("nodes").is_some_and(|nodes| !nodes.is_null()) {
            return Ok(Box::new([Ok(self.tree()?)].into_iter()));
        }
        let text = match self.0.get("record") {
            Some(Value::Array(_)) => self.need::<Vec<u8>>("record")?,
            _ => self.take::<String>("record")?.unwrap_or_default().into_bytes(),
        };
        let size = self.size()?;
        Ok(if text.is_empty() {
            let size = size.context("give a \"record\", or a \"size\" for an empty board")?;
            Box::new([Ok(Record::new(size))].into_iter())
        } else if self.switch("game_per_line")? {
            Box::new(RecordReader::new(text, size).with_game_per_line())
        } else {
            Box::new(RecordReader::new(text, size))
        })
    }

    /// Takes all that `read-record` gives.
    pub fn tree(&mut self) -> anyhow::Result<Record> {
        self.take::<usize>("shown")?;
        record_of(Size::new(self.need("width")?, self.need("height")?)?, self.need("nodes")?)
    }

    /// Makes one field stand for another.
    pub fn rename(&mut self, old: &str, new: &str) -> anyhow::Result<()> {
        if let Some(value) = self.take::<Value>(old)? {
            let other = self.0.insert(new.to_owned(), value);
            ensure!(other.is_none_or(|it| it.is_null()), "give {old:?} or {new:?}, not both");
        }
        Ok(())
    }

    pub fn finish(self, job: &str) -> anyhow::Result<()> {
        match self.0.keys().next() {
            Some(name) => bail!("{job} has no field {name:?}"),
            None => Ok(()),
        }
    }
}
