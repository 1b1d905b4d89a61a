//! Finds the wordings in a message, and picks the one that decides.

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::LazyLock;

use super::rule::{Rank, Rule};
use super::rules::FAMILIES;
use super::{details, innermost, sufferer, summary};
use crate::facts::Error;
use crate::parse::pattern::{Found, Pattern};
use crate::parse::prefilter::{Prefilter, Search};
use crate::parse::text;
use crate::report::RootKind;

/// How far before and after its anchor a match may reach.
const REACH: (usize, usize) = (260, 900);
/// The anchors of one message that are looked at.
const MOST_HITS: usize = 100;
/// A quote has to keep the words, so they must be well short of one.
pub const WORDS_BYTES: usize = 300;

struct Known {
    kind: RootKind,
    rule: &'static Rule,
    pattern: Pattern,
}

static KNOWN: LazyLock<Vec<Known>> = LazyLock::new(|| {
    let known = |kind, rule: &'static Rule| Known { kind, rule, pattern: Pattern::new(rule.pattern) };
    FAMILIES.iter().flat_map(|family| family.rules.iter().map(move |rule| known(family.kind, rule))).collect()
});
static PREFILTER: LazyLock<Prefilter> =
    LazyLock::new(|| Prefilter::new(&mut KNOWN.iter().map(|known| known.rule.anchors)));

/// One rule's wording in a message.
pub struct Match<'t> {
    pub kind: RootKind,
    pub range: Range<usize>,
    pub(super) rule: &'static Rule,
    pub(super) message: &'t str,
    pub(super) groups: Option<Found<'t>>,
}

impl Match<'_> {
    pub fn error(&self) -> Error {
        Error {
            kind: self.kind,
            summary: summary::fill(self),
            words: details::quoted(self).into(),
            is_vague: self.rule.rank == Rank::Hint
                || (self.kind == RootKind::MissingObject && self.rule.rank < Rank::Why)
                || (self.kind == RootKind::NodeService && self.rule.rank == Rank::What),
            object: sufferer::named_in(self.message, self.kind),
        }
    }

    pub fn words(&self) -> &str {
        text::after(self.message, self.range.start, self.range.len().min(WORDS_BYTES)).trim_ascii()
    }

    /// Whether it says no less than another that stands further out.
    pub fn is_as_telling_as(&self, other: &Self) -> bool {
        self.rule.rank >= other.rule.rank
    }

    /// Frames nest the other way round: the outermost is the thing to mend.
    fn weight(&self) -> (Rank, usize) {
        let depth = if self.rule.rank == Rank::Frame { usize::MAX - self.range.start } else { self.range.end };
        (self.rule.rank, depth)
    }
}

pub fn decisive(message: &str) -> Option<Match<'_>> {
    // A cluster that has mirrors is not meant to reach the source, whose error is printed last.
    let of_mirrors = text::position(message, "(Mirrors also failed: ")
        .and_then(|start| best_in(&message[..start + text::position(&message[start..], "]): ")?]));
    of_mirrors.or_else(|| best_in(message))
}

fn best_in(message: &str) -> Option<Match<'_>> {
    // The scheduler goes on to count, in the same words, why evicting other pods would not help.
    let bytes = &message.as_bytes()[..text::position(message, "preemption: 0/").unwrap_or(message.len())];
    let is_wrapped = memchr::memchr3(b'\n', b'\r', b'\t', bytes).is_some() || text::holds(message, "  ");
    let mut hits = PREFILTER.hits(bytes, 0..bytes.len(), if is_wrapped { bytes.len() } else { 0 }, Search::Sampled);
    let hits = std::iter::from_fn(|| hits.next_in(0..bytes.len())).take(MOST_HITS);
    let mut best: Option<(Match, usize)> = None;
    for hit in hits {
        let known = &KNOWN[hit.owner];
        if best.as_ref().is_some_and(|(best, _)| best.rule.rank > known.rule.rank) {
            continue;
        }
        let Some(found) = known.match_at(message, hit.start..hit.end) else { continue };
        // Of two rules that read the same words, the earlier in the table is the narrower.
        let order = |found: &Match, owner: usize| (found.weight(), Reverse(owner));
        if best.as_ref().is_none_or(|(best, owner)| order(&found, hit.owner) > order(best, *owner)) {
            best = Some((found, hit.owner));
        }
    }
    best.map(|(found, _)| found)
}

impl Known {
    fn match_at<'t>(&self, message: &'t str, anchor: Range<usize>) -> Option<Match<'t>> {
        let near = anchor.start.saturating_sub(REACH.0)..message.len().min(anchor.end + REACH.1);
        let groups = match self.rule.pattern {
            "" => None,
            _ => Some(self.pattern.find_over(message, near, &anchor)?),
        };
        let range = whole_words(message, groups.as_ref().map_or(anchor, Found::range));
        let found = Match { kind: self.kind, range, rule: self.rule, message, groups };
        (!innermost::is_aftermath(&found)).then_some(found)
    }
}

/// Anchors leave out a first letter whose case varies, and the endings of words.
fn whole_words(message: &str, range: Range<usize>) -> Range<usize> {
    const MOST: usize = 24;
    let bytes = message.as_bytes();
    let is_letter = |byte: &&u8| byte.is_ascii_alphabetic();
    let is_cut = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_alphabetic);
    let before = bytes[..range.start].iter().rev().take(MOST).take_while(is_letter).count();
    let after = bytes[range.end..].iter().take(MOST).take_while(is_letter).count();
    // The letter of an escape, as in `\nError`, is no part of the word.
    let escape = usize::from(before > 0 && bytes[..range.start - before].ends_with(b"\\"));
    let start = if is_cut(range.start) { range.start - before + escape } else { range.start };
    start..if is_cut(range.end.saturating_sub(1)) { range.end + after } else { range.end }
}
