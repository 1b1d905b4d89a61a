//! Takes off what terminals, CI servers and bug trackers wrap around lines.
//!
//! Line feeds are kept one for one, so that line numbers hold. A break that the source does not count as a line, such
//! as one between collapsed Jenkins lines, becomes a carriage return.

use std::borrow::Cow;
use std::sync::LazyLock;

use memchr::{memchr_iter, memchr2, memmem, memrchr};
use regex::bytes::Regex;

use crate::time::Time;

/// A longer line is cleaned in pieces of this size.
const PIECE_BYTES: usize = 256 << 10;
const ESCAPE: u8 = 0x1b;
const NO_BREAK_SPACE_LEAD: u8 = 0xc2;

/// The escape itself is often lost in a paste.
static COLOUR: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?-u)\x1b\[[0-9;?]*[A-Za-z]|\[[0-9][0-9;]*m").expect("a valid pattern"));
static STAMP_END: LazyLock<memmem::Finder> = LazyLock::new(|| memmem::Finder::new("Z]"));

#[derive(Default)]
pub struct CleanText {
    pub text: String,
    /// The time that a wrapper gave to the line that starts at each offset.
    pub stamps: Vec<(usize, Time)>,
}

#[derive(Default)]
pub struct Unwrapper {
    unfinished_line: String,
}

impl Unwrapper {
    pub fn push(&mut self, mut text: &str, out: &mut CleanText) {
        while !text.is_empty() {
            let room = text.ceil_char_boundary(PIECE_BYTES - self.unfinished_line.len());
            let piece = &text.as_bytes()[..room];
            let line_end =
                if self.unfinished_line.is_empty() { memrchr(b'\n', piece) } else { memchr::memchr(b'\n', piece) };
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
        clean_lines(&self.unfinished_line, out);
        self.unfinished_line.clear();
    }
}

/// Copies runs of lines that need nothing, which is nearly all of them.
fn clean_lines(text: &str, out: &mut CleanText) {
    let bytes = text.as_bytes();
    let odd_byte_from = |at: usize| memchr2(ESCAPE, NO_BREAK_SPACE_LEAD, &bytes[at..]).map_or(usize::MAX, |i| at + i);
    let stamp_from = |at: usize| STAMP_END.find(&bytes[at..]).map_or(usize::MAX, |i| at + i);
    let (mut odd_byte, mut stamp) = (odd_byte_from(0), stamp_from(0));
    let (mut copied, mut start) = (0, 0);
    for end in memchr_iter(b'\n', bytes).map(|at| at + 1).chain([bytes.len()]) {
        let line = &bytes[start..end];
        let may_have_prefix = matches!(line.trim_ascii_start().first(), Some(b'>' | b'[' | b'0'..=b'2'));
        if may_have_prefix || odd_byte < end || stamp < end || line.ends_with(b"\r\n") {
            out.text.push_str(&text[copied..start]);
            clean_line(&text[start..end], out);
            copied = end;
            odd_byte = if odd_byte < end { odd_byte_from(end) } else { odd_byte };
            stamp = if stamp < end { stamp_from(end) } else { stamp };
        }
        start = end;
    }
    out.text.push_str(&text[copied..]);
}

fn clean_line(raw: &str, out: &mut CleanText) {
    let body = raw.strip_suffix('\n').map(|body| body.trim_end_matches('\r'));
    let plain = without_colour(body.unwrap_or(raw));
    let plain = if plain.contains('\u{a0}') { Cow::Owned(plain.replace('\u{a0}', " ")) } else { plain };
    for (index, part) in plain.split('\r').enumerate() {
        out.text.extend((index > 0).then_some('\r'));
        let mut rest = without_prefixes(part, out);
        while let Some(stamp) = inner_stamp(rest) {
            out.text.push_str(&rest[..stamp]);
            out.text.push('\r');
            rest = without_prefixes(&rest[stamp..], out);
        }
        out.text.push_str(rest);
    }
    out.text.extend(body.map(|_| '\n'));
}

fn without_colour(line: &str) -> Cow<'_, str> {
    if !line.contains('\x1b') && !line.contains("[0m") {
        return Cow::Borrowed(line);
    }
    Cow::Owned(String::from_utf8_lossy(&COLOUR.replace_all(line.as_bytes(), b"")).into_owned())
}

fn without_prefixes<'a>(mut line: &'a str, out: &mut CleanText) -> &'a str {
    loop {
        let text = line.trim_ascii_start();
        let length = if text.starts_with('>') {
            1
        } else if let Some((time, length)) = bracketed_stamp(text).or_else(|| bare_stamp(text)) {
            out.stamps.push((out.text.len(), time));
            length
        } else {
            return line;
        };
        line = text[length..].strip_prefix(' ').unwrap_or(&text[length..]);
    }
}

/// Jenkins's `[2021-05-09T11:26:00.008Z]`, and the same after ci-operator's level.
fn bracketed_stamp(text: &str) -> Option<(Time, usize)> {
    let inner = ["[", "INFO[", "WARN[", "ERRO[", "DEBU[", "FATA["].iter().find_map(|open| text.strip_prefix(open))?;
    let (time, length) = Time::read(inner.as_bytes())?;
    inner[length..].starts_with(']').then(|| (time, text.len() - inner.len() + length + 1))
}

/// Jenkins's `11-16 15:39:54`, and the container runtime's time, which unlike a condition's has a fraction.
fn bare_stamp(text: &str) -> Option<(Time, usize)> {
    let (time, length) = Time::read(text.as_bytes()).filter(|_| text.starts_with(|c: char| c.is_ascii_digit()))?;
    let is_wrapper = !time.has_year || (time.precise && text.as_bytes()[10] == b'T');
    (is_wrapper && matches!(text.as_bytes().get(length), None | Some(b' '))).then_some((time, length))
}

/// Where the next of several lines that were collapsed into one starts.
fn inner_stamp(text: &str) -> Option<usize> {
    STAMP_END.find_iter(text.as_bytes()).find_map(|end| {
        let from = end.saturating_sub(32);
        let open = from + memrchr(b'[', &text.as_bytes()[from..end])?;
        let starts_here =
            |&at: &usize| at > 0 && text.as_bytes()[at - 1] == b' ' && bracketed_stamp(&text[at..]).is_some();
        [open.saturating_sub("INFO".len()), open].into_iter().find(starts_here)
    })
}
