//! A row of events, in any layout of `oc get events`, `oc events` and `oc describe`. It is found by its type.

use std::ops::Range;

use super::event::{self, Sighting};
use super::reader::state_messages;
use crate::facts::{Cite, Kind, ObjectId, Origin};
use crate::limits;
use crate::parse::carriers::{Carrier, read_operator_event};
use crate::parse::cells::{
    UNREAD_ROW, is_age, is_capitalised, is_command, is_filler, is_gap, is_name, looks_like_row, range_in, words,
};
use crate::parse::page::Page;
use crate::parse::text;
use crate::time::{Time, parse_duration};

pub const ROW: Carrier = Carrier {
    anchors: &["Warning ", "Warning\t", "Normal  ", " Normal ", "\tNormal\t", "|Warning|", "|Normal|"],
    read: row,
};

pub const HEADER: Carrier = Carrier { anchors: &["LAST SEEN"], read: header };

/// How far before its type a row may start, and how far after it its message.
const HEAD_BYTES: usize = 400;
/// How many lines a message may run over.
const MESSAGE_LINES: usize = 12;

/// All of a row but its message.
#[derive(Default)]
struct Head<'t> {
    start: usize,
    r#type: &'t str,
    reason: &'t str,
    age: &'t str,
    count: Option<u32>,
    namespace: Option<&'t str>,
    /// None in a description.
    kind: Option<&'t str>,
    name: Option<&'t str>,
    source: &'t str,
    message_start: usize,
}

/// The name of one of OpenShift's tests has these words too.
fn header(page: &mut Page, anchor: &Range<usize>) -> Option<usize> {
    let titles = &page.text[text::line_around(page.text, anchor.start, HEAD_BYTES)];
    page.context.resources.lists_events |= ["TYPE", "REASON", "MESSAGE"].iter().any(|title| text::holds(titles, title));
    None
}

fn row(page: &mut Page, anchor: &Range<usize>) -> Option<usize> {
    let text = page.text;
    let at = anchor.start + text[anchor.clone()].find(['W', 'N'])?;
    page.spend(HEAD_BYTES);
    let Some(mut head) = head(text, page.unclaimed.min(at), at) else {
        let is_row = || looks_like_row(&text[text::line_around(text, at, HEAD_BYTES)]);
        if page.context.resources.lists_events && text[at..].starts_with("Warning") && is_row() {
            page.report_unread(UNREAD_ROW, at);
        }
        return None;
    };
    let end = message_end(page, head.message_start);
    let mut message = text[head.message_start..end].trim_matches(is_gap);
    let mut last = words(message).rev();
    // `-o wide` ends with when it was first seen, its count and its own name, and starts with its source.
    if let (Some(name), Some(count), Some(first)) = (last.next(), last.next(), last.next())
        && is_age(first)
        && without_serial(name) != name
        && let Ok(count) = count.parse()
    {
        head.count = Some(count);
        message = &message[..range_in(message, first).start];
        let cells: Vec<_> = words(message).take(4).collect();
        message = after_source(without_field(&cells))
            .first()
            .map_or(message, |word| &message[range_in(message, word).start..]);
    }
    if let Some(pod) = assigned_pod(page, message).filter(|_| head.kind.is_none()) {
        page.context.resources.subject = Some(pod);
    }
    let range = head.start..end;
    let time = Time::parse(head.age);
    if event::matters(head.r#type, head.reason, message) {
        let (object, reason, count) = (object_of(page, &head), head.reason, head.count.unwrap_or(1));
        let sighting = Sighting { object, reason, message, count, time, ago_ms: parse_duration(head.age) };
        let cite = page.cite(range.clone());
        event::state(page, sighting, Cite { text: without_padding(&cite.text).into(), ..cite });
    }
    if head.reason == "OperatorStatusChanged" {
        read_operator_event(page, message, time.or(page.time_before(head.start)), page.cite(range));
    } else {
        state_messages(page, &text[range.clone()], range, &object_of(page, &head), Origin::Recorded);
    }
    Some(end)
}

