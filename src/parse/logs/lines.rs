//! Errors that stand on one line, in any logger's frame or in none.

use std::ops::Range;

use super::frame::Frame;
use super::stating::state;
use super::{prose, record, traces};
use crate::classify;
use crate::facts::{Error, Level};
use crate::parse::carriers::Carrier;
use crate::parse::page::Page;
use crate::parse::text;
use crate::report::RootKind;

/// How far into a line its level may stand.
const HEAD_BYTES: usize = 160;

/// A wording that the classifier knows.
pub const KNOWN: Carrier = Carrier { anchors: classify::ANCHORS, read };

/// A line that counts for its level alone. klog's level is too short for an anchor, so its lines are found by the
/// process id of a container's first process, by the files that programs end in, and by the usual words of errors.
pub const GRAVE: Carrier = Carrier {
    anchors: &[
        "level=fatal",
        "level=panic",
        "level=error",
        "\":\"fatal\"",
        "\":\"panic\"",
        "\":\"error\"",
        "\": \"fatal\"",
        "\": \"error\"",
        "\":\"FATAL\"",
        "\":\"ERROR\"",
        "\": \"ERROR\"",
        "      1 ",
        " main.go:",
        " cmd.go:",
        " start.go:",
        " server.go:",
        "ailed to ",
        "nable to ",
        "ouldn't ",
        " cannot ",
        " error: ",
        " Error: ",
        "\nerror: ",
        "\nError: ",
        " ERROR 1 ",
        " ERROR [",
        " ERROR - ",
        " FATAL - ",
        "Z\tERROR\t",
        "Z\tFATAL\t",
        "ERROR Error",
        " [ERROR]",
        " [error]",
        " [FATAL]",
        "CRITICAL",
        "\"command failed\"",
    ],
    read: read_grave,
};

fn read_grave(page: &mut Page, anchor: &Range<usize>) -> Option<usize> {
    // An anchor may start with the break before its line.
    let words = anchor.start + 1..anchor.end;
    let is_level = page.text.as_bytes()[words.clone()].iter().any(|byte| b"=\"".contains(byte));
    let head = || text::after(page.text, text::line_start(page.text, words.start, record::REACH), HEAD_BYTES);
    // Most lines stop here, before their frame is parsed.
    let is_calm = match page.context.log_of {
        Some(_) => page.context.is_placed && matches!(head().as_bytes(), [b'I' | b'W', b'0' | b'1', _, _, _, b' ', ..]),
        None => !is_level && !may_be_fatal(head()),
    };
    if is_calm {
        return None;
    }
    let record = record::around(page, &words)?;
    page.spend(HEAD_BYTES);
    let frame = Frame::of(&page.text[record.clone()]);
    level_of_unknown(page, &frame)?;
    match announced(page.text, &frame, record.end) {
        Some(line) => read_announced(page, line),
        None => read_record(page, record),
    }
    None
}

/// Terraform may only announce its error, as in "1 error occurred:", and give it some lines down.
fn announced(text: &str, frame: &Frame, end: usize) -> Option<Range<usize>> {
    const MOST_LINES: usize = 6;
    let is_heading = |frame: &Frame| frame.said().trim_ascii_end().ends_with(':');
    if !is_terraforms(frame) || !is_heading(frame) {
        return None;
    }
    let lines = text::lines_after(text, end, record::REACH).take(MOST_LINES);
    let mut errors =
        lines.map(|line| (Frame::of(&text[line.clone()]), line)).take_while(|(below, _)| below.level == frame.level);
    let has_words = |below: &Frame| {
        !below.said().trim_ascii().is_empty() && !below.message.trim_ascii_end().ends_with("level=error")
    };
    errors.find(|(below, _)| has_words(below) && !is_heading(below)).map(|(_, line)| line)
}

fn read_announced(page: &mut Page, line: Range<usize>) {
    record::mark_read(page, &line);
    let frame = Frame::of(&page.text[line.clone()]);
    let quoted = || (!classify::is_symptom(frame.said())).then(|| classify::unknown(frame.said()));
    if let Some(error) = classify::classify(frame.message).or_else(quoted) {
        state(page, error, Level::Fatal, &frame, line);
    }
}

fn is_terraforms(frame: &Frame) -> bool {
    frame.level == Some(Level::Error) && frame.unit.is_none() && frame.said().starts_with("Error: ")
}

fn may_be_fatal(head: &str) -> bool {
    let bytes = head.as_bytes();
    let is_level =
        |at: usize| matches!(bytes[at..], [b'F', b'0' | b'1', ..] | [b'F', b'A', b'T', ..] | [b'C', b' ' | b'R', ..]);
    memchr::memchr2_iter(b'F', b'C', bytes).any(is_level) || head.starts_with("ERROR")
}

fn read(page: &mut Page, anchor: &Range<usize>) -> Option<usize> {
    read_record(page, record::around(page, anchor)?);
    None
}

pub fn read_record(page: &mut Page, range: Range<usize>) {
    record::mark_read(page, &range);
    let record = &page.text[range.clone()];
    let frame = Frame::of(record);
    let found = match (traces::panic_in(frame.message), page.context.logs.recent.classify(frame.message)) {
        (Some(error), _) => Some((error, Level::Fatal)),
        (None, Some((error, words))) => level_of_known(page, record, &frame, words).map(|level| (error, level)),
        (None, None) => unknown(page, &frame),
    };
    if let Some((error, level)) = found {
        state(page, error, level, &frame, range);
    }
}

/// None for words that are only mentioned.
fn level_of_known(page: &Page, record: &str, frame: &Frame, words: Range<usize>) -> Option<Level> {
    let message_start = record.len() - frame.message.len();
    let words = message_start + words.start..message_start + words.end;
    let is_logged = frame.is_logged() || page.context.log_of.is_some();
    let is_met = !prose::is_mention(record, &words) && (is_logged || !prose::is_prose(record, &words));
    is_met.then(|| frame.level.unwrap_or(Level::Error))
}

fn unknown(page: &Page, frame: &Frame) -> Option<(Error, Level)> {
    let (level, said) = (level_of_unknown(page, frame)?, frame.said());
    // klog ends the process with a fatal line, and outside a journal that process is a container's.
    let is_crash = level == Level::Fatal && frame.is_klog && frame.unit.is_none();
    let kind = if is_crash { RootKind::ContainerCrash } else { RootKind::Other };
    let error = || Error { kind, object: classify::unknown(frame.message).object, ..classify::unknown(said) };
    (!classify::is_symptom(said)).then(|| (error(), level))
}

/// The level of a line that counts though no rule knows its words.
fn level_of_unknown(page: &Page, frame: &Frame) -> Option<Level> {
    let is_owned = page.context.log_of.is_some();
    match frame.level {
        Some(Level::Fatal) => Some(Level::Fatal),
        Some(Level::Error) if is_owned => Some(Level::Error),
        // Terraform's errors end the install, though the installer logs them as plain errors.
        Some(Level::Error) if is_terraforms(frame) => Some(Level::Fatal),
        None if is_owned && ["Error: ", "error: "].iter().any(|start| frame.message.starts_with(start)) => {
            Some(Level::Error)
        }
        _ => None,
    }
}
