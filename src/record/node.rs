//! One node of a record: what happens there, and what is said about it.

use crate::game::{Cell, Step};

/// A step, if any, and SGF properties as unescaped text.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Node {
    pub(super) step: Option<Step>,
    /// A property with several values has an entry for each, side by side.
    pub(super) properties: Vec<(String, String)>,
}

impl Node {
    pub fn new(step: Option<Step>, properties: Vec<(String, String)>) -> Node {
        Node { step, properties }
    }

    pub fn step(&self) -> Option<&Step> {
        self.step.as_ref()
    }

    pub(super) fn is_move(&self) -> bool {
        matches!(self.step, Some(Step::Move(..)))
    }

    /// The first value of a property such as `PB`, `RE` or `BL`.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.properties.iter().find(|(known, _)| known == name).map(|(_, value)| value.as_str())
    }

    /// Gives a property one value. Moves, setup and the size are not properties.
    pub fn set(&mut self, name: &str, value: impl ToString) {
        self.remove(name);
        self.properties.push((name.to_owned(), value.to_string()));
    }

    pub fn remove(&mut self, name: &str) {
        self.properties.retain(|(known, _)| known != name);
    }

    pub fn comment(&self) -> Option<&str> {
        self.get("C")
    }

    /// Adds a paragraph below the comment that is already there.
    pub fn add_comment(&mut self, text: &str) {
        match self.properties.iter_mut().find(|(name, _)| name == "C") {
            Some((_, comment)) => comment.extend(["\n\n", text]),
            None => self.set("C", text),
        }
    }

    pub fn properties(&self) -> &[(String, String)] {
        &self.properties
    }

    pub fn remove_labels(&mut self, text: &str) {
        let says = |value: &str| value.split_once(':').is_some_and(|(_, own)| own == text);
        self.properties.retain(|(name, value)| name != "LB" || !says(value));
    }

    pub fn labels(&self) -> impl Iterator<Item = (Cell, &str)> {
        self.properties.iter().filter(|(name, _)| name == "LB").filter_map(|(_, value)| {
            let (cell, text) = value.split_once(':')?;
            Some((super::sgf::read_cell(cell).ok()?, text))
        })
    }

    pub fn add_label(&mut self, cell: Cell, text: &str) {
        let last = self.properties.iter().rposition(|(name, _)| name == "LB");
        let place = last.map_or(self.properties.len(), |last| last + 1);
        self.properties.insert(place, ("LB".to_owned(), format!("{cell}:{text}")));
    }
}
