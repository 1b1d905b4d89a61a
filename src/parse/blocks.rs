//! Cleans and sifts a stream of text, and hands it to the scanner. It holds a block at a time, and scans that in steps.
//!
//! Blocks and steps are cut at fixed offsets of the text, so the facts do not depend on how the bytes arrived.

use super::page::Page;
use super::prefilter::Search;
use super::scanner::{Block, Scanner};
use crate::facts::column_after;
use crate::ingest::Unwrapper;
use crate::layout::Role;
use crate::limits;

/// So much is scanned at a time, once its look-ahead has come.
const STEP_BYTES: usize = 512 << 10;
const BLOCK_BYTES: usize = 2 << 20;
const LOOK_AHEAD_BYTES: usize = limits::OBJECT_BYTES;
const LOOK_BEHIND_BYTES: usize = 128 << 10;
/// A block with its look-ahead, and the piece that fills it up.
const ROOM_BYTES: usize = BLOCK_BYTES + LOOK_AHEAD_BYTES + (512 << 10);

pub struct Blocks {
    search: Search,
    unwrapper: Unwrapper,
    block: Block,
    scanner: Scanner,
    /// Where the lead ends, until it has been scanned.
    lead_end: Option<usize>,
}

impl Blocks {
    pub fn new(scanner: Scanner, search: Search) -> Self {
        let mut unwrapper = Unwrapper::default();
        unwrapper.expect_paste(true);
        Self { search, unwrapper, block: Block::default(), scanner, lead_end: None }
    }

    /// A file that has a place in a gather is as a program wrote it.
    pub fn expect(&mut self, role: &Role) {
        self.scanner.context.expect(role);
        self.unwrapper.expect_paste(!self.scanner.context.is_placed);
    }

    /// Starts in the middle of a source. The lead is whole lines, which are scanned only for their context.
    pub fn lead_in(&mut self, line: u32, offset: u64, lead: &str) {
        (self.scanner.line, self.block.offset) = (line, offset);
        self.unwrapper.expect_paste(false);
        self.unwrapper.push(lead, &mut self.block.clean);
        self.lead_end = Some(self.block.clean.text.len());
    }

    /// Scans all the text so far, which is whole lines. The tail is only there to be looked at.
    pub fn stop_before(&mut self, tail: &str) {
        let end = self.block.clean.text.len();
        self.unwrapper.push(tail, &mut self.block.clean);
        self.scan(end, self.block.clean.text.len());
    }

    pub fn push(&mut self, text: &str) {
        let filled = &mut self.block.clean.text;
        if filled.len() > LOOK_BEHIND_BYTES {
            // Growing by steps would leave as much again behind.
            filled.reserve_exact(ROOM_BYTES.saturating_sub(filled.len()));
        }
        self.unwrapper.push(text, &mut self.block.clean);
        self.take_full_steps();
    }

    /// Scans all the text so far, and gives a reader the end of it. What is pushed next is a text of its own.
    pub fn flush(&mut self, read: impl FnOnce(&mut Page)) {
        self.unwrapper.flush(&mut self.block.clean);
        self.take_full_steps();
        let end = self.block.clean.text.len();
        self.scan(end, end);
        self.scanner.read_end(&self.block, read);
        self.scanner.context.violations_left = 0;
        self.block.drop_start(end);
    }

    /// Where the next text will start, once flushed.
    pub fn offset(&self) -> u64 {
        self.block.offset
    }

    /// Likewise.
    pub fn column(&self) -> u32 {
        self.block.column
    }

    /// Counts the lines and columns of what is not pushed, such as a tag. The text must have been flushed.
    pub fn pass_over(&mut self, text: &str) {
        let lines = memchr::memchr_iter(b'\n', text.as_bytes()).count();
        self.scanner.line = self.scanner.line.saturating_add(lines as u32);
        self.block.column = column_after(self.block.column, text);
    }

    pub fn scanner(&mut self) -> &mut Scanner {
        &mut self.scanner
    }

    fn take_full_steps(&mut self) {
        loop {
            let block = &self.block;
            let end = (block.sifted + char::MAX.len_utf8()).next_multiple_of(STEP_BYTES);
            let text = &block.clean.text;
            if text.len() <= end + LOOK_AHEAD_BYTES + char::MAX.len_utf8() {
                return;
            }
            let [kept, searched, visible] =
                [end - LOOK_BEHIND_BYTES, end, end + LOOK_AHEAD_BYTES].map(|at| text.floor_char_boundary(at));
            self.scan(searched, visible);
            if end >= BLOCK_BYTES {
                self.block.drop_start(kept);
            }
        }
    }

    fn scan(&mut self, end: usize, visible: usize) {
        if let Some(lead_end) = self.lead_end.take() {
            self.scanner.scan(&mut self.block, lead_end, visible, self.search);
            self.scanner.take_found();
            self.scanner.context.attempts.passes = Some(Vec::new());
        }
        self.scanner.scan(&mut self.block, end, visible, self.search);
    }
}
