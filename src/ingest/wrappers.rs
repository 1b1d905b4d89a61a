//! Takes off what terminals, CI servers and bug trackers wrap around lines.
//!
//! Line feeds are kept one for one, so that line numbers hold. A break that the source does not count as a line, such
//! as one between collapsed Jenkins lines, becomes a carriage return. One that only a wrap made becomes a joint.

use std::borrow::Cow;

use memchr::{memchr, memchr_iter, memchr2_iter, memrchr};

use super::paste;
use super::signs::{ESCAPE, NO_BREAK_SPACE_LEAD, sign_of_wrapper};
use crate::limits;
use crate::time::Time;

/// A longer line is cleaned in pieces of this size.
const PIECE_BYTES: usize = 256 << 10;

#[derive(Default)]
pub struct CleanText {
    pub text: String,
    /// The time that a wrapper gave to the line that starts at each offset.
    pub stamps: Vec<(usize, Time)>,
    /// Where a line feed of the source was taken out, and how many spaces stand in its place: one or none.
    pub joints: Vec<(usize, usize)>,
}

impl CleanText {
    pub fn drop_start(&mut self, length: usize) {
        self.text.drain(..length);
        self.stamps.retain_mut(|(at, _)| at.checked_sub(length).map(|moved| *at = moved).is_some());
        self.joints.retain_mut(|(at, _)| at.checked_sub(length).map(|moved| *at = moved).is_some());
    }
}

#[derive(Default)]
pub struct Unwrapper {
    unfinished_line: String,
    /// All the text so far, while it is short enough to be a paste.
    paste: Option<String>,
}

impl Unwrapper {
    pub fn expect_paste(&mut self, may_be_one: bool) {
        self.paste = may_be_one.then(String::new);
    }

    pub fn push(&mut self, mut text: &str, out: &mut CleanText) {
        if let Some(start) = self.paste.take_if(|start| start.len() + text.len() > limits::PASTE_BYTES) {
            self.push(&start, out);
        } else if let Some(paste) = &mut self.paste {
            return paste.push_str(text);
        }
        while !text.is_empty() {
            let room = text.ceil_char_boundary(PIECE_BYTES - self.unfinished_line.len());
            let piece = &text.as_bytes()[..room];
            let line_end = if self.unfinished_line.is_empty() { memrchr(b'\n', piece) } else { memchr(b'\n', piece) };
            let (taken, rest) = text.split_at(line_end.map_or(room, |end| end + 1));
            if line_end.is_some() && self.unfinished_line.is_empty() {
                clean_lines(taken, out);
            } else {
                self.unfinished_line.push_str(taken);
                if line_end.is_some() || self.unfinished_line.len() >= PIECE_BYTES {
                    self.flush(out);
                }
            }
            text = rest;
        }
    }

    pub fn flush(&mut self, out: &mut CleanText) {
        self.paste.take().inspect(|text| paste::clean(text, out));
        clean_lines(&self.unfinished_line, out);
        self.unfinished_line.clear();
    }
}

/// Copies runs of lines that need nothing, which is nearly all of them.
pub(super) fn clean_lines(text: &str, out: &mut CleanText) {
    let bytes = text.as_bytes();
    let mut copied = 0;
    while let Some(at) = sign_of_wrapper(bytes, copied) {
        let start = copied + memrchr(b'\n', &bytes[copied..at]).map_or(0, |end| end + 1);
        let end = memchr(b'\n', &bytes[at..]).map_or(bytes.len(), |end| at + end + 1);
        out.text.push_str(&text[copied..start]);
        clean_line(&text[start..end], out);
        copied = end;
    }
    out.text.push_str(&text[copied..]);
}

fn clean_line(raw: &str, out: &mut CleanText) {
    let body = raw.strip_suffix('\n').map(|body| body.trim_end_matches('\r'));
    let plain = without_colour(body.unwrap_or(raw));
    let plain = if memchr(NO_BREAK_SPACE_LEAD, plain.as_bytes()).is_some() {
        Cow::Owned(plain.replace('\u{a0}', " "))
    } else {
        plain
    };
    let mut start = 0;
    for end in memchr_iter(b'\r', plain.as_bytes()).chain([plain.len()]) {
        out.text.extend((start > 0).then_some('\r'));
        let mut rest = without_prefixes(&plain[start..end], out);
        start = end + 1;
        while let Some(stamp) = inner_stamp(rest) {
            out.text.push_str(&rest[..stamp]);
            out.text.push('\r');
            rest = without_prefixes(&rest[stamp..], out);
        }
        out.text.push_str(rest);
    }
    out.text.extend(body.map(|_| '\n'));
}

