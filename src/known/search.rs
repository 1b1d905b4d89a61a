//! Looks for what the rules want in each line of a file, as it is read.
//!
//! One pass of the parsers' prefilter serves every rule that holds eight fixed bytes. The others are tried on each line.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

use memchr::{memchr, memchr_iter, memrchr};
use regex::bytes::{RegexSet, RegexSetBuilder};
use regex_syntax::ParserBuilder;
use regex_syntax::hir::{Hir, HirKind};

use super::rule::{Rule, Wanted};
use super::{Rules, sippy};
use crate::facts::Cite;
use crate::parse::prefilter::{Prefilter, STRETCH_BYTES, Search};
use crate::report::{Evidence, KnownIssue};
use crate::{layout, limits};

/// Text is searched in blocks of whole lines. A longer line is cut, into blocks that overlap.
const BLOCK_BYTES: usize = 256 << 10;
const OVERLAP_BYTES: usize = 4 << 10;
/// How much of a line on each side of a match a quote is made from.
const CONTEXT_BYTES: usize = 2 << 10;

#[derive(Default)]
pub struct Searcher {
    /// Its owners are the rules.
    prefilter: Option<Prefilter>,
    /// The rules that it cannot serve, and their patterns.
    unsifted: Vec<usize>,
    patterns: Option<RegexSet>,
}

impl Searcher {
    pub fn new(rules: &[Rule]) -> Self {
        let phrases: Vec<_> = rules.iter().map(|rule| rule.wanted.as_ref().and_then(phrases_of)).collect();
        let is_unsifted = |index: &usize| rules[*index].wanted.is_some() && phrases[*index].is_none();
        let unsifted: Vec<_> = (0..rules.len()).filter(is_unsifted).collect();
        let patterns = unsifted.iter().filter_map(|&index| rules[index].wanted.as_ref().map(Wanted::pattern));
        // Each has compiled within the limit by itself.
        let patterns = RegexSetBuilder::new(patterns).unicode(false).size_limit(usize::MAX).build().ok();
        let owned =
            phrases.iter().enumerate().flat_map(|(index, own)| own.iter().flatten().map(move |one| (index, &**one)));
        let prefilter = phrases.iter().any(Option::is_some).then(|| Prefilter::of_phrases(owned.collect()));
        Self { prefilter, unsifted, patterns }
    }
}

/// Phrases of which each match holds one, if the prefilter can take them.
fn phrases_of(wanted: &Wanted) -> Option<Vec<Box<[u8]>>> {
    let hir = match wanted {
        Wanted::Text(text) => Hir::literal(text.as_bytes()),
        Wanted::Regex(regex) => ParserBuilder::new().unicode(false).utf8(false).build().parse(regex.as_str()).ok()?,
    };
    required(&hir)
}

fn required(hir: &Hir) -> Option<Vec<Box<[u8]>>> {
    match hir.kind() {
        HirKind::Literal(literal) if literal.0.len() >= STRETCH_BYTES => Some(vec![literal.0.clone()]),
        HirKind::Capture(capture) => required(&capture.sub),
        HirKind::Repetition(repetition) if repetition.min > 0 => required(&repetition.sub),
        HirKind::Concat(parts) => {
            parts.iter().filter_map(required).max_by_key(|phrases| phrases.iter().map(|phrase| phrase.len()).min())
        }
        HirKind::Alternation(parts) => Some(parts.iter().map(required).collect::<Option<Vec<_>>>()?.concat()),
        _ => None,
    }
}

/// What the searches of some files found.
#[derive(Clone, Default)]
pub struct Sightings {
    /// By rule, the first match in each of the files that come first by name.
    lines: BTreeMap<usize, Vec<Evidence>>,
    pub(super) labels: Vec<KnownIssue>,
}

impl Sightings {
    pub fn add_all(&mut self, other: &Self) {
        for (rule, lines) in &other.lines {
            lines.iter().for_each(|line| self.add(*rule, line.clone()));
        }
        self.labels.extend_from_slice(&other.labels);
    }

    fn add(&mut self, rule: usize, line: Evidence) {
        let lines = self.lines.entry(rule).or_default();
        if let Err(place) = lines.binary_search_by(|other| other.source.cmp(&line.source)) {
            lines.insert(place, line);
            lines.truncate(limits::FILES_OF_A_RULE);
        }
    }

    pub(super) fn of(&self, rule: usize) -> &[Evidence] {
        self.lines.get(&rule).map_or(&[], |lines| lines)
    }
}

pub struct FileSearch {
    rules: Rules,
    source: Arc<str>,
    /// What has not been searched yet, and its first line.
    text: String,
    line: u32,
    /// The rules that have matched, or that name other files.
    settled: BTreeSet<usize>,
    unsifted_left: usize,
    found: Sightings,
}

