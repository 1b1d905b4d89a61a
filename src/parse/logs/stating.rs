//! Turns an error and the frame of its line into a statement, folded with those like it.

use std::ops::Range;

use super::frame::Frame;
use crate::facts::{Error, ErrorFact, Kind, Level, LogOwner, ObjectId, Origin, Statement};
use crate::parse::page::Page;
use crate::report::RootKind;
use crate::secrets;

pub fn state(page: &mut Page, error: Error, mut level: Level, frame: &Frame, record: Range<usize>) {
    let time = frame.time.or_else(|| page.time_before(record.start));
    if time.is_none() && page.offset_of(record.start) < page.context.expected_results_until {
        return;
    }
    let failed_unit = failed_unit(&error);
    if failed_unit.is_some() || (frame.unit == Some("kernel") && error.kind == RootKind::OutOfMemory) {
        level = Level::Fatal;
    }
    let part = failed_unit.or(frame.unit).map(str::to_owned);
    let owner = match (&page.context.log_of, frame.unit) {
        (Some(owner), _) if owner.object.kind != Kind::Node || frame.unit.is_none() => Some(owner.clone()),
        // `oc adm node-logs` may hold several nodes' journals, and every unit's.
        (Some(owner), _) if frame.host.is_none() || owner.object.name.is_some() => {
            Some(LogOwner { object: owner.object.clone(), part, is_previous: false })
        }
        (_, Some(_)) => {
            Some(LogOwner { object: ObjectId::new(Kind::Node, None, frame.host), part, is_previous: false })
        }
        _ => None,
    };
    let origin = origin(page);
    let case = page.context.case.as_ref().map(|(number, _)| *number);
    let key = (owner.clone(), error.kind, error.object.clone(), without_figures(&error.summary), level, case);
    let (error, cite) = match !frame.is_logged() && secrets::may_follow_label(page.text, record.start) {
        true => page.cite_error(error, record),
        false => (error, page.cite(record)),
    };
    let statement = Statement::new(ErrorFact { owner, error, level, count: 1, since: None }, time, cite, origin);
    page.facts.add_repeated(key, statement);
}

pub fn origin(page: &Page) -> Origin {
    match &page.context.case {
        _ if page.context.log_of.is_some() => Origin::Recorded,
        Some((number, _)) => Origin::TestOutput(*number),
        None => Origin::Logged,
    }
}

/// systemd tells of a unit's end, but the error is the unit's.
fn failed_unit(error: &Error) -> Option<&str> {
    let (unit, _) = error.words.split_once(".service")?;
    matches!(error.kind, RootKind::NodeService | RootKind::NodeDown).then_some(unit).filter(|unit| !unit.contains(' '))
}

/// Durations, times, counts and ids differ from one printing to the next. Names and addresses tell errors apart.
fn without_figures(summary: &str) -> String {
    const ID_DIGITS: usize = 7;
    let is_figure = |word: &str| {
        let is_address = word.matches('.').count() >= 3 && !word.contains("->");
        let digits = word.bytes().filter(u8::is_ascii_digit).count();
        !is_address && (word.starts_with(|c: char| c.is_ascii_digit()) || digits >= ID_DIGITS)
    };
    summary.split(' ').filter(|word| !is_figure(word)).collect()
}
