//! Runs the carriers and messages over a stream of text, a block at a time.
//!
//! Blocks are cut at fixed offsets of the text, so the facts do not depend on how the bytes arrived.

use std::cell::Cell;
use std::ops::Range;
use std::sync::{Arc, LazyLock};

use super::carriers::{BRACE_CARRIERS, CARRIERS};
use super::page::{Context, Page};
use super::pattern::Pattern;
use super::prefilter::{Hit, Lines, Prefilter};
use super::{messages, text};
use crate::facts::Facts;
use crate::ingest::{CleanText, Unwrapper};
use crate::limits;
use crate::time::Time;

const BLOCK_BYTES: usize = 4 << 20;
const LOOK_AHEAD_BYTES: usize = limits::OBJECT_BYTES;
const LOOK_BEHIND_BYTES: usize = 128 << 10;
/// Hits are found and read a slice at a time, while the text is still in the cache.
const SLICE_BYTES: usize = 128 << 10;
/// How much of the start of a source is searched for dates outside any fact, such as in a nightly's version.
const DATE_SEARCH_BYTES: usize = 64 << 10;

/// People wrap the lines of what they paste, which is never longer than this.
const PASTE_BYTES: u64 = 256 << 10;

static FOR_PASTES: LazyLock<Prefilter> = LazyLock::new(|| prefilter(Lines::Wrapped));
static FOR_LOGS: LazyLock<Prefilter> = LazyLock::new(|| prefilter(Lines::Whole));
/// The owner of a hit at a brace.
const BRACE: usize = usize::MAX;

/// How to look for the places worth parsing. Both ways find the same.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Search {
    #[default]
    Sampled,
    /// Far slower, and simple enough to check the other by.
    Exhaustive,
}

pub struct Scanner {
    pub context: Context,
    pub facts: Facts,
    source: Arc<str>,
    search: Search,
    unwrapper: Unwrapper,
    clean: CleanText,
    /// Line and offset of the start of the text held.
    line: u32,
    offset: u64,
    /// Within the text held.
    searched: usize,
    unclaimed: usize,
    /// For each message, the offset at which its last match ended.
    matched_until: Vec<u64>,
    allowance: usize,
    hits: Vec<Hit>,
}

impl Scanner {
    pub fn new(source: Arc<str>, search: Search) -> Self {
        Self {
            context: Context::default(),
            facts: Facts::default(),
            source,
            search,
            unwrapper: Unwrapper::default(),
            clean: CleanText::default(),
            line: 1,
            offset: 0,
            searched: 0,
            unclaimed: 0,
            matched_until: vec![0; messages::all().len()],
            allowance: limits::REREADS * limits::OBJECT_BYTES,
            hits: Vec::new(),
        }
    }

    pub fn push(&mut self, text: &str) {
        self.unwrapper.push(text, &mut self.clean);
        self.scan_full_blocks();
    }

    /// Reads all the text so far. What is pushed next is a text of its own.
    pub fn flush(&mut self) {
        self.unwrapper.flush(&mut self.clean);
        self.scan_full_blocks();
        let end = self.clean.text.len();
        self.scan(end, end, end);
        self.context.violations_left = 0;
    }

    /// Counts line feeds that were not pushed, such as those inside a tag. The text must have been flushed.
    pub fn skip_lines(&mut self, count: usize) {
        self.line = self.line.saturating_add(count as u32);
    }

    /// The line and offset that the next text will start at, once flushed.
    pub fn position(&self) -> (u32, u64) {
        (self.line, self.offset)
    }

    fn scan_full_blocks(&mut self) {
        while self.clean.text.len() > BLOCK_BYTES + LOOK_AHEAD_BYTES + char::MAX.len_utf8() {
            let [visible, until, dropped] =
                [BLOCK_BYTES + LOOK_AHEAD_BYTES, BLOCK_BYTES, BLOCK_BYTES - LOOK_BEHIND_BYTES]
                    .map(|at| self.clean.text.floor_char_boundary(at));
            self.scan(visible, until, dropped);
        }
    }

