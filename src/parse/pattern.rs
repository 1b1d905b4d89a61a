//! Regular expressions that survive what pasting does to text.
//!
//! Outside a character class, a space matches any white space, and a quote matches a curly or escaped one too. These
//! stand for the parts of a message: `%v` a version or pull spec, `%n` an object's name, `%o` an operator's name,
//! `%l` a list of operators, `%d` a duration, `%s` a status, `%t` an RFC 3339 time, `%g` the gap between two cells.

use std::ops::Range;
use std::sync::OnceLock;

use regex::bytes::{Captures, Match, Regex, RegexBuilder};

use crate::report::Status;
use crate::time::{Time, parse_duration};

pub struct Pattern {
    source: &'static str,
    /// Compiled on first use, so that a paste pays only for the formats it holds.
    regex: OnceLock<Regex>,
}

impl Pattern {
    pub const fn new(source: &'static str) -> Self {
        Self { source, regex: OnceLock::new() }
    }

    /// The first match that lies within `range`.
    pub fn find_in<'t>(&self, text: &'t str, range: Range<usize>) -> Option<Found<'t>> {
        let searched = &text.as_bytes()[..range.end];
        Some(Found { text, groups: self.regex().captures_at(searched, range.start.min(range.end))? })
    }

    pub fn find<'t>(&self, text: &'t str) -> Option<Found<'t>> {
        self.find_in(text, 0..text.len())
    }

    pub fn all<'t>(&self, text: &'t str) -> impl Iterator<Item = Found<'t>> {
        self.regex().captures_iter(text.as_bytes()).map(move |groups| Found { text, groups })
    }

    /// Where each match is, which is quicker to find than its groups.
    pub fn ranges(&self, text: &str) -> impl Iterator<Item = Range<usize>> {
        let whole = |found: Match| text.floor_char_boundary(found.start())..text.ceil_char_boundary(found.end());
        self.regex().find_iter(text.as_bytes()).map(whole)
    }

    pub fn is_in(&self, text: &str) -> bool {
        self.regex().is_match(text.as_bytes())
    }

    /// The match within `range` that overlaps `anchor`.
    pub fn find_over<'t>(&self, text: &'t str, mut range: Range<usize>, anchor: &Range<usize>) -> Option<Found<'t>> {
        loop {
            let found = self.find_in(text, range.clone()).filter(|found| found.start() < anchor.end)?;
            if found.end() > anchor.start {
                return Some(found);
            }
            range.start = found.end().max(range.start + 1);
        }
    }

    fn regex(&self) -> &Regex {
        self.regex.get_or_init(|| {
            let built = RegexBuilder::new(&expand(self.source)).unicode(false).multi_line(true).crlf(true).build();
            built.expect("every pattern is compiled by a test")
        })
    }
}

/// What is wrong with a pattern that a user wrote. The lines before the last only draw it with a caret under it.
pub fn fault_of(error: &regex::Error) -> String {
    error.to_string().lines().last().unwrap_or_default().trim_start_matches("error: ").into()
}

fn expand(source: &str) -> String {
    let mut regex = String::new();
    let mut chars = source.chars();
    let mut in_class = false;
    while let Some(c) = chars.next() {
        match c {
            '\\' => regex.extend([c].into_iter().chain(chars.next())),
            '[' | ']' => {
                in_class = c == '[';
                regex.push(c);
            }
            _ if in_class => regex.push(c),
            ' ' => regex.push_str(r"(?:\s+)"),
            '"' => regex.push_str(r#"(?:\\*"|\xE2\x80[\x9C\x9D])"#),
            '\'' => regex.push_str(r"(?:'{1,2}|\xE2\x80[\x98\x99])"),
            '%' => match chars.clone().next().and_then(placeholder) {
                Some(part) => {
                    regex.push_str(part);
                    chars.next();
                }
                None => regex.push(c),
            },
            _ => regex.push(c),
        }
    }
    regex
}

fn placeholder(letter: char) -> Option<&'static str> {
    Some(match letter {
        'v' => r"(?:\d+\.\d+(?:[\w.+-]*[0-9A-Za-z])?|[\w.:-]+/[\w./@:-]*\w)",
        'n' => r"(?:[\w*](?:[\w.*-]*[\w*])?)",
        'o' => r"(?:[a-z][a-z0-9-]*[a-z0-9])",
        'l' => r"(?:[a-z][a-z0-9-]*[a-z0-9](?:,\s+[a-z][a-z0-9-]*[a-z0-9])*)",
        'd' => r"(?:(?:\d[\d.]*(?:ms|[smhdy]))+)",
        's' => r"(?:True|False|Unknown)",
        't' => r"(?:\d{4}-\d\d-\d\d[T ][\d:.]+(?:Z|[+-]\d\d:\d\d)?)",
        'g' => r"(?:[ \t|]+)",
        _ => return None,
    })
}

/// A match, and the text around it.
pub struct Found<'t> {
    text: &'t str,
    groups: Captures<'t>,
}

impl<'t> Found<'t> {
    pub fn start(&self) -> usize {
        self.text.floor_char_boundary(self.groups.get_match().start())
    }

    pub fn end(&self) -> usize {
        self.text.ceil_char_boundary(self.groups.get_match().end())
    }

    pub fn range(&self) -> Range<usize> {
        self.start()..self.end()
    }

    pub fn range_of(&self, group: usize) -> Option<Range<usize>> {
        let found = self.groups.get(group)?;
        Some(self.text.floor_char_boundary(found.start())..self.text.ceil_char_boundary(found.end()))
    }

    pub fn get(&self, group: usize) -> Option<&'t str> {
        self.range_of(group).map(|range| &self.text[range])
    }

    /// Whichever group took part, for a pattern with one in each alternative.
    pub fn any(&self) -> Option<&'t str> {
        (1..self.groups.len()).find_map(|group| self.get(group))
    }

    pub fn has(&self, group: usize) -> bool {
        self.groups.get(group).is_some()
    }

    pub fn owned(&self, group: usize) -> Option<String> {
        self.get(group).map(str::to_owned)
    }

    /// With each run of white space as one space.
    pub fn words(&self, group: usize) -> Option<String> {
        self.get(group).map(super::text::single_spaced)
    }

    pub fn number<T: std::str::FromStr>(&self, group: usize) -> Option<T> {
        self.get(group)?.parse().ok()
    }

    pub fn duration(&self, group: usize) -> Option<u64> {
        parse_duration(self.get(group)?)
    }

    pub fn time(&self, group: usize) -> Option<Time> {
        Time::parse(self.get(group)?)
    }

    pub fn status(&self, group: usize) -> Option<Status> {
        Status::parse(self.get(group)?)
    }

    pub fn before(&self, bytes: usize) -> &'t str {
        super::text::before(self.text, self.start(), bytes)
    }

    pub fn after(&self, bytes: usize) -> &'t str {
        super::text::after(self.text, self.end(), bytes)
    }

    /// The line that it starts on, so far as that lies within a few hundred bytes.
    pub fn line(&self) -> &'t str {
        &self.text[super::text::line_around(self.text, self.start(), 600)]
    }
}
