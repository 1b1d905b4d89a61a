//! Bytes to clean text.

mod decode;

pub use decode::{BrokenGzip, Decoder};
