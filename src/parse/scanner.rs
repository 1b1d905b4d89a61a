//! Runs the carriers and messages over one block of clean text after another.

use std::cell::Cell;
use std::ops::Range;
use std::sync::{Arc, LazyLock};

use memchr::memmem;

use super::carriers::{BRACE_CARRIERS, CARRIERS};
use super::page::{Context, Page};
use super::passage::Scanned;
use super::prefilter::{Hit, Prefilter, Search};
use super::{messages, text};
use crate::facts::{Facts, column_after};
use crate::ingest::CleanText;
use crate::limits;
use crate::time::Time;

/// How much is passed over when the parsers have used up their allowance.
const SKIPPED_BYTES: usize = 128 << 10;
/// What calling a parser costs beyond the bytes it reads.
const CALL_BYTES: usize = 100;
/// How much of the start of a source is searched for dates outside any fact, such as in a nightly's version.
const DATE_SEARCH_BYTES: u64 = 64 << 10;

/// Its owners are the carriers, then the messages.
static PREFILTER: LazyLock<Prefilter> = LazyLock::new(|| {
    let of_messages = messages::all().iter().map(|known| known.anchors());
    Prefilter::new(CARRIERS.iter().map(|carrier| carrier.anchors).chain(of_messages))
});
/// The owner of a hit at a brace.
const BRACE: usize = usize::MAX;

#[derive(Default)]
pub struct Block {
    pub clean: CleanText,
    /// Of its start within the source.
    pub offset: u64,
    pub column: u32,
    /// Where the last step ends.
    pub sifted: usize,
}

struct Step {
    /// Where its hits start.
    searched: Range<usize>,
    /// How far parsers may look.
    visible: usize,
    /// Up to where a line may have been wrapped.
    wrapped_until: usize,
    search: Search,
}

impl Block {
    pub fn drop_start(&mut self, length: usize) {
        self.column = column_after(self.column, &self.clean.text[..length]);
        self.clean.drop_start(length);
        (self.offset, self.sifted) = (self.offset + length as u64, self.sifted - length);
    }
}

pub struct Scanner {
    pub context: Context,
    pub facts: Facts,
    source: Arc<str>,
    /// Where the last step ended.
    pub line: u32,
    /// The offset before which text has been claimed.
    unclaimed: u64,
    /// For each message, the offset at which its last match ended.
    matched_until: Vec<u64>,
    allowance: usize,
}

impl Scanner {
    pub fn new(source: Arc<str>) -> Self {
        Self {
            context: Context::default(),
            facts: Facts::default(),
            source,
            line: 1,
            unclaimed: 0,
            matched_until: vec![0; messages::all().len()],
            allowance: limits::REREADS * limits::OBJECT_BYTES,
        }
    }

    /// Scans from the end of the last step to `end`. Parsers may look as far as `visible`.
    pub fn scan(&mut self, block: &mut Block, end: usize, visible: usize, search: Search) {
        let wrapped_bytes = if self.context.is_gathered_log() { 0 } else { limits::PASTE_BYTES as u64 };
        let wrapped_until = wrapped_bytes.saturating_sub(block.offset) as usize;
        let searched = std::mem::replace(&mut block.sifted, end)..end;
        self.scan_step(block, &Step { searched, visible, wrapped_until, search });
    }

    /// Gives what it has found so far, and keeps the context.
    pub fn take_found(&mut self) -> Scanned {
        let (facts, attempts) = (std::mem::take(&mut self.facts), std::mem::take(&mut self.context.attempts));
        Scanned { facts, attempts, last_line: self.line }
    }

    /// Lets a reader see a text that has been scanned to its end.
    pub fn read_end(&mut self, block: &Block, read: impl FnOnce(&mut Page)) {
        let end = block.clean.text.len();
        read(&mut self.page(block, end..end));
    }

    /// `unscanned` runs from where the last step ended to as far as parsers may look.
    fn page<'t>(&'t mut self, block: &'t Block, unscanned: Range<usize>) -> Page<'t> {
        let Block { ref clean, offset, column, .. } = *block;
        Page {
            text: &clean.text[..unscanned.end],
            unclaimed: self.unclaimed.saturating_sub(offset) as usize,
            context: &mut self.context,
            facts: &mut self.facts,
            source: &self.source,
            stamps: &clean.stamps,
            joints: &clean.joints,
            offset,
            known_line: Cell::new((unscanned.start, self.line)),
            column,
            known_column: Cell::new((0, column)),
            allowance: Cell::new(self.allowance),
        }
    }

