//! The kinds of value that an option can take, and how each is read from text.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use super::EngineError;

pub(super) trait Kind {
    type Value;

    fn read(&self, text: &str) -> Option<Self::Value>;
    fn write(&self, value: &Self::Value) -> String;
    /// The values allowed, to complete "it takes ...".
    fn allowed(&self) -> String;
    /// The field that HexGui's dialog shows.
    fn widget(&self) -> String {
        "string".to_owned()
    }
}

impl<T: FromStr + Display + PartialOrd> Kind for RangeInclusive<T> {
    type Value = T;

    fn read(&self, text: &str) -> Option<T> {
        text.parse().ok().filter(|value| self.contains(value))
    }

    fn write(&self, value: &T) -> String {
        value.to_string()
    }

    fn allowed(&self) -> String {
        let number = if "0.5".parse::<T>().is_ok() { "a number" } else { "a whole number" };
        format!("{number} from {} to {}", self.start(), self.end())
    }
}

pub(super) struct Switch;

impl Kind for Switch {
    type Value = bool;

    fn read(&self, text: &str) -> Option<bool> {
        match text.to_ascii_lowercase().as_str() {
            "1" | "true" | "on" | "yes" => Some(true),
            "0" | "false" | "off" | "no" => Some(false),
            _ => None,
        }
    }

    fn write(&self, value: &bool) -> String {
        u8::from(*value).to_string()
    }

    fn allowed(&self) -> String {
        "0 or 1".to_owned()
    }

    fn widget(&self) -> String {
        "bool".to_owned()
    }
}

/// Reads a yes or no for a setting that is not in the table of options.
pub(crate) fn read_switch(name: &str, text: &str) -> Result<bool, EngineError> {
    Switch.read(text).ok_or_else(|| EngineError::bad_value(name, text, Switch.allowed()))
}

/// A word from a list.
pub(super) struct OneOf<T: 'static>(pub &'static [(&'static str, T)]);

impl<T> OneOf<T> {
    fn words(&self, separator: &str) -> String {
        self.0.iter().map(|(word, _)| *word).collect::<Vec<_>>().join(separator)
    }
}

impl<T: Copy + PartialEq> Kind for OneOf<T> {
    type Value = T;

    fn read(&self, text: &str) -> Option<T> {
        self.0.iter().find(|(word, _)| word.eq_ignore_ascii_case(text)).map(|&(_, value)| value)
    }

    fn write(&self, value: &T) -> String {
        self.0.iter().find(|(_, known)| known == value).map_or("", |(word, _)| word).to_owned()
    }

    fn allowed(&self) -> String {
        self.words(" or ")
    }

    fn widget(&self) -> String {
        format!("list/{}", self.words("/"))
    }
}

/// A file's name, or `default` for none. HexGui cannot show or send an empty value.
pub(super) struct FileName;

impl Kind for FileName {
    type Value = Option<std::path::PathBuf>;

    fn read(&self, text: &str) -> Option<Self::Value> {
        (!text.is_empty()).then(|| (text != "default").then(|| text.into()))
    }

    fn write(&self, value: &Self::Value) -> String {
        value.as_ref().map_or("default".to_owned(), |path| path.display().to_string())
    }

    fn allowed(&self) -> String {
        "a file name or default".to_owned()
    }
}
