//! The knowledge layer.