/// The escape itself is often lost in a paste. Such codes are taken off only where one of them resets the colour.
pub(super) fn without_colour(line: &str) -> Cow<'_, str> {
    let bytes = line.as_bytes();
    let openings = || memchr2_iter(ESCAPE, b'[', bytes);
    if !openings().any(|at| bytes[at] == ESCAPE || bytes[at..].starts_with(b"[0m")) {
        return Cow::Borrowed(line);
    }
    let (mut plain, mut copied) = (String::with_capacity(line.len()), 0);
    for at in openings() {
        if let Some(length) = colour_code(&bytes[at..]).filter(|_| at >= copied) {
            plain.push_str(&line[copied..at]);
            copied = at + length;
        }
    }
    Cow::Owned(plain + &line[copied..])
}

/// The length of the code that the text starts with.
fn colour_code(text: &[u8]) -> Option<usize> {
    let has_escape = text[0] == ESCAPE;
    let parameters = text[usize::from(has_escape)..].strip_prefix(b"[")?;
    let count = parameters
        .iter()
        .take_while(|&&byte| matches!(byte, b'0'..=b'9' | b';') || (has_escape && byte == b'?'))
        .count();
    let last = parameters.get(count)?;
    let is_code = if has_escape { last.is_ascii_alphabetic() } else { *last == b'm' && parameters[0].is_ascii_digit() };
    is_code.then_some(text.len() - parameters.len() + count + 1)
}

fn without_prefixes<'a>(mut line: &'a str, out: &mut CleanText) -> &'a str {
    loop {
        let text = line.trim_ascii_start();
        let length = if text.starts_with('>') {
            1
        } else if let Some(length) = pod_prefix(text) {
            length
        } else if let Some((time, length)) = bracketed_stamp(text).or_else(|| bare_stamp(text)) {
            // Of several stamps before one line only the innermost counts, and they must not pile up.
            out.stamps.pop_if(|(at, _)| *at == out.text.len());
            out.stamps.push((out.text.len(), time));
            length
        } else {
            return line;
        };
        line = text[length..].strip_prefix(' ').unwrap_or(&text[length..]);
    }
}

/// `[pod/web-0/app]`, from `oc logs --prefix`.
fn pod_prefix(text: &str) -> Option<usize> {
    let path = text.strip_prefix("[pod/")?;
    let length = path.bytes().position(|byte| !byte.is_ascii_alphanumeric() && !b"-./".contains(&byte))?;
    path[length..].starts_with(']').then(|| text.len() - path.len() + length + 1)
}

/// Jenkins's `[2021-05-09T11:26:00.008Z]`, and the same after ci-operator's level.
fn bracketed_stamp(text: &str) -> Option<(Time, usize)> {
    let is_level = matches!(text.as_bytes().first_chunk(), Some(b"INFO" | b"WARN" | b"ERRO" | b"DEBU" | b"FATA"));
    let inner = text[if is_level { "INFO".len() } else { 0 }..].strip_prefix('[')?;
    let (time, length) = Time::read(inner.as_bytes())?;
    inner[length..].starts_with(']').then(|| (time, text.len() - inner.len() + length + 1))
}

/// Jenkins's `11-16 15:39:54`, and the container runtime's time, which unlike a condition's has a fraction.
fn bare_stamp(text: &str) -> Option<(Time, usize)> {
    text.starts_with(|c: char| c.is_ascii_digit()).then_some(())?;
    let (time, length) = Time::read(text.as_bytes())?;
    let is_wrapper = !time.has_year || (time.precise && text.as_bytes()[10] == b'T');
    (is_wrapper && matches!(text.as_bytes().get(length), None | Some(b' '))).then_some((time, length))
}

/// Where the next of several lines that were collapsed into one starts.
fn inner_stamp(text: &str) -> Option<usize> {
    memchr_iter(b']', text.as_bytes()).find_map(|close| {
        let end = text[..close].strip_suffix('Z')?.len();
        let from = end.saturating_sub(32);
        let open = from + memrchr(b'[', &text.as_bytes()[from..end])?;
        let starts_here =
            |&at: &usize| at > 0 && text.as_bytes()[at - 1] == b' ' && bracketed_stamp(&text[at..]).is_some();
        [open.saturating_sub("INFO".len()), open].into_iter().find(starts_here)
    })
}
