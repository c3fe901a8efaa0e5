//! The RECORD argument and its flags.
