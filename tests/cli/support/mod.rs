mod command;
mod memory;
mod servers;

use std::sync::LazyLock;

pub use command::{Folder, Output, prowlens, run};
pub use memory::Memory;
use proptest::test_runner::{Config, RngSeed};
use prowlens::report::Report;
use serde_json::Value;
pub use servers::Servers;

/// A report of schema 1, which every later release must still open.
pub const SAVED_REPORT: &str = include_str!("../saved-report.json");

const PLACEHOLDER: &str = "free text";

pub fn saved_report() -> Report {
    prowlens::export::reopen(SAVED_REPORT.as_bytes()).unwrap()
}

/// The saved report with `text` in every field that takes free text.
pub fn report_full_of(text: &str) -> Report {
    static TEMPLATE: LazyLock<String> = LazyLock::new(|| with_free_text(PLACEHOLDER));
    serde_json::from_str(&TEMPLATE.replace(&Value::from(PLACEHOLDER).to_string(), &Value::from(text).to_string()))
        .unwrap()
}

/// A field takes free text if the report still parses with it.
fn with_free_text(text: &str) -> String {
    fn strings(value: &Value, pointer: String, found: &mut Vec<String>) {
        match value {
            Value::Object(fields) => {
                fields.iter().for_each(|(key, field)| strings(field, format!("{pointer}/{key}"), found))
            }
            Value::Array(items) => {
                (0..).zip(items).for_each(|(index, item)| strings(item, format!("{pointer}/{index}"), found))
            }
            Value::String(_) => found.push(pointer),
            _ => {}
        }
    }
    let (mut report, mut pointers) = (serde_json::to_value(saved_report()).unwrap(), Vec::new());
    strings(&report, String::new(), &mut pointers);
    for pointer in pointers {
        let before = std::mem::replace(report.pointer_mut(&pointer).unwrap(), text.into());
        if serde_json::from_value::<Report>(report.clone()).is_err() {
            *report.pointer_mut(&pointer).unwrap() = before;
        }
    }
    report.to_string()
}

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

#[track_caller]
pub fn assert_contains(text: &str, part: &str) {
    assert!(text.contains(part), "no {part:?} in:\n{text}");
}
