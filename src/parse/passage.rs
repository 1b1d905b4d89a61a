//! A passage is a file's text, or one range of a large file's. It is scanned by itself, on any thread or worker.

use std::sync::Arc;

use memchr::memmem;
use serde::{Deserialize, Serialize};

use super::attempts::Attempts;
use super::junit::{JunitSplitter, OPENING};
use super::{Search, resources};
use crate::facts::Facts;
use crate::layout::Place;

/// Cleaning and scanning take turns at this pace, so that the text is still in the processor's cache.
const PIECE_BYTES: usize = 256 << 10;

/// Where in its file a passage's text starts.
#[derive(Clone, Serialize, Deserialize)]
pub struct Start {
    pub name: Arc<str>,
    pub search: Search,
    pub line: u32,
    pub offset: u64,
    /// So much of the text is the end of the passage before.
    pub lead_bytes: usize,
}

#[derive(Serialize, Deserialize)]
pub struct Passage {
    pub start: Start,
    pub text: String,
    /// Where in the text the next passage begins, if there is one.
    pub end: Option<usize>,
}

impl Passage {
    /// Whether something in the text may bear on all that follows: JUnit, which is judged whole, or a log's owner.
    pub fn may_reach_far(text: &str) -> bool {
        memmem::find(text.as_bytes(), OPENING.as_bytes()).is_some() || resources::may_ask_for_log(text)
    }

    pub fn scan(&self) -> Scanned {
        let (text, tail) = self.text.split_at(self.end.unwrap_or(self.text.len()));
        let (lead, own) = text.split_at(self.start.lead_bytes);
        let mut scan = Scan::new(&self.start, lead);
        scan.push(own);
        if self.end.is_some() { scan.stop_before(tail) } else { scan.finish() }
    }
}

/// Scans a passage as it comes.
pub struct Scan(JunitSplitter);

impl Scan {
    pub fn new(start: &Start, lead: &str) -> Self {
        let mut splitter = JunitSplitter::new(start.name.clone(), start.search);
        Place::of(&start.name).inspect(|place| splitter.blocks().expect(&place.role));
        if start.offset > 0 {
            splitter.blocks().lead_in(start.line, start.offset, lead);
        }
        Self(splitter)
    }

    pub fn push(&mut self, mut text: &str) {
        while !text.is_empty() {
            let (piece, rest) = text.split_at(text.floor_char_boundary(PIECE_BYTES));
            self.0.push(piece);
            text = rest;
        }
    }

    /// Whether what follows can be scanned without it. Its last megabyte or two have yet to be looked at.
    pub fn may_stop(&mut self) -> bool {
        !self.0.has_met_case() && self.0.blocks().scanner().context.is_at_rest()
    }

    /// The tail is the start of the next passage.
    pub fn stop_before(mut self, tail: &str) -> Scanned {
        self.0.blocks().stop_before(tail);
        self.0.blocks().scanner().take_found()
    }

    /// The file ends here.
    pub fn finish(self) -> Scanned {
        self.0.finish()
    }
}

/// What one passage gave, or several in a row.
#[derive(Default, Serialize, Deserialize)]
pub struct Scanned {
    pub facts: Facts,
    pub(super) attempts: Attempts,
    pub last_line: u32,
}

impl Scanned {
    pub fn append(&mut self, mut later: Self) {
        self.attempts.append(later.attempts, &mut later.facts);
        self.facts.append(later.facts);
        self.last_line = later.last_line;
    }
}