    fn scan_step(&mut self, block: &Block, step: &Step) {
        let Block { ref clean, offset, .. } = *block;
        let text = &clean.text[..step.visible];
        let start = step.searched.start;
        let dated_bytes = DATE_SEARCH_BYTES.saturating_sub(offset + start as u64);
        note_dates(text::after(text, start, dated_bytes as usize), &mut self.facts);
        clean.stamps.first().filter(|(at, _)| *at < text.len()).inspect(|(_, time)| self.facts.add_date(*time));
        let mut matched_until = std::mem::take(&mut self.matched_until);
        let mut page = self.page(block, start..step.visible);
        read_hits(&mut page, step, &mut matched_until);
        (self.line, self.unclaimed, self.allowance) =
            (page.line_of(step.searched.end), page.offset_of(page.unclaimed), page.allowance.get());
        self.matched_until = matched_until;
    }
}

fn read_hits(page: &mut Page, step: &Step, matched_until: &mut [u64]) {
    let (bytes, range) = (page.text.as_bytes(), &step.searched);
    let mut hits = PREFILTER.hits(bytes, range.clone(), step.wrapped_until, step.search);
    let mut brace = brace_from(bytes, range.clone());
    let (mut from, mut paid) = (range.start, range.start);
    loop {
        from = from.max(page.unclaimed);
        if brace < from {
            brace = brace_from(bytes, from.min(range.end)..range.end);
        }
        let hit = match hits.next_in(from..range.end.min(brace.saturating_add(1))) {
            Some(hit) => hit,
            None if brace < range.end => Hit { start: brace, owner: BRACE, end: brace + 1 },
            None => return page.earn(range.end - paid),
        };
        page.earn(hit.start.saturating_sub(paid));
        paid = paid.max(hit.start);
        page.unclaimed = read_hit(page, hit, matched_until).unwrap_or(0).max(page.unclaimed);
        if page.allowance.get() == 0 {
            page.facts.add_problem("Some of it was skipped, being too dense with fragments of log lines to read.");
            from = hit.start + SKIPPED_BYTES;
        } else if hit.owner == BRACE {
            brace = brace_from(bytes, hit.end.max(page.unclaimed).min(range.end)..range.end);
        }
    }
}

/// The first `{` that may open an object or a failure's text.
fn brace_from(bytes: &[u8], range: Range<usize>) -> usize {
    let mut braces = memchr::memchr_iter(b'{', &bytes[range.clone()]).map(|at| range.start + at);
    braces.find(|at| matches!(bytes.get(at + 1), Some(b'"' | b' ' | b'\n' | b'\r' | b'\t'))).unwrap_or(usize::MAX)
}

/// Gives the end of the text that its owner claims.
fn read_hit(page: &mut Page, hit: Hit, matched_until: &mut [u64]) -> Option<usize> {
    page.spend(CALL_BYTES);
    let anchor = hit.start..hit.end;
    match CARRIERS.get(hit.owner) {
        Some(carrier) => (carrier.read)(page, &anchor),
        None if hit.owner == BRACE => BRACE_CARRIERS.iter().find_map(|read| read(page, &anchor)),
        None => {
            let index = hit.owner - CARRIERS.len();
            messages::all()[index].read_bare(page, &anchor, &mut matched_until[index]);
            None
        }
    }
}

fn note_dates(text: &str, facts: &mut Facts) {
    let mut last = "";
    for date in memmem::find_iter(text.as_bytes(), "20").filter_map(|at| text.get(at..at + "2024-01-02".len())) {
        let is_date = matches!(date.as_bytes(), [_, _, b'1' | b'2', _, b'-' | b'/', _, _, b'-' | b'/', ..]);
        if is_date && std::mem::replace(&mut last, date) != date {
            Time::parse(&format!("{date} 12:00:00")).inspect(|time| facts.add_date(*time));
        }
    }
}
