//! Sentences that programs print, recognised in one place whatever carries them.

mod ci_operator;
mod images;
mod installer;
mod machine_config;
mod nodes;
mod operators;
mod release;
mod suites;
#[cfg(test)]
mod tests;
mod update_status;
mod upgrade_test;
mod version_operator;

use std::ops::Range;
use std::sync::LazyLock;

pub use operators::is_vague_timeout;

use super::page::{MessageContext, Page};
use super::pattern::{Found, Pattern};
use super::prefilter::{Prefilter, Search};
use super::text;
use crate::facts::{Condition, Fact, Origin, Statement};
use crate::time::Time;

/// How far before and after its anchor a match may reach. A search that fails reads all of that.
const REACH: (usize, usize) = (160, 400);
/// The same for a pattern with a list of operators or free text in it.
const LONG_REACH: (usize, usize) = (300, 900);

pub struct Message {
    /// Every match holds one of these. Each has at least eight bytes.
    anchors: &'static [&'static str],
    pattern: &'static str,
    fact: fn(&Found) -> Option<Fact>,
    /// A text that it must match, even when wrapped.
    #[cfg_attr(not(test), expect(dead_code, reason = "only tests read it"))]
    sample: &'static str,
}

pub(super) struct Known {
    message: &'static Message,
    pattern: Pattern,
    reach: (usize, usize),
}

pub(super) fn all() -> &'static [Known] {
    static ALL: LazyLock<Vec<Known>> = LazyLock::new(|| {
        let lists = [
            version_operator::MESSAGES,
            release::MESSAGES,
            update_status::MESSAGES,
            upgrade_test::MESSAGES,
            operators::MESSAGES,
            machine_config::MESSAGES,
            images::MESSAGES,
            nodes::MESSAGES,
            suites::MESSAGES,
            installer::MESSAGES,
            ci_operator::MESSAGES,
        ];
        lists.into_iter().flatten().map(Known::new).collect()
    });
    &ALL
}

impl Known {
    fn new(message: &'static Message) -> Self {
        let is_long = ["%l", ".*?", "[^"].iter().any(|part| text::holds(message.pattern, part));
        let (before, after) = if is_long { LONG_REACH } else { REACH };
        let ends_at_anchor = message.pattern.trim_end_matches(')').ends_with(&message.anchors.join("|"));
        Self {
            message,
            pattern: Pattern::new(message.pattern),
            reach: (before, if ends_at_anchor { 0 } else { after }),
        }
    }

    pub fn anchors(&self) -> &'static [&'static str] {
        self.message.anchors
    }

    /// Reads it in text that no carrier has claimed.
    pub fn read_bare(&self, page: &mut Page, anchor: &Range<usize>, matched_until: &mut u64) {
        let Some(fresh_bytes) = page.offset_of(anchor.start).checked_sub(*matched_until) else { return };
        let before = fresh_bytes.min(self.reach.0 as u64) as usize;
        let Some(found) = page.find(&self.pattern, anchor, before, self.reach.1) else { return };
        *matched_until = page.offset_of(found.end());
        if let Some(fact) = (self.message.fact)(&found) {
            let mut cite = page.cite(quoted_range(page.text, found.range()));
            cite.offset = page.offset_of(found.start());
            page.state_at(fact, page.time_before(found.start()), cite);
        }
    }
}

/// The match with the rest of its record: from its line's time or start, where near, to the next time or line end.
fn quoted_range(text: &str, found: Range<usize>) -> Range<usize> {
    const LEAD_BYTES: usize = 160;
    /// More than this before the time is prose, and no prefix of the line.
    const PREFIX_BYTES: usize = 16;
    const TAIL_BYTES: usize = 260;
    let line_start = text::line_start(text, found.start, LEAD_BYTES + 1);
    let is_near = found.start - line_start < LEAD_BYTES - 4;
    let start = match text::times(&text[line_start..found.start]).next_back() {
        Some((_, time)) if time.start > PREFIX_BYTES || !is_near => line_start + time.start,
        _ if is_near => line_start,
        _ => found.start,
    };
    let tail = &text[found.end..text::line_end(text, found.end, TAIL_BYTES)];
    let next_record = text::times(tail).find(|(time, _)| !time.has_year).map(|(_, range)| range.start);
    let whole_words = || if tail.len() + 4 > TAIL_BYTES { tail.rfind(' ').unwrap_or(0) } else { tail.len() };
    // In a collapsed bug report, prose goes on after a closing quote or a link.
    let prose = ["”", " https://prow."].iter().filter_map(|mark| tail.find(mark)).min();
    start..found.end + next_record.into_iter().chain(prose).min().unwrap_or_else(whole_words)
}

/// What the text of one message says.
pub(super) fn statements(message: &str, context: &MessageContext) -> Vec<Statement> {
    let statement = |(fact, range): (Fact, Range<usize>)| {
        let first_words = text::after(message, range.start, range.len().min(24));
        let cite = context.cite.focused_on(first_words.split(['"', '\n']).next().unwrap_or_default());
        Statement { speaker: context.speaker.clone(), ..Statement::new(fact, context.time, cite, context.origin) }
    };
    facts_in(message).into_iter().map(statement).collect()
}

/// What a condition's message says.
pub fn of_condition(condition: &Condition, time: Option<Time>, origin: Origin) -> Vec<Statement> {
    let (speaker, cite) = (Some(condition.subject.clone()), condition.cite.clone());
    statements(condition.message.as_deref().unwrap_or_default(), &MessageContext { speaker, time, cite, origin })
}

pub(super) fn facts_in(text: &str) -> Vec<(Fact, Range<usize>)> {
    const MOST_HITS: usize = 200;
    static PREFILTER: LazyLock<Prefilter> = LazyLock::new(|| Prefilter::new(&mut all().iter().map(Known::anchors)));
    let mut hits = PREFILTER.hits(text.as_bytes(), 0..text.len(), text.len(), Search::Sampled);
    let mut matched_until = vec![0; all().len()];
    let mut facts = Vec::new();
    for hit in std::iter::from_fn(|| hits.next_in(0..text.len())).take(MOST_HITS) {
        let (known, until) = (&all()[hit.owner], &mut matched_until[hit.owner]);
        let range = hit.start.saturating_sub(known.reach.0).max(*until)..text.len().min(hit.end + known.reach.1);
        if let Some(found) = known.pattern.find_over(text, range, &(hit.start..hit.end)) {
            *until = found.end();
            facts.extend((known.message.fact)(&found).map(|fact| (fact, found.range())));
        }
    }
    facts
}

fn fact(fact: impl Into<Fact>) -> Option<Fact> {
    Some(fact.into())
}
