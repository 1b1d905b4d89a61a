mod command;
mod memory;
mod servers;

pub use command::{Folder, Output, prowlens, run};
pub use memory::Memory;
use proptest::test_runner::{Config, RngSeed};
use prowlens::report::Report;
use serde_json::Value;
pub use servers::Servers;

/// A report of schema 1, which every later release must still open.
pub const SAVED_REPORT: &str = include_str!("../saved-report.json");

pub fn saved_report() -> Report {
    prowlens::export::reopen(SAVED_REPORT.as_bytes()).unwrap()
}

/// The saved report with `text` in every field that takes free text.
pub fn report_full_of(text: &str) -> Report {
    fn free_text(value: &Value, pointer: String, found: &mut Vec<String>) {
        match value {
            Value::Object(fields) => {
                fields.iter().for_each(|(key, field)| free_text(field, format!("{pointer}/{key}"), found))
            }
            Value::Array(items) => {
                (0..).zip(items).for_each(|(index, item)| free_text(item, format!("{pointer}/{index}"), found))
            }
            Value::String(_) => found.push(pointer),
            _ => {}
        }
    }
    let (mut report, mut pointers) = (serde_json::to_value(saved_report()).unwrap(), Vec::new());
    free_text(&report, String::new(), &mut pointers);
    for pointer in pointers {
        let before = std::mem::replace(report.pointer_mut(&pointer).unwrap(), text.into());
        if serde_json::from_value::<Report>(report.clone()).is_err() {
            *report.pointer_mut(&pointer).unwrap() = before;
        }
    }
    serde_json::from_value(report).unwrap()
}

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

#[track_caller]
pub fn assert_contains(text: &str, part: &str) {
    assert!(text.contains(part), "no {part:?} in:\n{text}");
}
