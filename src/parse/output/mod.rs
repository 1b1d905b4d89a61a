//! The one error that a failed step or test ended on, out of all that it printed.

pub mod ends;
mod line;
pub mod step;
pub mod test;

use std::ops::Range;

use super::page::Page;
use super::text;
use crate::facts::{Clarity, Ending, Error, Fact};

/// How much of the end of an output is looked at.
const OUTPUT_BYTES: usize = 64 << 10;

pub struct Decisive {
    pub error: Error,
    pub clarity: Clarity,
    pub quoted: Range<usize>,
    /// The lines that help to understand it, nearest first.
    pub beside: Vec<Range<usize>>,
}

impl Decisive {
    fn state(self, page: &mut Page, of: Option<&str>, fact: fn(Ending) -> Fact) {
        let (error, cite) = page.cite_error(self.error, self.quoted);
        let beside: Vec<_> =
            self.beside.into_iter().take(2).map(|line| (Clarity::Beside, page.cite_line(line))).collect();
        for (clarity, cite) in [(self.clarity, cite)].into_iter().chain(beside) {
            page.state_at(fact(Ending { of: of.map(Into::into), error: error.clone(), clarity }), None, cite);
        }
    }
}

/// The lines of the end of an output that are not blank, in order.
pub fn lines_of(text: &str, output: Range<usize>) -> Vec<Range<usize>> {
    let start = output.end - text::before(text, output.end, output.len().min(OUTPUT_BYTES)).len();
    let breaks = memchr::memchr2_iter(b'\n', b'\r', &text.as_bytes()[start..output.end]).map(|at| start + at);
    let mut next_start = start;
    let lines = breaks.chain([output.end]).map(|end| std::mem::replace(&mut next_start, end + 1)..end);
    lines.filter(|line| !text[line.clone()].trim_ascii().is_empty()).collect()
}
