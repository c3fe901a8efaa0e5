//! A position with marks on it, drawn as text or as SVG.

mod diagram;
mod heat;
mod svg;
#[cfg(test)]
mod tests;
mod text;

pub(crate) use diagram::Diagram;
pub(crate) use text::printable;
