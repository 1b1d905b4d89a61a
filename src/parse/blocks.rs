//! Cleans and sifts a stream of text, and hands it to the scanner in blocks. The next block fills while one is scanned.
//!
//! Blocks are cut at fixed offsets of the text, so the facts do not depend on how the bytes arrived.

use super::errand::Errand;
use super::prefilter::Search;
use super::scanner::{Block, Scanner};
use crate::ingest::Unwrapper;
use crate::limits;

const BLOCK_BYTES: usize = 4 << 20;
/// Smaller, so that the scanner can compile its patterns while the next one fills.
const FIRST_BLOCK_BYTES: usize = 512 << 10;
const LOOK_AHEAD_BYTES: usize = limits::OBJECT_BYTES;
const LOOK_BEHIND_BYTES: usize = 128 << 10;
/// A block with its look-ahead, and the piece that fills it up.
const ROOM_BYTES: usize = BLOCK_BYTES + LOOK_AHEAD_BYTES + (512 << 10);

pub struct Blocks {
    search: Search,
    unwrapper: Unwrapper,
    filling: Block,
    full: Errand<(Scanner, Block)>,
}

impl Blocks {
    pub fn new(scanner: Scanner, search: Search) -> Self {
        let full = Errand::new((scanner, Block::default()), |(scanner, block)| scanner.scan(block));
        Self { search, unwrapper: Unwrapper::default(), filling: Block::default(), full }
    }

    pub fn push(&mut self, text: &str) {
        let filled = &mut self.filling.clean.text;
        if filled.len() > LOOK_BEHIND_BYTES {
            // Growing by steps would leave as much again behind.
            filled.reserve_exact(ROOM_BYTES.saturating_sub(filled.len()));
        }
        self.unwrapper.push(text, &mut self.filling.clean);
        self.hand_over_full_blocks();
    }

    /// Scans all the text so far. What is pushed next is a text of its own.
    pub fn flush(&mut self) {
        self.unwrapper.flush(&mut self.filling.clean);
        self.hand_over_full_blocks();
        let block = &mut self.filling;
        let end = block.clean.text.len();
        (block.searched.end, block.visible, block.dropped) = (end, end, end);
        block.sift(self.search);
        let (scanner, _) = self.full.wait();
        scanner.scan(block);
        scanner.context.violations_left = 0;
        block.clean.clear();
        (block.offset, block.searched) = (block.offset + end as u64, 0..0);
    }

    /// Where the next text will start, once flushed.
    pub fn offset(&self) -> u64 {
        self.filling.offset
    }

    pub fn scanner(&mut self) -> &mut Scanner {
        &mut self.full.wait().0
    }

    fn hand_over_full_blocks(&mut self) {
        loop {
            let block = &mut self.filling;
            let size = if block.offset == 0 { FIRST_BLOCK_BYTES } else { BLOCK_BYTES };
            if block.clean.text.len() <= size + LOOK_AHEAD_BYTES + char::MAX.len_utf8() {
                return;
            }
            [block.dropped, block.searched.end, block.visible] =
                [size - LOOK_BEHIND_BYTES, size, size + LOOK_AHEAD_BYTES]
                    .map(|at| block.clean.text.floor_char_boundary(at));
            block.sift(self.search);
            let (_, full) = self.full.wait();
            std::mem::swap(full, block);
            block.clean.copy_end(&full.clean, full.dropped);
            (block.offset, block.searched.start) =
                (full.offset + full.dropped as u64, full.searched.end - full.dropped);
            self.full.start();
        }
    }
}
