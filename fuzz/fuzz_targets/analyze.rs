//! Any bytes give a report, and the same one however they are cut.

#![no_main]

use prowlens::{Source, SourceReader, analyze};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut reader = SourceReader::new("input");
    bytes.chunks(1 + bytes.len() % 61).for_each(|chunk| reader.push(chunk));
    assert_eq!(analyze([&reader.finish()]), analyze([&Source::from_bytes("input", bytes)]));
});
