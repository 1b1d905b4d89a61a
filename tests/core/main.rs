//! The core, through its public interface.

mod causes;
mod ci;
mod formats;
mod gathers;
mod inventory;
mod limits;
mod links;
mod mangled;
mod passages;
mod properties;
mod roots;
mod snapshots;
mod steadiness;
mod tables;
mod time;
mod upstream;
mod verdicts;

use prowlens::report::Report;
use prowlens::{Source, analyze};

fn report(text: impl AsRef<[u8]>) -> Report {
    analyze([&Source::from_bytes("paste", text.as_ref())])
}

/// Name and text of each fixture, in order of name.
fn fixtures() -> Vec<(String, String)> {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures")).unwrap();
    let read = |entry: std::fs::DirEntry| {
        (entry.file_name().into_string().unwrap(), std::fs::read_to_string(entry.path()).unwrap())
    };
    let mut fixtures: Vec<_> = folder.map(Result::unwrap).filter(|entry| entry.path().is_file()).map(read).collect();
    fixtures.sort();
    fixtures
}

fn fixture(name: &str) -> String {
    fixtures().into_iter().find(|(own, _)| own == name).unwrap().1
}

/// `failed node-not-ready master-1`, with as much as the verdict has.
fn gist(report: &Report) -> String {
    let verdict = &report.verdict;
    let parts = [
        Some(verdict.outcome.id()),
        verdict.cause.map(|cause| cause.id()),
        verdict.culprit.as_ref().map(|culprit| &*culprit.name),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

/// `dns Degraded=True Reason` for each row.
fn rows(report: &Report) -> Vec<String> {
    let row = |row: &prowlens::report::Condition| {
        format!("{} {}={} {}", row.name, row.r#type, row.status, row.reason.as_deref().unwrap_or("-"))
    };
    report.conditions.iter().map(row).collect()
}

/// Checks every case before it fails, so that one run shows all that a change broke.
#[track_caller]
fn assert_gists(cases: &[(&str, &str)]) {
    let differs = |(expected, text): &(&str, &str)| {
        Some(gist(&report(text)))
            .filter(|got| got != expected)
            .map(|got| format!("{got:?}, not {expected:?}, for:\n{text}"))
    };
    let faults: Vec<_> = cases.iter().filter_map(differs).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
}
