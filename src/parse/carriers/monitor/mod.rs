//! openshift-tests' monitor lines: `Oct 29 07:04:56.518 - 318ms W <locator> <message>`.
//!
//! They are most of what a large log holds, so they are parsed by hand.

mod interval;
mod keys;

use std::ops::Range;

pub use interval::Interval;
pub use keys::Keys;

use super::Carrier;
use crate::facts::{Form, Ruling};
use crate::limits;
use crate::parse::page::Page;
use crate::parse::pattern::Pattern;
use crate::parse::text;
use crate::time::{Time, parse_duration};

pub const LINE: Carrier = Carrier { anchors: ANCHORS, read };

const ANCHORS: &[&str] = &[
    "clusteroperator/",
    "clusterversion/",
    "condition/Ready",
    "reason/NotReady",
    "reason/Ready",
    "reason/NodeUpdate",
    "reason/NodeDone",
    "reason/MachineConfig",
    "reason/Cordon",
    "reason/Drain",
    "reason/FailedToDrain",
    "reason/FailedToReconcile",
    "reason/OnDiskState",
    "reason/ConfigDrift",
    "reason/OSUpdate",
    "reason/Reboot",
    "reason/Starting",
    "reason/Uncordon",
    "node is not ready",
    "node is ready",
    "responding to GET",
    "reason/ContainerExit",
    "container exited with",
];

/// How far from its time a line's anchor may stand.
const LOCATOR_BYTES: usize = 700;
const STAMP_BYTES: usize = "Oct 29 07:04:56.518".len();

struct Frame {
    start: usize,
    time: Option<Time>,
    form: Form,
    body_start: usize,
}

fn read(page: &mut Page, anchor: &Range<usize>) -> Option<usize> {
    let frame = frame_before(page, anchor.start).or_else(|| cut_frame_before(page, anchor.start))?;
    let (body_end, end) = record_end(page, &frame, anchor.end);
    page.spend(end - frame.start);
    let (body, exception) = split_exception(page.text, frame.body_start..body_end, end);
    let mut ruling = exception.map(|why| Ruling::Excepted(why.into()));
    if page.context.violations_left > 0 && body.starts_with("clusteroperator/") {
        page.context.violations_left -= 1;
        ruling.get_or_insert(Ruling::Violation { case: page.context.case.as_ref().map(|(number, _)| *number) });
    }
    let quoted = frame.start..frame.body_start + body.len();
    if ruling.is_none() && frame.time.is_some_and(|time| page.facts.has_read(time, &page.text[quoted.clone()])) {
        return Some(end);
    }
    Interval::from_text(body, frame.time, frame.form).state(page, quoted, ruling).then_some(end)
}

/// Of a line whose time was cut off, or respelled, when it was pasted.
fn cut_frame_before(page: &Page, anchor: usize) -> Option<Frame> {
    const LEAD_BYTES: usize = 60;
    static LEAD: Pattern = Pattern::new(r"\A[\W\d]*(?:(?:[A-Z][a-z]{2} )?[\d :.]*(?:- %d )?[IWE] )?\z");
    let start = text::line_start(page.text, anchor, 2 * LEAD_BYTES);
    let is_cut =
        page.text[anchor..].starts_with("cluster") && anchor - start < LEAD_BYTES && page.context.case.is_none();
    // must-gather's summary starts the same way, and goes on in words.
    let has_keys = || {
        let second_word = text::after(page.text, anchor, 200).split_ascii_whitespace().nth(1);
        second_word.is_some_and(|word| word.contains('/') || matches!(word, "changed" | "versions:"))
    };
    (is_cut && has_keys() && LEAD.is_in(&page.text[start..anchor])).then(|| {
        let time = page.time_before(anchor);
        let form = if time.is_some() { Form::Change } else { Form::Sighting { age_ms: None } };
        Frame { start, time, form, body_start: anchor }
    })
}

fn frame_before(page: &Page, anchor: usize) -> Option<Frame> {
    let bytes = page.text.as_bytes();
    let line_start = text::line_start(page.text, anchor, LOCATOR_BYTES);
    // A wrap may have come between the level and the locator.
    let from = if anchor - line_start < 10 { line_start.saturating_sub(40) } else { line_start };
    let (start, time) = stamps(bytes, from..anchor).next_back()?;
    let mut rest = page.text[start + STAMP_BYTES..].trim_ascii_start();
    let mut form = Form::Change;
    if let Some(span) = rest.strip_prefix("- ") {
        let (duration, after) = span.trim_ascii_start().split_once(|c: char| c.is_ascii_whitespace())?;
        form = Form::Span { ms: parse_duration(duration), open: duration.starts_with('-') };
        rest = after.trim_ascii_start();
    }
    let body = rest.strip_prefix(['I', 'W', 'E'])?.strip_prefix([' ', '\n', '\r', '\t'])?.trim_ascii_start();
    let body_start = page.text.len() - body.len();
    (start >= page.unclaimed && body_start <= anchor).then_some(Frame { start, time: Some(time), form, body_start })
}

