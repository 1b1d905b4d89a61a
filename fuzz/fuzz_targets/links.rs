//! No text makes the link parser panic.

#![no_main]

use prowlens::prow::{Link, find_links};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let _ = Link::parse(text);
    find_links(text);
});
