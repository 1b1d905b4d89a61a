//! YAML to a tree, and how far a mapping reaches in text that is not all YAML.

use std::borrow::Cow;
use std::ops::Range;

use rustc_hash::FxHashMap;
use saphyr_parser::{Event, Parser, ScalarStyle, Span};

use super::tree::{Content, Value};
use crate::limits;
use crate::parse::page::Page;
use crate::parse::text;

const LINE_BYTES: usize = 64 << 10;

pub enum Unreadable {
    Broken,
    OverLimit(String),
}

#[derive(Clone, Copy)]
struct Line<'t> {
    indent: usize,
    /// Where its key would stand, which is past a list's dash.
    column: usize,
    key: Option<&'t str>,
    is_blank: bool,
}

impl<'t> Line<'t> {
    fn new(line: &'t str) -> Self {
        let body = line.trim_start_matches(' ');
        let rest = body.strip_prefix("- ").map_or(body, |item| item.trim_start_matches(' '));
        let word = &rest[..rest.bytes().position(|byte| byte == b' ').unwrap_or(rest.len())];
        let key = word
            .strip_suffix(':')
            .filter(|key| key.starts_with(|c: char| c.is_ascii_lowercase() || c == '"' || c == '\''));
        let is_blank = body.trim().is_empty() || body.starts_with('#');
        Self { indent: line.len() - body.len(), column: line.len() - rest.len(), key, is_blank }
    }

    fn starts_item(self) -> bool {
        self.column > self.indent
    }
}

/// The outermost mapping, short of a list's, that the key at `at` is in. It starts at the start of a line.
pub fn mapping_around(page: &mut Page, at: usize) -> Option<Range<usize>> {
    let text = page.text;
    let own = text::line_around(text, at, LINE_BYTES);
    let mut first = Line::new(&text[own.clone()]);
    (own.start + first.column == at && own.start >= page.unclaimed).then_some(())?;
    let (mut start, skipped) = (own.start, page.context.skipped_yaml.offsets.clone());
    for range in
        text::lines_before(text, own.start, LINE_BYTES).take_while(|range| range.start >= page.unclaimed).take(2000)
    {
        let line = Line::new(&text[range.clone()]);
        page.spend(range.len());
        let is_sibling = line.column == first.column && !first.starts_item();
        let is_parent = line.column < first.column && text[range.clone()].trim_end().ends_with(':');
        let is_outside = !line.is_blank
            && line.column <= first.column
            && line.indent < first.indent.max(1)
            && (first.starts_item() || !line.starts_item());
        if line.key.is_some_and(|key| key != "items") && (is_sibling || is_parent) {
            (first, start) = (line, range.start);
            if page.offset_of(start) == skipped.start && page.offset_of(at) < skipped.end {
                return Some(start..(skipped.end - page.offset_of(0)) as usize);
            }
        } else if is_outside || (line.indent <= first.indent && is_divider(&text[range])) {
            break;
        }
    }
    let mut end = own.end;
    for range in text::lines_after(text, own.end, LINE_BYTES) {
        let is_inner = text.as_bytes()[range.clone()].iter().position(|&byte| byte != b' ').is_some_and(|indent| {
            indent > first.column && text.as_bytes()[range.start + indent].is_ascii_alphanumeric()
        });
        // Nearly all lines are.
        if is_inner && range.end - start <= limits::OBJECT_BYTES {
            end = range.end;
            continue;
        }
        let line = Line::new(&text[range.clone()]);
        let goes_on =
            line.indent > first.column || (line.indent == first.column && (line.key.is_some() || line.starts_item()));
        let starts_another = line.indent == first.column && !line.starts_item() && line.key == first.key;
        if range.end - start > limits::OBJECT_BYTES {
            page.spend(limits::OBJECT_BYTES);
            super::damage::note_oversized(page, start);
            return None;
        } else if !line.is_blank && (!goes_on || starts_another) {
            break;
        } else if !line.is_blank {
            end = range.end;
        }
    }
    Some(start..end)
}

/// The start of a document, a command, or the head of a list. Each ends the search for a mapping's start.
fn is_divider(line: &str) -> bool {
    ["---", "$ ", "[", "items:"].iter().any(|start| line.trim_start().starts_with(start))
}