/// The monitor's times whose fractions start within the range, with where each starts.
fn stamps(bytes: &[u8], range: Range<usize>) -> impl DoubleEndedIterator<Item = (usize, Time)> {
    memchr::memchr_iter(b'.', &bytes[range.clone()]).filter_map(move |dot| {
        let start = (range.start + dot).checked_sub(STAMP_BYTES - ".518".len())?;
        let stamp = bytes.get(start..start + STAMP_BYTES).filter(|stamp| stamp[3] == b' ' && stamp[12] == b':')?;
        Time::read(stamp).filter(|(_, length)| *length == STAMP_BYTES).map(|(time, _)| (start, time))
    })
}

/// Where the message ends, and where all that belongs to the record ends.
fn record_end(page: &Page, frame: &Frame, from: usize) -> (usize, usize) {
    static FOLLOWERS: Pattern = Pattern::new(
        r" (?:\d+ (?:unwelcome but acceptable|tests failed during this blip)|fail \[\S+\]:)|(?:waiting for the condition|deadline exceeded|All is well)() [A-Z][a-z]+ ",
    );
    let text = page.text;
    let line_end = text::line_end(text, from, 4 * limits::MESSAGE_BYTES);
    let line = &text[from..line_end];
    if text[..frame.start].ends_with("=\"")
        && let Some(quote) = text::closing_quote(line)
    {
        return (from + quote, from + quote);
    }
    let next_stamp = stamps(line.as_bytes(), 0..line.len()).map(|(at, _)| at).find(|&at| !line[..at].ends_with("\\n"));
    let end = next_stamp.map_or_else(|| wrapped_end(text, frame.start, line_end), |at| from + at);
    let is_alone =
        next_stamp.is_none() && text::before(text, frame.start, 1).bytes().all(|byte| byte == b'\n' || byte == b'\r');
    let follower = if is_alone && !line.ends_with('}') { None } else { FOLLOWERS.find_in(text, from..end) };
    match follower {
        Some(found) if found.get(0).is_some_and(|words| words.contains("blip")) => (found.start(), end),
        Some(found) => [found.range_of(1).map_or(found.start(), |mark| mark.start); 2].into(),
        None => (end, end),
    }
}

/// The end of a line that an editor or a mail program wrapped.
fn wrapped_end(text: &str, start: usize, mut end: usize) -> usize {
    const WIDTHS: Range<usize> = 56..162;
    static NEW_RECORD: Pattern = Pattern::new(
        r"\A\s*(?:\z|[$#`*:{}\[]|\.\.\.|\d+ (?:un|tests )|\w+[=:]\S|(?:fail|error|passed|started|failed|skipped|oc)\b|clusteroperator/)",
    );
    let mut last = text::line_start(text, end, WIDTHS.end).max(start)..end;
    if !WIDTHS.contains(&last.len()) {
        return end;
    }
    for line in text::lines_after(text, end, WIDTHS.end).take(20) {
        let words = text[line.clone()].trim_ascii_start();
        let first_word = words.split(' ').next().unwrap_or_default();
        let did_not_fit = last.len() + 1 + first_word.len() >= line.len().max(WIDTHS.start);
        let is_sentence = first_word.starts_with(|c: char| c.is_ascii_uppercase())
            && !first_word.ends_with(':')
            && text[last.clone()].ends_with(['.', ')']);
        let has_time = text::times(text::after(words, 0, 40)).any(|(time, _)| !time.has_year);
        if !did_not_fit || is_sentence || has_time || line.len() >= WIDTHS.end || NEW_RECORD.is_in(words) {
            break;
        }
        (end, last) = (line.end, line);
    }
    end
}

/// The locator and message, and the exception that an invariant test put after them.
fn split_exception(text: &str, body: Range<usize>, end: usize) -> (&str, Option<&str>) {
    const MARK: &str = "(exception: ";
    const BLIP: &str = "tests failed during";
    let blip = || {
        let next_line = text[end..].strip_prefix(['\n', '\r'])?;
        let count = next_line.bytes().take(40).take_while(|&byte| byte.is_ascii_digit() || byte == b' ').count();
        next_line[count..].starts_with(BLIP).then(|| &next_line[..text::line_end(next_line, 0, 4000)])
    };
    let record = &text[body.start..end];
    let reason =
        |text: &'_ str, at: usize| at + MARK.len()..text.rfind(')').filter(|&close| close > at).unwrap_or(text.len());
    let (length, exception) = match text::position(record, MARK) {
        Some(at) => (at.min(body.len()), Some(&record[reason(record, at)])),
        None => (body.len(), blip().and_then(|line| Some(&line[reason(line, text::position(line, MARK)?)]))),
    };
    (record[..length].trim_ascii_end(), exception)
}
