use std::fmt::Display;

/// An option that was refused, a network that could not be loaded, or threads that could not start.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct EngineError {
    message: String,
}

impl EngineError {
    pub(crate) fn new(message: impl Display) -> EngineError {
        EngineError { message: message.to_string() }
    }

    pub(crate) fn unknown_option(name: &str) -> EngineError {
        EngineError::new(format!("there is no option {name:?}"))
    }

    pub(crate) fn bad_value(name: &str, value: &str, allowed: impl Display) -> EngineError {
        EngineError::new(format!("{name} takes {allowed}, not {value:?}"))
    }
}