    /// Reads the hits before `until` with the text before `visible` in sight, then lets go of the text before `dropped`.
    fn scan(&mut self, visible: usize, until: usize, dropped: usize) {
        let text = &self.clean.text[..visible];
        note_dates(
            text::after(text, 0, DATE_SEARCH_BYTES.saturating_sub(self.offset.min(1 << 30) as usize)),
            &mut self.facts,
        );
        self.clean.stamps.first().filter(|(at, _)| *at < visible).inspect(|(_, time)| self.facts.add_date(*time));
        let mut page = Page {
            text,
            unclaimed: self.unclaimed,
            context: &mut self.context,
            facts: &mut self.facts,
            source: &self.source,
            stamps: &self.clean.stamps,
            offset: self.offset,
            known_line: Cell::new((0, self.line)),
            allowance: Cell::new(self.allowance),
        };
        for start in (self.searched..until).step_by(SLICE_BYTES) {
            let slice = start..until.min(start + SLICE_BYTES);
            page.allowance.set(page.allowance.get().saturating_add(slice.len() * limits::REREADS).min(1 << 30));
            find_hits(&page, page.unclaimed.clamp(slice.start, slice.end)..slice.end, self.search, &mut self.hits);
            read_hits(&mut page, &self.hits, &mut self.matched_until);
        }
        self.line = page.line_of(dropped);
        self.unclaimed = page.unclaimed.saturating_sub(dropped);
        self.allowance = page.allowance.get();
        self.searched = until - dropped;
        self.offset += dropped as u64;
        self.clean.text.drain(..dropped);
        self.clean.stamps.retain_mut(|(at, _)| {
            at.checked_sub(dropped).filter(|_| dropped < visible).map(|kept| *at = kept).is_some()
        });
    }
}

/// Its owners are the carriers, then the messages.
fn prefilter(lines: Lines) -> Prefilter {
    let of_messages = messages::all().iter().map(|known| known.anchors());
    Prefilter::new(CARRIERS.iter().map(|carrier| carrier.anchors).chain(of_messages), lines)
}

fn find_hits(page: &Page, range: Range<usize>, search: Search, hits: &mut Vec<Hit>) {
    let text = page.text;
    let prefilter = if page.offset_of(range.start) < PASTE_BYTES { &FOR_PASTES } else { &FOR_LOGS };
    hits.clear();
    match search {
        Search::Sampled => prefilter.search(text.as_bytes(), range.clone(), hits),
        Search::Exhaustive => prefilter.search_plainly(text.as_bytes(), range.clone(), hits),
    }
    let bytes = text.as_bytes();
    let braces = memchr::memchr_iter(b'{', &bytes[range.clone()]).map(|at| range.start + at);
    let opens_something = |at: &usize| matches!(bytes.get(at + 1), Some(b'"' | b' ' | b'\n' | b'\r' | b'\t'));
    hits.extend(braces.filter(opens_something).map(|start| Hit { start, owner: BRACE, end: start + 1 }));
    hits.sort();
    hits.dedup_by_key(|hit| (hit.start, hit.owner));
}

fn read_hits(page: &mut Page, hits: &[Hit], matched_until: &mut [u64]) {
    /// What a call costs beyond the bytes it reads.
    const CALL_BYTES: usize = 100;
    for hit in hits {
        if hit.start < page.unclaimed {
            continue;
        } else if page.allowance.get() == 0 {
            return page
                .facts
                .add_problem("Some of it was skipped, being too dense with fragments of log lines to read.");
        }
        page.spend(CALL_BYTES);
        let anchor = hit.start..hit.end;
        let claimed = match CARRIERS.get(hit.owner) {
            Some(carrier) => (carrier.read)(page, &anchor),
            None if hit.owner == BRACE => BRACE_CARRIERS.iter().find_map(|read| read(page, &anchor)),
            None => {
                let index = hit.owner - CARRIERS.len();
                messages::all()[index].read_bare(page, &anchor, &mut matched_until[index]);
                None
            }
        };
        page.unclaimed = claimed.unwrap_or(0).max(page.unclaimed);
    }
}

fn note_dates(text: &str, facts: &mut Facts) {
    static DATE: Pattern = Pattern::new(r"20[12]\d[-/][01]\d[-/][0-3]\d");
    let mut last = "";
    for date in DATE.all(text).filter_map(|found| found.get(0)) {
        if std::mem::replace(&mut last, date) != date {
            Time::parse(&format!("{date} 12:00:00")).inspect(|time| facts.add_date(*time));
        }
    }
}
