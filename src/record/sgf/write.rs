//! Writes standard SGF, in the part of it that HexGui reads.

use std::collections::BTreeMap;

use super::dialect::APPLICATION;
use crate::game::{Color, Setup, Step};
use crate::record::{Node, NodeId, Record};

/// A line is ended before the next node or property once it is this long.
const LINE_LENGTH: usize = 72;

enum Task {
    Node(NodeId),
    Bracket(char),
}

impl Record {
    /// The whole tree as SGF, with a line end after it. Games joined end to end make one file.
    pub fn to_sgf(&self) -> String {
        let mut writer = Writer::default();
        let mut tasks = vec![Task::Bracket(')'), Task::Node(Record::ROOT), Task::Bracket('(')];
        while let Some(task) = tasks.pop() {
            let id = match task {
                Task::Node(id) => id,
                Task::Bracket(bracket) => {
                    writer.punctuation(bracket);
                    continue;
                }
            };
            writer.punctuation(';');
            if id == Record::ROOT {
                writer.header(self);
            }
            writer.node(self.node(id));
            match *self.children(id) {
                [only] => tasks.push(Task::Node(only)),
                ref children => tasks.extend(children.iter().rev().flat_map(|&child| {
                    [Task::Bracket(')'), Task::Node(child), Task::Bracket('(')]
                })),
            }
        }
        writer.text + "\n"
    }
}

#[derive(Default)]
struct Writer {
    text: String,
    line_start: usize,
}

impl Writer {
    fn wrap(&mut self) {
        if self.text.len() - self.line_start >= LINE_LENGTH && !self.text.ends_with(['(', ';']) {
            self.text.push('\n');
            self.line_start = self.text.len();
        }
    }

    fn punctuation(&mut self, mark: char) {
        self.wrap();
        self.text.push(mark);
    }

    /// With an empty name, adds a value to the property before.
    fn property(&mut self, name: &str, value: &str) {
        self.wrap();
        self.text.push_str(name);
        self.text.push('[');
        for character in value.chars() {
            if matches!(character, '\\' | '[' | ']') {
                self.text.push('\\');
            }
            self.text.push(character);
        }
        self.text.push(']');
    }

    fn header(&mut self, record: &Record) {
        let (width, height) = (record.size().width(), record.size().height());
        let size = if width == height { width.to_string() } else { format!("{width}:{height}") };
        self.property("FF", "4");
        self.property("GM", "11");
        self.property("CA", "UTF-8");
        self.property("AP", &format!("{APPLICATION}{}", env!("CARGO_PKG_VERSION")));
        self.property("SZ", &size);
    }

    fn node(&mut self, node: &Node) {
        match node.step() {
            Some(Step::Move(color, played)) => {
                self.property(&color.letter().to_string(), &played.to_string());
            }
            Some(Step::Setup(setup)) => self.setup(setup),
            None => {}
        }
        let mut previous = "";
        for (name, value) in &node.properties {
            self.property(if name == previous { "" } else { name }, value);
            previous = name;
        }
    }

    fn setup(&mut self, setup: &Setup) {
        // SGF sets a cell once in a node, so the last change to each stands.
        let stones: BTreeMap<_, _> = setup.stones.iter().copied().collect();
        for (name, wanted) in [("AB", Some(Color::Black)), ("AW", Some(Color::White)), ("AE", None)]
        {
            let cells = stones.iter().filter(|&(_, &stone)| stone == wanted);
            for (index, (cell, _)) in cells.enumerate() {
                self.property(if index == 0 { name } else { "" }, &cell.to_string());
            }
        }
        self.property("PL", &setup.to_move.letter().to_string());
    }
}
