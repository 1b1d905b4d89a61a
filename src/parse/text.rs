//! Small moves within cleaned text, where both a line feed and a carriage return break a line.

use std::borrow::Cow;
use std::ops::Range;

use memchr::arch::all::is_prefix;
use memchr::{memchr2, memrchr2};

use crate::time::Time;

pub fn before(text: &str, at: usize, bytes: usize) -> &str {
    &text[text.ceil_char_boundary(at.saturating_sub(bytes))..at]
}

pub fn after(text: &str, at: usize, bytes: usize) -> &str {
    &text[at..text.floor_char_boundary(at + bytes)]
}

/// Where the words first stand. In a short text this is several times quicker than `str::find`, which prepares first.
pub fn position(text: &str, words: &str) -> Option<usize> {
    let (text, words) = (text.as_bytes(), words.as_bytes());
    memchr::memchr_iter(*words.first()?, text).find(|&at| is_prefix(&text[at..], words))
}

pub fn holds(text: &str, words: &str) -> bool {
    position(text, words).is_some()
}

/// Looks back no further than `reach`.
pub fn line_start(text: &str, at: usize, reach: usize) -> usize {
    let from = at.saturating_sub(reach);
    memrchr2(b'\n', b'\r', &text.as_bytes()[from..at])
        .map_or_else(|| text.ceil_char_boundary(from), |end| from + end + 1)
}

/// Looks ahead no further than `reach`.
pub fn line_end(text: &str, at: usize, reach: usize) -> usize {
    let to = text.len().min(at + reach);
    memchr2(b'\n', b'\r', &text.as_bytes()[at..to]).map_or_else(|| text.floor_char_boundary(to), |length| at + length)
}

pub fn line_around(text: &str, at: usize, reach: usize) -> Range<usize> {
    line_start(text, at, reach)..line_end(text, at, reach)
}

/// The lines that follow the one that ends at `end`. It stops at a line longer than `reach`.
pub fn lines_after(text: &str, mut end: usize, reach: usize) -> impl Iterator<Item = Range<usize>> {
    std::iter::from_fn(move || {
        let start = end + 1;
        matches!(text.as_bytes().get(end), Some(b'\n' | b'\r')).then(|| {
            end = line_end(text, start, reach);
            start..end
        })
    })
}

/// The lines above the one that starts at `start`, nearest first. It stops at a line longer than `reach`.
pub fn lines_before(text: &str, mut start: usize, reach: usize) -> impl Iterator<Item = Range<usize>> {
    std::iter::from_fn(move || {
        let end = start.checked_sub(1).filter(|&end| matches!(text.as_bytes()[end], b'\n' | b'\r'))?;
        start = line_start(text, end, reach);
        Some(start..end)
    })
}

/// Each time in the text, with where it stands.
pub fn times(text: &str) -> impl DoubleEndedIterator<Item = (Time, Range<usize>)> {
    let bytes = text.as_bytes();
    let clocks = memchr::memchr_iter(b':', bytes).filter(|&colon| bytes.get(colon + 3) == Some(&b':'));
    clocks.filter_map(|colon| {
        // How far before the clock's first colon each kind of date starts.
        [13, 9, 8].into_iter().find_map(|lead| {
            let start = colon.checked_sub(lead)?;
            let (time, length) = Time::read(&bytes[start..]).filter(|(_, length)| *length > lead)?;
            Some((time, start..start + length))
        })
    })
}

/// Undoes backslash escapes of line feeds, tabs and quotes, however many times they were applied.
pub fn unescape(text: &str) -> Cow<'_, str> {
    if memchr::memchr(b'\\', text.as_bytes()).is_none() {
        return Cow::Borrowed(text);
    }
    let mut plain = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(at) = memchr::memchr(b'\\', rest.as_bytes()) {
        let (head, tail) = rest.split_at(at);
        plain.push_str(head);
        let escaped = tail.trim_start_matches('\\');
        let (meant, length) = match escaped.as_bytes().first() {
            Some(b'n') => ('\n', 1),
            Some(b't') => ('\t', 1),
            Some(b'"') => ('"', 1),
            _ => ('\\', 0),
        };
        plain.push(meant);
        rest = &escaped[length..];
    }
    Cow::Owned(plain + rest)
}

/// Where the quoted string that the text starts inside of ends.
pub fn closing_quote(text: &str) -> Option<usize> {
    let bytes = text.as_bytes();
    let is_escaped = |at: usize| bytes[..at].iter().rev().take_while(|&&byte| byte == b'\\').count() % 2 == 1;
    memchr::memchr_iter(b'"', bytes).find(|&at| !is_escaped(at))
}

/// With each run of white space as one space.
pub fn single_spaced(text: &str) -> String {
    text.split_ascii_whitespace().collect::<Vec<_>>().join(" ")
}

/// Each line without its indentation.
pub fn unindent(text: &str) -> String {
    text.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n")
}