impl FileSearch {
    /// None if there is nothing to look for in this file, or nothing in it may be quoted.
    pub fn new(rules: &Rules, source: &str) -> Option<Self> {
        let Searcher { prefilter, unsifted, .. } = &rules.0.searcher;
        let settled: BTreeSet<_> =
            unsifted.iter().copied().filter(|&index| !rules.0.rules[index].fits(source)).collect();
        let unsifted_left = unsifted.len() - settled.len();
        let is_wanted = prefilter.is_some() || unsifted_left > 0 || sippy::is_label_file(source);
        (is_wanted && !layout::is_private(source)).then(|| Self {
            rules: rules.clone(),
            source: source.into(),
            text: String::new(),
            line: 1,
            settled,
            unsifted_left,
            found: Sightings::default(),
        })
    }

    pub fn push(&mut self, mut text: &str) {
        while self.text.len() + text.len() > BLOCK_BYTES {
            let (taken, rest) = text.split_at(text.ceil_char_boundary(BLOCK_BYTES.saturating_sub(self.text.len())));
            self.text += taken;
            text = rest;
            match memrchr(b'\n', self.text.as_bytes()) {
                Some(last) => self.search(last + 1, last + 1),
                None => self.search(self.text.len(), self.text.floor_char_boundary(BLOCK_BYTES - OVERLAP_BYTES)),
            }
        }
        self.text += text;
    }

    pub fn finish(mut self) -> Sightings {
        if sippy::is_label_file(&self.source) {
            self.found.labels.extend(sippy::label(&self.source, &self.text));
        }
        self.search(self.text.len(), 0);
        self.found
    }

    /// Searches the text up to `end`, and then drops what is before `kept`.
    fn search(&mut self, end: usize, kept: usize) {
        let (mut text, rules) = (std::mem::take(&mut self.text), self.rules.clone());
        let (block, searcher) = (&text[..end], &rules.0.searcher);
        if let Some(prefilter) = &searcher.prefilter {
            self.search_sifted(prefilter, block);
        }
        let mut start = 0;
        while let Some(patterns) = searcher.patterns.as_ref().filter(|_| self.unsifted_left > 0 && start < end) {
            let line = start..line_end(block, start);
            start = line.end + 1;
            let bytes = block[line.clone()].trim_end_matches('\r').as_bytes();
            for index in patterns.is_match(bytes).then(|| patterns.matches(bytes)).into_iter().flatten() {
                self.unsifted_left -= usize::from(self.try_rule(searcher.unsifted[index], block, line.clone()));
            }
        }
        self.line = self.line.saturating_add(memchr_iter(b'\n', &text.as_bytes()[..kept]).count() as u32);
        text.drain(..kept);
        self.text = text;
    }

    fn search_sifted(&mut self, prefilter: &Prefilter, block: &str) {
        let bytes = block.as_bytes();
        let mut hits = prefilter.hits(bytes, 0..bytes.len(), 0, Search::Sampled);
        // A rule is tried on a line once, however often its phrase stands there.
        let (mut line, mut tried) = (0..0, BTreeSet::new());
        while let Some(hit) = hits.next_in(0..bytes.len()) {
            if self.settled.contains(&hit.owner) {
                continue;
            } else if !self.rules.0.rules[hit.owner].fits(&self.source) {
                self.settled.insert(hit.owner);
                continue;
            } else if hit.start >= line.end {
                line = memrchr(b'\n', &bytes[..hit.start]).map_or(0, |at| at + 1)..line_end(block, hit.start);
                tried.clear();
            }
            if tried.insert(hit.owner) {
                self.try_rule(hit.owner, block, line.clone());
            }
        }
    }

    /// Tells whether this line settles it.
    fn try_rule(&mut self, index: usize, block: &str, line: Range<usize>) -> bool {
        let wanted = self.rules.0.rules[index].wanted.as_ref().filter(|_| !self.settled.contains(&index));
        let text = block[line.clone()].trim_end_matches('\r');
        let Some(found) = wanted.and_then(|wanted| wanted.find(text)) else { return false };
        let number = self.line.saturating_add(memchr_iter(b'\n', &block.as_bytes()[..line.start]).count() as u32);
        self.found.add(index, quote(&self.source, number, text, found));
        self.settled.insert(index)
    }
}

fn line_end(block: &str, from: usize) -> usize {
    memchr(b'\n', &block.as_bytes()[from..]).map_or(block.len(), |length| from + length)
}

/// Of a line, keeping the words that were found in it.
pub fn quote(source: &str, number: u32, line: &str, found: Range<usize>) -> Evidence {
    let start = line.floor_char_boundary(found.start.saturating_sub(CONTEXT_BYTES));
    let end = line.floor_char_boundary(found.end.min(found.start + CONTEXT_BYTES));
    let part = start..line.floor_char_boundary(end + CONTEXT_BYTES);
    Cite::of_line(source.into(), number, "").part_of(line, part).holding(&line[found.start..end]).evidence()
}
