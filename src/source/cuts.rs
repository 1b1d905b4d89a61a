//! Cuts the text of a large file into passages.
//!
//! Only the text decides where, so the facts are the same however many threads there are to scan the passages.

use memchr::{memchr, memchr_iter};

use crate::limits;
use crate::parse::{Passage, Scan, Scanned, Search, Start, text};

/// A cut is looked for after this much, within the next stretch.
const PASSAGE_BYTES: usize = 2 << 20;
const WINDOW_BYTES: usize = 128 << 10;
/// How much a passage sees of its neighbours. A step's or a test's output is looked at for half of that.
const OVERLAP_BYTES: usize = 128 << 10;
/// How far into its line a logger puts the time.
const TIME_BYTES: usize = 24;
/// How far `oc` and the monitor indent the items of a list.
const ITEM_INDENT: usize = 8;

/// A passage, or what it gave if it could not be left for later.
pub enum Piece {
    Unscanned(Passage),
    Scanned(Box<Scanned>),
}

#[derive(Clone, Copy)]
struct Cut {
    at: usize,
    /// How much of what follows the passage must see.
    tail_bytes: usize,
}

pub struct Cutter {
    start: Start,
    /// The text from `start` on.
    held: String,
    /// Found, and waiting for its tail.
    cut: Option<Cut>,
    /// Of a passage whose text before `start` has been given up.
    scan: Option<Box<Scan>>,
}

impl Cutter {
    pub fn new(name: &str, search: Search) -> Self {
        let start = Start { name: name.into(), search, line: 1, offset: 0, lead_bytes: 0 };
        Self { start, held: String::new(), cut: None, scan: None }
    }

    pub fn push(&mut self, text: &str, emit: &mut dyn FnMut(Piece)) {
        self.held.push_str(text);
        while self.held.len() >= PASSAGE_BYTES + WINDOW_BYTES + OVERLAP_BYTES {
            self.cut = self.cut.or_else(|| find_cut(&self.held));
            match self.cut {
                Some(cut) if self.held.len() < cut.at + cut.tail_bytes => return,
                Some(cut) => self.cut_at(cut).into_iter().for_each(&mut *emit),
                None => self.go_on_to(self.held.floor_char_boundary(PASSAGE_BYTES)),
            }
            self.cut = None;
        }
    }

    pub fn finish(self) -> Piece {
        let Some(mut scan) = self.scan else {
            return Piece::Unscanned(Passage { start: self.start, text: self.held, end: None });
        };
        scan.push(&self.held);
        Piece::Scanned(Box::new(scan.finish()))
    }

    /// Gives nothing where the passage has to go on.
    fn cut_at(&mut self, Cut { at, tail_bytes }: Cut) -> Option<Piece> {
        let tail_end = self.held.floor_char_boundary(at + tail_bytes);
        let overlap = &self.held.as_bytes()[at - OVERLAP_BYTES..at];
        let lead_start = memchr(b'\n', overlap).map_or(at, |end| at - OVERLAP_BYTES + end + 1);
        // The first passage tells what sort of file this is.
        let is_scanned_here = self.start.offset == 0 || self.scan.is_some();
        if Passage::may_reach_far(&self.held[self.start.lead_bytes..at]) {
            self.go_on_to(at);
            None
        } else if !is_scanned_here {
            let start = self.start.clone();
            let mut text = self.advance(lead_start, at - lead_start);
            text.truncate(tail_end);
            Some(Piece::Unscanned(Passage { start, text, end: Some(at) }))
        } else if self.scan_to(at).may_stop() {
            let scanned = self.scan.take()?.stop_before(&self.held[at..tail_end]);
            self.advance(lead_start, at - lead_start);
            Some(Piece::Scanned(Box::new(scanned)))
        } else {
            self.advance(at, 0);
            None
        }
    }

    fn go_on_to(&mut self, end: usize) {
        self.scan_to(end);
        self.advance(end, 0);
    }

    fn scan_to(&mut self, end: usize) -> &mut Scan {
        let (lead, own) = self.held[..end].split_at(self.start.lead_bytes);
        let scan = self.scan.get_or_insert_with(|| Box::new(Scan::new(&self.start, lead)));
        scan.push(own);
        scan
    }

    /// Holds only the text from there on, and gives all that it held.
    fn advance(&mut self, to: usize, lead_bytes: usize) -> String {
        let lines = memchr_iter(b'\n', &self.held.as_bytes()[..to]).count() as u32;
        let (line, offset) = (self.start.line.saturating_add(lines), self.start.offset + to as u64);
        self.start = Start { line, offset, lead_bytes, ..self.start.clone() };
        let mut rest = String::with_capacity(self.held.capacity());
        rest.push_str(&self.held[to..]);
        std::mem::replace(&mut self.held, rest)
    }
}

/// Before a record of a log, or between two items of a JSON list. Any other line may belong to those above it.
fn find_cut(held: &str) -> Option<Cut> {
    let window = &held.as_bytes()[PASSAGE_BYTES..PASSAGE_BYTES + WINDOW_BYTES];
    memchr_iter(b'\n', window).map(|end| PASSAGE_BYTES + end + 1).find_map(|at| {
        let line = &held[at..text::line_end(held, at, 3 * TIME_BYTES)];
        let is_record = !line.starts_with([' ', '\t'])
            && text::times(line).next().is_some_and(|(_, place)| place.start <= TIME_BYTES);
        let is_item =
            line.len() <= ITEM_INDENT + 1 && line.trim_start() == "{" && held[..at].trim_ascii_end().ends_with("},");
        // The list may be a document that is read whole.
        let tail_bytes = if is_item { limits::OBJECT_BYTES + OVERLAP_BYTES } else { OVERLAP_BYTES };
        (is_record || is_item).then_some(Cut { at, tail_bytes })
    })
}