/// The row whose type stands at `at`.
fn head(text: &str, from: usize, at: usize) -> Option<Head<'_>> {
    let mut after = words(&text[at..text::line_end(text, at, HEAD_BYTES)]);
    let (r#type, reason) = (after.next()?, after.next()?);
    (is_capitalised(reason) && reason.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')).then_some(())?;
    let after: Vec<_> = after.take(8).collect();
    let line_start = text::line_start(text, at, HEAD_BYTES);
    let before: Vec<_> = words(&text[line_start.max(from)..at]).collect();
    let mut head = Head { start: at, r#type, reason, ..Head::default() };
    let is_when = |word: &str| is_age(word) || Time::parse(word).is_some();
    let is_old = |cells: &[&str]| match cells {
        [last, first, count, ..] => is_age(last) && is_age(first) && count.parse::<u32>().is_ok(),
        _ => false,
    };
    let (lead, rest) = if let Some(index) = (0..before.len()).rfind(|&index| is_old(&before[index..])) {
        head.count = before[index + 2].parse().ok();
        match before[index + 3..] {
            [name, kind, ..] if is_capitalised(kind) => {
                (head.age, head.kind, head.name) = (before[index], Some(kind), Some(without_serial(name)));
                (Some(index), after_source(&after))
            }
            // An old description has when it was first seen before when it was last.
            ref source => {
                (head.start, head.age) = (range_in(text, before[index]).start, before[index + 1]);
                head.source = source.first().copied().unwrap_or_default();
                (None, &after[..])
            }
        }
    } else if is_age(after.first()?) {
        let rest = match &after[1..] {
            [count, "over", _, rest @ ..] => {
                head.count = repeats(count);
                rest
            }
            rest => rest,
        };
        (head.age, head.source) = (after[0], rest.first()?);
        (None, after_source(rest))
    } else {
        let index = match before[..] {
            [.., _, count, "over", _] => {
                head.count = repeats(count);
                before.len() - 4
            }
            _ => before.len().checked_sub(1)?,
        };
        (head.kind, head.name) = match after[0].split_once('/') {
            Some((kind, name)) => (Some(kind), Some(name)),
            None => (Kind::parse(after[0]).map(|_| after[0]), None),
        };
        head.age = Some(before[index]).filter(|age| is_when(age) && head.kind.is_some())?;
        (Some(index), &after[1..])
    };
    if let Some(index) = lead {
        head.namespace = Some(before[0]).filter(|name| index == 1 && from <= line_start && is_name(name));
        head.start = range_in(text, head.namespace.unwrap_or(before[index])).start;
    }
    head.message_start = range_in(text, rest.first()?).start;
    Some(head)
}

/// Padding can be half of a row, and there may be a hundred thousand rows to keep.
fn without_padding(row: &str) -> String {
    row.split("   ").filter(|cell| !cell.is_empty()).collect::<Vec<_>>().join(" ")
}

/// From `(x12`.
fn repeats(word: &str) -> Option<u32> {
    word.strip_prefix("(x")?.parse().ok()
}

/// Skips `kubelet` or `kubelet, worker-a`. Some events have no source.
fn after_source<'a, 't>(cells: &'a [&'t str]) -> &'a [&'t str] {
    match cells {
        [source, _, rest @ ..] if source.ends_with(',') || source.starts_with('{') && !source.ends_with('}') => rest,
        [source, rest @ ..] if !source.starts_with(|c: char| c.is_ascii_uppercase() || c.is_ascii_digit()) => rest,
        _ => cells,
    }
}

/// Skips `spec.containers{web}`.
fn without_field<'a, 't>(cells: &'a [&'t str]) -> &'a [&'t str] {
    &cells[usize::from(cells.first().is_some_and(|word| word.starts_with("spec.")))..]
}

/// An event is named after its object, with a time in hexadecimal.
fn without_serial(name: &str) -> &str {
    let is_serial = |serial: &str| serial.len() > 12 && serial.bytes().all(|byte| byte.is_ascii_hexdigit());
    name.rsplit_once('.').filter(|(_, serial)| is_serial(serial)).map_or(name, |(object, _)| object)
}

/// The start of the first row within a line.
fn row_within(text: &str, line: Range<usize>) -> Option<usize> {
    let types = words(&text[line.clone()]).filter(|word| matches!(*word, "Warning" | "Normal"));
    types.take(4).find_map(|word| head(text, line.start, range_in(text, word).start)).map(|head| head.start)
}

/// A message ends with its line, or before the next row where line breaks were lost or it has several lines.
fn message_end(page: &Page, start: usize) -> usize {
    let text = page.text;
    let own_end = text::line_end(text, start, limits::MESSAGE_BYTES);
    if let Some(next) = row_within(text, start..own_end).filter(|next| *next > start) {
        return next;
    }
    let mut end = own_end;
    for line in text::lines_after(text, own_end, limits::MESSAGE_BYTES / MESSAGE_LINES).take(MESSAGE_LINES) {
        page.spend(line.len());
        let next = text[line.clone()].trim_start();
        if is_filler(next)
            || is_command(next)
            || ["#", "LAST ", "NAME", "Name:", "Events:"].iter().any(|it| next.starts_with(it))
        {
            break;
        } else if row_within(text, line.clone()).is_some() {
            return end;
        }
        end = line.end;
    }
    own_end
}

fn object_of(page: &Page, head: &Head) -> ObjectId {
    let context = &page.context.resources;
    if let Some(kind) = head.kind {
        return event::object_named(page, kind, head.namespace, head.name);
    }
    let kind = match head.source.trim_matches(['{', '}', ',']) {
        "kubelet" | "default-scheduler" | "multus" | "attachdetach-controller" => Kind::Pod,
        "persistentvolume-controller" => Kind::Claim,
        source => source.strip_suffix("-controller").and_then(Kind::parse).unwrap_or(Kind::Program),
    };
    // A pod's events are often pasted alone, below some other object.
    let fits = |subject: &ObjectId| kind != Kind::Pod || matches!(subject.kind, Kind::Pod | Kind::Node);
    context.subject.clone().filter(fits).unwrap_or_else(|| context.identify(kind, None, None))
}

/// The scheduler names the pod, whose description may have lost its head.
fn assigned_pod(page: &Page, message: &str) -> Option<ObjectId> {
    let path = words(message.strip_prefix("Successfully assigned ")?).next()?;
    let (namespace, name) = path.split_once('/').map_or((None, path), |(namespace, name)| (Some(namespace), name));
    let context = &page.context.resources;
    let known =
        context.subject.clone().filter(|subject| subject.name_as(Kind::Pod) == Some(name) && namespace.is_none());
    known.or_else(|| is_name(name).then(|| context.identify(Kind::Pod, namespace, Some(name))))
}