/// Reads one mapping, which may be written as the item of a list, and stands at `start` in the page.
pub fn parse(source: &str, start: usize) -> Result<Value<'_>, Unreadable> {
    let bytes_of = byte_ranges(source, start);
    let mut builder = Builder::default();
    for event in Parser::new_from_str(source) {
        let (event, span) = event.map_err(|_| Unreadable::Broken)?;
        if let Some(value) = builder.take(event, bytes_of(span))? {
            return Ok(if let [item] = value.items().as_slice() { item.clone() } else { value });
        }
    }
    Err(Unreadable::Broken)
}

/// The parser counts in characters. This gives a span in bytes, of a source that stands at `start`.
pub(super) fn byte_ranges(source: &str, start: usize) -> impl Fn(Span) -> Range<usize> {
    let offsets: Option<Vec<usize>> = (!source.is_ascii()).then(|| source.char_indices().map(|(at, _)| at).collect());
    let offset = move |index: usize| match &offsets {
        Some(offsets) => start + offsets.get(index).copied().unwrap_or(source.len()),
        None => start + index.min(source.len()),
    };
    move |span| offset(span.start.index())..offset(span.end.index())
}

#[derive(Default)]
pub(super) struct Builder<'t> {
    open: Vec<Open<'t>>,
    anchored: FxHashMap<usize, Value<'t>>,
    aliased_values: usize,
}

struct Open<'t> {
    value: Value<'t>,
    anchor: usize,
    key: Option<Value<'t>>,
}

impl<'t> Builder<'t> {
    /// Gives the outermost value once it is complete.
    pub(super) fn take(&mut self, event: Event<'t>, range: Range<usize>) -> Result<Option<Value<'t>>, Unreadable> {
        let (value, anchor) = match event {
            Event::Scalar(text, ScalarStyle::Plain, anchor, _) if matches!(&*text, "null" | "~") => {
                (Value { range, content: Content::Null }, anchor)
            }
            Event::Scalar(text, _, anchor, _) => (Value { range, content: Content::Scalar(text) }, anchor),
            Event::Alias(anchor) => (self.copy_of(anchor)?, 0),
            Event::SequenceStart(anchor, _) => {
                return self.begin(Value { range, content: Content::List(Vec::new()) }, anchor);
            }
            Event::MappingStart(anchor, _) => {
                return self.begin(Value { range, content: Content::Map(Vec::new()) }, anchor);
            }
            Event::SequenceEnd | Event::MappingEnd => {
                self.open.pop().map(|open| (open.value, open.anchor)).ok_or(Unreadable::Broken)?
            }
            _ => return Ok(None),
        };
        if anchor != 0 {
            self.count(&value)?;
            self.anchored.insert(anchor, value.clone());
        }
        let Some(parent) = self.open.last_mut() else { return Ok(Some(value)) };
        parent.value.range.end = parent.value.range.end.max(value.range.end);
        match (&mut parent.value.content, parent.key.take()) {
            (Content::List(items), _) => items.push(value),
            (Content::Map(fields), Some(Value { range: key_range, content })) => {
                let key = if let Content::Scalar(key) = content { key } else { Cow::Borrowed("") };
                fields.push((key, Value { range: key_range.start..value.range.end.max(key_range.end), ..value }));
            }
            _ => parent.key = Some(value),
        }
        Ok(None)
    }

    fn begin(&mut self, value: Value<'t>, anchor: usize) -> Result<Option<Value<'t>>, Unreadable> {
        if self.open.len() >= limits::NESTING {
            return Err(Unreadable::OverLimit(format!(
                "YAML nested deeper than {} levels was skipped.",
                limits::NESTING
            )));
        }
        self.open.push(Open { value, anchor, key: None });
        Ok(None)
    }

    fn copy_of(&mut self, anchor: usize) -> Result<Value<'t>, Unreadable> {
        let value = self.anchored.get(&anchor).ok_or(Unreadable::Broken)?.clone();
        self.count(&value).map(|()| value)
    }

    fn count(&mut self, value: &Value) -> Result<(), Unreadable> {
        self.aliased_values += value.size();
        match self.aliased_values > limits::ALIASED_VALUES {
            true => Err(Unreadable::OverLimit(format!(
                "YAML whose aliases stand for over {} values was skipped.",
                limits::ALIASED_VALUES
            ))),
            false => Ok(()),
        }
    }
}
