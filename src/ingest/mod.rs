//! Bytes to clean text.

mod decode;
mod signs;
mod wrappers;

pub use decode::{BrokenGzip, Decoder};
pub(crate) use wrappers::{CleanText, Unwrapper};
