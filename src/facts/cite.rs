//! Where a fact stands in its source.

use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::report::Evidence;
use crate::secrets::{self, MASK};

/// With its ellipses, a quote stays under 600 characters.
const QUOTE_BYTES: usize = 560;
/// How much of the start of a long quote is kept, and how much after its decisive words.
const HEAD_BYTES: usize = 200;
const AFTER_BYTES: usize = 100;
const QUOTE_LINES: usize = 8;
/// How much of a long text is kept before the words that matter.
const LEAD_BYTES: usize = 240;
/// This near the start of its line, a quote is found without a column.
const NEAR_START_BYTES: u32 = 200;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Cite {
    /// It does not travel with each fact: see `Facts::assign_to`.
    #[serde(skip)]
    pub source: Arc<str>,
    pub line: u32,
    /// How many bytes of its line come before it, in the cleaned text.
    pub column: u32,
    /// In the source's cleaned text. It orders facts that share a line.
    pub offset: u64,
    /// As printed, less wrappers.
    pub text: Arc<str>,
    /// The decisive words within the text.
    pub kept: Option<Range<u32>>,
}

impl Cite {
    /// The start of a line, for a fact that has no place in the cleaned text.
    pub fn of_line(source: Arc<str>, line: u32, text: &str) -> Self {
        Self { source, line, column: 0, offset: 0, text: text.into(), kept: None }
    }

    /// Cites a part of `text`, which starts where this does.
    pub fn part_of(&self, text: &str, part: Range<usize>) -> Self {
        let before = &text[..part.start];
        Self {
            source: self.source.clone(),
            line: self.line + before.matches('\n').count() as u32,
            column: column_after(self.column, before),
            offset: self.offset + part.start as u64,
            text: secrets::excerpt(secrets::surroundings(text, &part), text[part].into()).into(),
            kept: None,
        }
    }

    /// As a report gives it.
    pub fn public_column(&self) -> Option<u32> {
        (self.column >= NEAR_START_BYTES).then(|| self.column.saturating_add(1))
    }

    /// Two sources may have one name.
    pub fn shares_source(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.source, &other.source)
    }

    pub fn is_below(&self, other: &Self) -> bool {
        self.shares_source(other) && self.offset > other.offset
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        let reaches = |one: &Self, other: &Self| other.closely_follows(one, one.text.len() as u64);
        reaches(self, other) || reaches(other, self)
    }

    /// Whether it starts at `other`, or at most this many bytes further on.
    pub fn closely_follows(&self, other: &Self, bytes: u64) -> bool {
        self.shares_source(other) && (other.offset..=other.offset + bytes).contains(&self.offset)
    }

    /// Starts the quote at `words` if they would otherwise be cut off.
    pub fn focused_on(&self, words: &str) -> Self {
        let Some(at) = self.text.find(words) else { return self.clone() };
        let lines = self.text[..at].matches('\n').count();
        let offset = self.offset + at as u64;
        if at < LEAD_BYTES && lines < QUOTE_LINES / 2 {
            return Self { offset, ..self.clone() };
        }
        self.part_of(&self.text, at..self.text.len())
    }

    /// Makes sure that its quote keeps these words.
    pub fn holding(&self, words: &str) -> Self {
        let words = words.split(MASK).max_by_key(|part| part.len()).unwrap_or(words);
        // A wrap may have broken them.
        let unwrapped = || self.text.replace('\n', " ").rfind(&words.replace('\n', " "));
        let kept = self
            .text
            .rfind(words)
            .or_else(unwrapped)
            .filter(|_| !words.is_empty())
            .map(|at| at as u32..(at + words.len()) as u32);
        Self { kept: kept.or(self.kept.clone()), ..self.clone() }
    }

    /// A long text loses its middle, since a program wraps an error from the outside in.
    pub fn evidence(&self) -> Evidence {
        let text = &*self.text;
        let kept = self.kept.as_ref().map(|kept| kept.start as usize..kept.end as usize);
        let lines_before = kept.as_ref().map_or(0, |kept| text[..kept.start].matches('\n').count());
        let skipped = if lines_before < QUOTE_LINES { 0 } else { lines_before };
        let mut line_ends = text.match_indices('\n').map(|(at, _)| at);
        let start = skipped.checked_sub(1).and_then(|last| line_ends.nth(last)).map_or(0, |at| at + 1);
        let end = line_ends.nth(QUOTE_LINES - 1).unwrap_or(text.len());
        let tail_end = kept.map_or(end, |kept| text.floor_char_boundary(end.min(kept.end + AFTER_BYTES)));
        let whole = first_words(&text[start..end], usize::MAX - text.len());
        let quote = match whole.len() <= QUOTE_BYTES {
            true => whole,
            false => without_middle(&text[start..tail_end], tail_end < end),
        };
        let quote = secrets::excerpt(text, quote);
        let column = self.public_column().filter(|_| skipped == 0);
        Evidence { source: self.source.to_string(), line: self.line + skipped as u32, column, quote }
    }
}

impl Evidence {
    /// A quote from the start of a line.
    pub fn new(source: impl Into<String>, line: u32, quote: impl Into<String>) -> Self {
        Self { source: source.into(), line, column: None, quote: quote.into() }
    }
}

/// The column at the end of a text that starts at `column`.
pub fn column_after(column: u32, text: &str) -> u32 {
    match memchr::memrchr(b'\n', text.as_bytes()) {
        Some(end) => (text.len() - end - 1) as u32,
        None => column.saturating_add(text.len() as u32),
    }
}

/// The first and the last words, with an ellipsis for each cut. `goes_on` when the text was itself cut, maybe in a word.
fn without_middle(text: &str, goes_on: bool) -> String {
    let mut words: Vec<_> = text.split_ascii_whitespace().collect();
    if let Some(last) = words.last_mut().filter(|_| goes_on && text.len() > AFTER_BYTES && text.contains(' ')) {
        *last = "…";
    }
    let text = words.join(" ");
    if text.len() <= QUOTE_BYTES {
        return text;
    }
    let tail = &text[text.ceil_char_boundary(text.len() - (QUOTE_BYTES - HEAD_BYTES))..];
    let tail = tail.split_once(' ').map_or(tail, |(_, whole_words)| whole_words);
    format!("{} {tail}", first_words(&text, HEAD_BYTES))
}

/// On one line, and cut between words with an ellipsis if longer than `bytes`.
pub fn shortened(text: &str, bytes: usize) -> String {
    let short = first_words(text, bytes);
    // Only a cut, or the loss of a line's end, can hide what a secret is.
    if short.ends_with('…') || text.contains('\n') { secrets::excerpt(text, short) } else { short }
}

fn first_words(text: &str, bytes: usize) -> String {
    let mut short = String::new();
    for word in text.split_ascii_whitespace() {
        if short.is_empty() && word.len() > bytes {
            return format!("{}…", &word[..word.floor_char_boundary(bytes)]);
        } else if short.len() + word.len() > bytes {
            return short + " …";
        } else if !short.is_empty() {
            short.push(' ');
        }
        short.push_str(word);
    }
    short
}
