//! What decides a run's games, so that a run cannot go on as another.

use crate::store::FormatError;

/// A line of `name=value` for each setting.
#[derive(Clone, Default)]
pub(crate) struct Settings(String);

impl Settings {
    pub fn new<'a>(values: impl IntoIterator<Item = (&'a str, String)>) -> Settings {
        Settings(values.into_iter().map(|(name, value)| format!("{name}={value}\n")).collect())
    }

    pub(super) fn bytes(&self) -> &[u8] {
        self.0.as_bytes()
    }

    /// Names the settings that were stored with other values. One that a side lacks is not compared.
    pub(super) fn check(&self, stored: &[u8]) -> Result<(), FormatError> {
        let stored = String::from_utf8_lossy(stored);
        let changes = pairs(&stored).filter_map(|(name, was)| {
            let (_, now) = pairs(&self.0).find(|&(known, now)| known == name && now != was)?;
            Some(format!("{name} {was}, not {now}"))
        });
        match changes.collect::<Vec<_>>().join("; ") {
            changes if changes.is_empty() => Ok(()),
            changes => Err(FormatError::Mismatch(format!(
                "its games were played with {changes}. Give the same settings, or another --seed or --out"
            ))),
        }
    }
}

fn pairs(text: &str) -> impl Iterator<Item = (&str, &str)> {
    text.lines().filter_map(|line| line.split_once('='))
}
