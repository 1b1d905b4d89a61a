//! Where a fact stands in its source.

use std::sync::Arc;

use crate::report::Evidence;

const QUOTE_BYTES: usize = 420;
const QUOTE_LINES: usize = 8;
/// How much of a long text is kept before the words that matter.
const LEAD_BYTES: usize = 240;

#[derive(Debug, Clone, PartialEq)]
pub struct Cite {
    pub source: Arc<str>,
    pub line: u32,
    /// In the source's cleaned text. It orders facts that share a line.
    pub offset: u64,
    /// As printed, less wrappers.
    pub text: Arc<str>,
}

impl Cite {
    pub fn is_below(&self, other: &Self) -> bool {
        self.source == other.source && self.offset > other.offset
    }

    /// Whether it starts at `other`, or at most this many bytes further on.
    pub fn closely_follows(&self, other: &Self, bytes: u64) -> bool {
        self.source == other.source && (other.offset..=other.offset + bytes).contains(&self.offset)
    }

    /// Starts the quote at `words` if they would otherwise be cut off.
    pub fn focused_on(&self, words: &str) -> Self {
        let Some(at) = self.text.find(words) else { return self.clone() };
        let lines = self.text[..at].matches('\n').count();
        let offset = self.offset + at as u64;
        if at < LEAD_BYTES && lines < QUOTE_LINES / 2 {
            return Self { offset, ..self.clone() };
        }
        Self { source: self.source.clone(), line: self.line + lines as u32, offset, text: self.text[at..].into() }
    }

    pub fn evidence(&self) -> Evidence {
        let lines_end = self.text.match_indices('\n').nth(QUOTE_LINES - 1).map_or(self.text.len(), |(at, _)| at);
        let quote = shortened(&self.text[..lines_end], QUOTE_BYTES);
        Evidence { source: self.source.to_string(), line: self.line, quote }
    }
}

/// On one line, and cut between words with an ellipsis if longer than `bytes`.
pub fn shortened(text: &str, bytes: usize) -> String {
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
