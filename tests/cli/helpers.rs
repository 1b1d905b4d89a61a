//! The report is the same with one thread or worker and with several, whenever and however they answer.

use std::cell::{Cell, RefCell};
use std::sync::LazyLock;

use futures_executor::block_on;
use prowlens::report::Report;
use prowlens::{Job, Source, SourceReader, analyze};
use walkdir::WalkDir;

use crate::support::Folder;
use crate::support::packing::{Files, LongNames, tar};

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures");

/// Every fixture, between logs that fill a job each, and one log of several passages.
static ARCHIVE: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let dull = |lines| format!("I0101 00:00:00.000000 7 a.go:1] {}\n", "x".repeat(999)).repeat(lines).into_bytes();
    let walk = WalkDir::new(FIXTURES).sort_by_file_name().into_iter().map(Result::unwrap);
    let paths = walk
        .map(|entry| entry.into_path())
        .filter(|path| path.is_file() && !path.starts_with(format!("{FIXTURES}/saved")));
    let mut files = Files::new();
    for (index, path) in paths.enumerate() {
        files.push((path.strip_prefix(FIXTURES).unwrap().to_string_lossy().into(), std::fs::read(&path).unwrap()));
        files.extend((index % 8 == 0).then(|| (format!("dull-{index}.log"), dull(1100))));
    }
    let log = std::fs::read(format!("{FIXTURES}/stuck-upgrade.log")).unwrap();
    files.push(("long.log".into(), [dull(2500), log, dull(2500)].concat()));
    tar(&files, LongNames::Gnu)
});
static ALONE: LazyLock<Report> = LazyLock::new(|| analyze([&Source::from_bytes("all.tar", &ARCHIVE)]));

/// The helpers take each job that `takes` wants by its number, and do them last first once all is read.
fn with_helpers(archive: &[u8], takes: fn(usize) -> bool, work: fn(Job)) -> Report {
    let (offered, taken) = (Cell::new(0), RefCell::new(Vec::new()));
    let offer = |job| {
        if !takes(offered.replace(offered.get() + 1)) {
            return Some(job);
        }
        taken.borrow_mut().push(job);
        None
    };
    let mut reader = SourceReader::new("all.tar").sharing(&offer);
    archive.chunks(70_001).for_each(|chunk| reader.push(chunk));
    assert!(!taken.borrow().is_empty());
    taken.take().into_iter().rev().for_each(work);
    analyze([&block_on(reader.finish())])
}

fn through_bytes(job: Job) {
    let answer = Job::answer(job.question()).unwrap();
    job.settle(Some(&answer));
}

#[test]
fn workers_that_share_no_memory_and_answer_out_of_order_change_nothing() {
    assert!(ALONE.verdict.cause.is_some() && ALONE.conditions.len() > 20);
    assert_eq!(with_helpers(&ARCHIVE, |_| true, through_bytes), *ALONE);
    assert_eq!(with_helpers(&ARCHIVE, |number| number % 2 == 1, through_bytes), *ALONE);
}

#[test]
fn the_jobs_of_a_worker_that_died_are_done_by_the_reader() {
    assert_eq!(with_helpers(&ARCHIVE, |_| true, |job| job.settle(None)), *ALONE);
}

#[test]
fn a_job_that_many_others_wait_behind_is_taken_back() {
    let files: Files = (0..17_000).map(|index| (format!("{index}.txt"), b"nothing\n".into())).collect();
    let report = with_helpers(&tar(&files, LongNames::Gnu), |number| number == 0, drop);
    assert_eq!(report.files.unwrap().read, 17_000);
}

#[test]
fn the_threads_of_the_command_change_nothing() {
    let folder = Folder::with(&[]);
    folder.write("all.tar", &ARCHIVE);
    assert_eq!(folder.run(&["analyze", "--format", "json", "--show-secrets", "all.tar"]).report(), *ALONE);
}
