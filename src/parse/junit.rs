//! JUnit, wherever a `<testcase>` stands. The text of each case goes on to the scanner like any other log.
//!
//! Tags are cut out here, because one text can be a log of many megabytes and a pull parser would hold it whole.

use std::borrow::Cow;
use std::sync::Arc;

use memchr::{memchr, memchr_iter};
use quick_xml::events::attributes::Attributes;
use rustc_hash::FxHashSet;

use super::blocks::Blocks;
use super::objects::damage;
use super::output::ends;
use super::passage::Scanned;
use super::scanner::Scanner;
use super::test_names::NameSet;
use super::{Search, test_names, text};
use crate::facts::{BoundedList, CaseResult, Cite, Fact, Origin, Ruling, Statement, Weighted, shortened, weight_of};

pub const OPENING: &str = "<testcase";
/// A `message` attribute can hold a whole log too. A longer tag is read as text.
const TAG_BYTES: usize = 8 << 20;
const ENTITY_BYTES: usize = 10;
const FAILURE_BYTES: usize = 600;

struct Case {
    number: u32,
    name: Arc<str>,
    cite: Cite,
    informing: bool,
    skipped: bool,
    /// The start of its failure's text.
    failure: Option<String>,
    in_failure: bool,
}

impl Weighted for Case {
    fn weight(&self) -> usize {
        weight_of(&(&self.name, &self.cite.text, &self.failure))
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Outside,
    Text,
    /// With the quote that it is within, if any.
    Tag(Option<u8>),
    /// In a CDATA section or a comment, which this ends.
    Verbatim(&'static str),
}

pub struct JunitSplitter {
    source: Arc<str>,
    blocks: Blocks,
    mode: Mode,
    /// Text that cannot be told apart until more comes.
    held: String,
    tag: String,
    case: Option<Case>,
    cases_seen: u32,
    /// The case that the text ended in, with no result.
    unjudged: Option<u32>,
    failed: BoundedList<Case>,
    passed: NameSet,
}

impl JunitSplitter {
    pub fn new(source: Arc<str>, search: Search) -> Self {
        let blocks = Blocks::new(Scanner::new(source.clone()), search);
        let (held, tag, failed, passed) = Default::default();
        Self {
            source,
            blocks,
            mode: Mode::Outside,
            held,
            tag,
            case: None,
            cases_seen: 0,
            unjudged: None,
            failed,
            passed,
        }
    }

    pub fn blocks(&mut self) -> &mut Blocks {
        &mut self.blocks
    }

    pub fn has_met_case(&self) -> bool {
        self.cases_seen > 0 || self.mode != Mode::Outside
    }

    pub fn push(&mut self, text: &str) {
        let joined =
            if self.held.is_empty() { Cow::Borrowed(text) } else { Cow::Owned(std::mem::take(&mut self.held) + text) };
        let mut rest = &*joined;
        while let Some(taken) = self.step(rest) {
            rest = &rest[taken..];
        }
        self.held.push_str(rest);
    }

    pub fn finish(mut self) -> Scanned {
        let rest = std::mem::take(&mut self.tag) + &self.held;
        self.blocks.push(&rest);
        self.blocks.flush(|page| {
            damage::end_list(page);
            ends::read_end_of_source(page);
        });
        if self.mode != Mode::Outside {
            self.blocks.scanner().facts.add_problem("Its JUnit ends within a test case, so later results are missing.");
            // Whatever follows a tag that is never closed may be no part of that case.
            self.unjudged = self.case.take_if(|case| case.failure.is_none()).map(|case| case.number);
            self.end_case();
        }
        self.judge_failures();
        self.blocks.scanner().take_found()
    }

    /// Reads the start of the text and says how much it took, or nothing if it needs more.
    fn step(&mut self, text: &str) -> Option<usize> {
        let bytes = text.as_bytes();
        bytes.first()?;
        match self.mode {
            Mode::Outside => match text::position(text, OPENING) {
                Some(0) if bytes.get(OPENING.len())?.is_ascii_whitespace() => self.open_tag(),
                Some(at) => self.pass_on(&text[..at.max(1)]),
                None => self.pass_on(&text[..text.len() - partial_end(text, OPENING)]),
            },
            Mode::Text if bytes[0] == b'<' => {
                let sections = [("<![CDATA[", "]]>"), ("<!--", "-->")];
                if let Some((open, close)) = sections.into_iter().find(|(open, _)| text.starts_with(open)) {
                    self.mode = Mode::Verbatim(close);
                    return Some(open.len());
                }
                sections.iter().all(|(open, _)| !open.starts_with(text)).then(|| self.open_tag())?
            }
            Mode::Text => {
                let end = memchr(b'<', bytes).unwrap_or_else(|| text.len() - partial_entity(bytes));
                self.pass_on(&decoded(&text[..end])).map(|_| end)
            }
            Mode::Verbatim(close) if text.starts_with(close) => {
                self.mode = Mode::Text;
                Some(close.len())
            }
            Mode::Verbatim(close) => {
                self.pass_on(&text[..text.find(close).unwrap_or(text.len() - partial_end(text, close))])
            }
            Mode::Tag(quote) => Some(self.continue_tag(text, quote)),
        }
    }

    fn open_tag(&mut self) -> Option<usize> {
        self.mode = Mode::Tag(None);
        Some(0)
    }

    fn pass_on(&mut self, text: &str) -> Option<usize> {
        if let Some(Case { failure: Some(failure), in_failure: true, .. }) = &mut self.case {
            failure.extend(text.chars().take(FAILURE_BYTES).scan(failure.len(), |length, c| {
                let fits = *length < FAILURE_BYTES;
                *length += c.len_utf8();
                fits.then_some(c)
            }));
        }
        self.blocks.push(text);
        Some(text.len()).filter(|&length| length > 0)
    }

    fn continue_tag(&mut self, text: &str, quote: Option<u8>) -> usize {
        let text = &text[..text.ceil_char_boundary(TAG_BYTES - self.tag.len())];
        let bytes = text.as_bytes();
        let stop = quote.map_or_else(|| memchr::memchr3(b'>', b'"', b'\'', bytes), |quote| memchr(quote, bytes));
        let taken = stop.map_or(text.len(), |at| at + 1);
        self.tag.push_str(&text[..taken]);
        let stopped_at = stop.map(|at| bytes[at]);
        if stopped_at == Some(b'>') || self.tag.len() >= TAG_BYTES {
            let tag = std::mem::take(&mut self.tag);
            self.read_tag(&tag);
            self.mode = if self.case.is_some() { Mode::Text } else { Mode::Outside };
        } else if stopped_at.is_some() {
            self.mode = Mode::Tag(quote.xor(stopped_at));
        }
        taken
    }

    fn read_tag(&mut self, tag: &str) {
        let name_end = tag
            .bytes()
            .skip(2)
            .position(|byte| !byte.is_ascii_alphabetic() && byte != b'-')
            .map_or(tag.len(), |at| at + 2);
        let name = tag.get(1..name_end).unwrap_or_default();
        let is_known = ["testcase", "failure", "error", "skipped", "system-out", "system-err"]
            .contains(&name.trim_start_matches('/'));
        if !is_known {
            return self.blocks.push(tag);
        }
        let attribute = |wanted: &str| {
            let mut attributes = Attributes::html(tag.trim_end_matches(['>', '/']), name_end);
            let found = attributes.with_checks(false).map_while(Result::ok).find(|pair| pair.key.as_ref() == wanted)?;
            Some(decoded(&found.value).into_owned())
        };
        self.end_text(name == "/system-out");
        let mut unread = decoded(tag);
        match (name, &mut self.case) {
            ("testcase", _) => self.begin_case(tag, attribute("name").unwrap_or_default(), attribute("lifecycle")),
            ("skipped", Some(case)) => case.skipped = true,
            ("/failure" | "/error", Some(case)) => case.in_failure = false,
            ("failure" | "error", Some(case)) => {
                (case.failure, case.in_failure) = (Some(String::new()), true);
                if let Some(message) = attribute("message").filter(|message| !message.is_empty()) {
                    let (before, after) = unread.split_once(&message).unwrap_or_default();
                    self.blocks.pass_over(before);
                    // The return takes the place of the closing quote.
                    unread = after.get(1..).unwrap_or_default().to_owned().into();
                    self.pass_on(&(message + "\r"));
                }
                self.end_text(false);
                self.case.iter_mut().for_each(|case| case.in_failure = !tag.ends_with("/>"));
            }
            _ => {}
        }
        self.blocks.pass_over(&unread);
        if name == "/testcase" || (name == "testcase" && tag.ends_with("/>")) {
            self.end_case();
        }
    }

    /// Scans the text before a tag, and finds the error in it if it is a failed case's.
    fn end_text(&mut self, is_output: bool) {
        let failed = self.case.as_ref().filter(|case| case.failure.is_some());
        self.blocks.flush(|page| {
            let whole = 0..page.text.len();
            match failed {
                Some(case) if test_names::is_of_ci(&case.name) && case.in_failure => ends::read_own_work(page, whole),
                Some(case) if case.in_failure => ends::read_failure(page, &case.name, whole),
                Some(case) if is_output => ends::read_test_output(page, &case.name, whole),
                _ => {}
            }
        });
    }

    fn begin_case(&mut self, tag: &str, name: String, lifecycle: Option<String>) {
        self.end_case();
        self.cases_seen += 1;
        let (number, name): (_, Arc<str>) = (self.cases_seen, text::after(name.trim(), 0, 2000).into());
        let (line, column, offset) = (self.blocks.scanner().line, self.blocks.column(), self.blocks.offset());
        let cite = Cite {
            source: self.source.clone(),
            line,
            column,
            offset,
            text: text::after(tag, 0, 500).into(),
            kept: None,
        };
        let informing = lifecycle.as_deref() == Some("informing");
        self.blocks.scanner().context.case = Some((number, name.clone()));
        self.case = Some(Case { number, name, cite, informing, skipped: false, failure: None, in_failure: false });
    }

    fn end_case(&mut self) {
        self.blocks.scanner().context.case = None;
        let Some(case) = self.case.take() else { return };
        if case.failure.is_some() {
            if self.failed.push(case) {
                self.blocks.scanner().facts.add_problem_of_middle("failed test cases");
            }
        } else if !case.skipped {
            test_names::passed(&case.name).into_iter().for_each(|fact| self.state(fact, &case));
            self.passed.insert(&case.name, &mut self.blocks.scanner().facts);
        }
    }

    /// Only the whole file tells a flake from a failure. What a case that did not fail printed is no evidence of one.
    fn judge_failures(&mut self) {
        let mut blocking: FxHashSet<_> = self.unjudged.into_iter().collect();
        for case in std::mem::take(&mut self.failed).iter() {
            let message = case.failure.as_deref().map(|text| shortened(text, FAILURE_BYTES));
            let result =
                if self.passed.contains(&case.name) || message.as_deref().is_some_and(test_names::tells_of_flake) {
                    CaseResult::Flaked
                } else if case.informing || message.as_deref().is_some_and(test_names::tells_of_informing) {
                    CaseResult::Informing
                } else {
                    blocking.insert(case.number);
                    CaseResult::Failed
                };
            test_names::failed(&case.name, result, message.as_deref())
                .into_iter()
                .for_each(|fact| self.state(fact, case));
        }
        let facts = &mut self.blocks.scanner().facts;
        facts.statements.retain(|statement| match statement.origin {
            Origin::TestOutput(number) => blocking.contains(&number) || statement.fact.is_only_progress(),
            _ => true,
        });
        for condition in &mut facts.conditions {
            if matches!(condition.ruling, Some(Ruling::Violation { case: Some(number) }) if !blocking.contains(&number))
            {
                condition.ruling = Some(Ruling::Excepted("its test only flaked".into()));
            }
        }
    }

    fn state(&mut self, fact: Fact, case: &Case) {
        let statement = Statement::new(fact, None, case.cite.clone(), Origin::Logged);
        self.blocks.scanner().facts.add_statement(statement);
    }
}

/// How many bytes at the end of the text could be the start of `token`.
fn partial_end(text: &str, token: &str) -> usize {
    (1..token.len()).rev().find(|&length| text.ends_with(&token[..length])).unwrap_or(0)
}

fn partial_entity(text: &[u8]) -> usize {
    let tail = text.iter().rev().take(ENTITY_BYTES).take_while(|&&byte| byte != b';');
    tail.into_iter().position(|&byte| byte == b'&').map_or(0, |at| at + 1)
}

/// With its entities resolved. A line feed that was an entity is no line of the source, so it becomes a return.
fn decoded(text: &str) -> Cow<'_, str> {
    let mut plain = String::new();
    let mut copied = 0;
    for start in memchr_iter(b'&', text.as_bytes()) {
        let candidate = text::after(text, start, ENTITY_BYTES);
        let Some(entity) = memchr(b';', candidate.as_bytes()).map(|end| &candidate[..=end]) else { continue };
        let meant = match entity {
            "&#xA;" => Cow::Borrowed("\n"),
            "&#34;" => Cow::Borrowed("\""),
            _ if entity[1..].contains('&') => continue,
            _ => quick_xml::escape::unescape(entity).unwrap_or(Cow::Borrowed(entity)),
        };
        plain.push_str(&text[copied..start]);
        plain.push_str(if meant == "\n" { "\r" } else { &meant });
        copied = start + entity.len();
    }
    if copied == 0 { Cow::Borrowed(text) } else { Cow::Owned(plain + &text[copied..]) }
}
