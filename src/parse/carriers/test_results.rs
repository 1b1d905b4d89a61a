//! Results of tests in a log, on Prow's page, and in an aggregated job's summary.

use std::borrow::Cow;
use std::ops::Range;

use super::Carrier;
use crate::facts::{CaseResult, TestFact};
use crate::limits::Cap;
use crate::parse::output::ends;
use crate::parse::page::Page;
use crate::parse::pattern::Pattern;
use crate::parse::{test_names, text};

pub const RESULT_LINE: Carrier = Carrier { anchors: &["failed: (", "passed: (", "flaked: ("], read: result_line };
pub const MONITORED: Carrier =
    Carrier { anchors: &["finishedStatus/", "E2ETestFinished status/", "test finished As"], read: monitored };
pub const MONITORED_IN_2019: Carrier = Carrier { anchors: &[" I test=\""], read: monitored_in_2019 };
pub const LIST: Carrier = Carrier {
    anchors: &[
        "Failing tests:",
        "Flaky tests:",
        "Failing invariants:",
        "Flaky invariants:",
        "Blocking test failures:",
        "Informing test failures",
    ],
    read: list,
};
pub const GINKGO_SUMMARY: Carrier = Carrier { anchors: &["Summarizing ", "--- FAIL: "], read: ginkgo_summary };
pub const PROW_PAGE: Carrier = Carrier { anchors: &["expand_less", "expand_more"], read: prow_page };
pub const AGGREGATED: Carrier = Carrier { anchors: &["testsuitename:"], read: aggregated };

const NAME_BYTES: usize = 1200;
const FAILURE_BYTES: usize = 8000;

fn fail(page: &mut Page, name: &str, result: CaseResult, message: Option<&str>, quoted: Range<usize>) {
    for fact in test_names::failed(&text::single_spaced(name), result, message) {
        page.state_at(fact, None, page.cite(quoted.clone()));
    }
}

/// `failed: (3m2s) 2024-01-02T03:04:05 "<name>"`. There are thousands, so it is parsed by hand.
fn result_line(page: &mut Page, anchor: &Range<usize>) -> Option<usize> {
    let line_end = text::line_end(page.text, anchor.end, NAME_BYTES);
    let rest = &page.text[anchor.end..line_end];
    page.spend(rest.len());
    let quote = memchr::memchr(b'"', rest.as_bytes())
        .filter(|&at| at < 60 && rest.starts_with(|c: char| c.is_ascii_digit()))?;
    let length = text::closing_quote(&rest[quote + 1..])?;
    let (name, end) = (text::unescape(&rest[quote + 1..][..length]), anchor.end + quote + length + 2);
    let result = &page.text[anchor.start..][.."failed".len()];
    attempt(page, &name, result, anchor.start..end);
    if result == "failed" {
        ends::read_above_result(page, &name, anchor.start);
    }
    Some(end)
}

static TEST_END: Pattern = Pattern::new(
    r#"e2e-test/"(.*?)" (?:\S+ )??(?:\w+/\S+ )*?(?:finishedStatus/|reason/E2ETestFinished status/|e2e test finished As ")(\w+)"#,
);

/// The monitor's line for the end of a test.
fn monitored(page: &mut Page, anchor: &Range<usize>) -> Option<usize> {
    // Where lines were collapsed, earlier records stand on this one too.
    let lead = text::before(page.text, anchor.start, NAME_BYTES);
    let found = page.find(&TEST_END, anchor, lead.len() - lead.rfind("e2e-test/")?, 40)?;
    attempt(page, &text::unescape(found.get(1)?), found.get(2)?, found.range());
    Some(found.end())
}

/// Only failed tests had lines then: a span that says `running`, and this.
fn monitored_in_2019(page: &mut Page, anchor: &Range<usize>) -> Option<usize> {
    static FAILED: Pattern = Pattern::new(r#"\d\.\d{3} I test="((?:[^\x22\\\n]|\\.)*)" failed"#);
    let found = page.find(&FAILED, anchor, 8, NAME_BYTES)?;
    attempt(page, &text::unescape(found.get(1)?), "failed", anchor.start..found.end());
    Some(found.end())
}

/// Name and result, if an interval's locator and message tell of the end of a test.
pub fn ended_test(interval: &str) -> Option<(Cow<'_, str>, &str)> {
    let found = TEST_END.find(interval.starts_with("e2e-test/").then_some(interval)?)?;
    Some((text::unescape(found.get(1)?), found.get(2)?))
}

/// One run of a test. A pass after a failure makes it a flake.
pub fn attempt(page: &mut Page, name: &str, result: &str, quoted: Range<usize>) {
    match result {
        "failed" | "Failed" => {
            fail(page, name, CaseResult::AttemptFailed, None, quoted);
            page.context.attempts.failed.insert(name, page.facts);
        }
        "passed" | "Passed" if !page.context.attempts.failed.contains(name) => {
            let cite = page.context.attempts.passes.is_some().then(|| page.cite(quoted.clone()));
            if let Some((passes, cite)) = page.context.attempts.passes.as_mut().zip(cite) {
                passes.push((name.into(), cite));
            }
            test_names::passed(name).into_iter().for_each(|fact| page.state(fact, quoted.clone()));
        }
        "passed" | "Passed" | "flaked" | "Flaked" => fail(page, name, CaseResult::Flaked, None, quoted),
        _ => {}
    }
}

fn list(page: &mut Page, heading: &Range<usize>) -> Option<usize> {
    static NOT_A_NAME: Pattern = Pattern::new(r"\A(?:Writing|error|Suite run|```|-{3}|\d+ (?:fail|pass))|:\z");
    let result = match page.text[heading.clone()].split(' ').next()? {
        "Flaky" => CaseResult::Flaked,
        "Informing" => CaseResult::Informing,
        _ => CaseResult::Failed,
    };
    let mut end = text::line_end(page.text, heading.end, NAME_BYTES);
    let text = page.text;
    let same_line = Some(heading.end..end).filter(|rest| text[rest.clone()].trim_start().starts_with(['[', '*']));
    let below = text::lines_after(text, end, NAME_BYTES)
        .skip_while(|line| same_line.is_none() && text[line.clone()].trim().is_empty());
    for (index, line) in same_line.clone().into_iter().chain(below).enumerate() {
        let name = text[line.clone()].trim().trim_start_matches("* ");
        if name.is_empty() || NOT_A_NAME.is_in(name) {
            break;
        } else if index == Cap::LISTED_TESTS.most {
            page.facts.caps_hit.insert(Cap::LISTED_TESTS);
            break;
        }
        fail(page, name, result, None, line.clone());
        end = line.end;
    }
    if result == CaseResult::Failed {
        page.state(TestFact::FailuresListed, heading.clone());
    }
    Some(end)
}

/// Ginkgo's closing list of failures, and `go test`'s line for one.
fn ginkgo_summary(page: &mut Page, anchor: &Range<usize>) -> Option<usize> {
    static HEADING: Pattern = Pattern::new(r"Summarizing (\d+) Failures?:|--- FAIL: (\S+) \(");
    static ENTRY: Pattern = Pattern::new(r"\[(?:FAIL|Fail|PANICKED!|TIMEDOUT)\] (.*)");
    let heading = page.find(&HEADING, anchor, 0, 300)?;
    if let Some(name) = heading.get(2) {
        fail(page, name, CaseResult::Failed, None, heading.start()..text::line_end(page.text, heading.end(), 40));
        ends::read_beside_go_result(page, name, heading.range());
        return Some(heading.end());
    }
    let mut end = heading.end();
    for _ in 0..heading.number::<usize>(1)?.min(1000) {
        let Some(entry) = ENTRY.find_in(page.text, end..page.text.len().min(end + 2 * NAME_BYTES)) else { break };
        fail(page, entry.get(1)?, CaseResult::Failed, None, entry.range());
        end = entry.end();
    }
    Some(end)
}

/// A failure copied from Prow's page: `: <name> expand_less 1h4m`.
fn prow_page(page: &mut Page, anchor: &Range<usize>) -> Option<usize> {
    let start = text::line_start(page.text, anchor.start, NAME_BYTES).max(page.unclaimed);
    let line = page.text[start..anchor.start].trim_end();
    let name = line.rfind(": [").map_or_else(|| line.trim_start_matches([':', ' ']), |at| &line[at + 2..]);
    copied_failure(page, start + line.len() - name.len()..start + line.len(), anchor.end)
}

/// The same without the icon's name: `: <name>`, then `{  <text>}`.
pub fn read_failure_text(page: &mut Page, brace: &Range<usize>) -> Option<usize> {
    page.text[brace.end..].strip_prefix(' ')?;
    let lead = text::before(page.text, brace.start, 8);
    let name_end = brace.start - (lead.len() - lead.trim_end().len());
    let line =
        &page.text[text::line_start(page.text, name_end, NAME_BYTES).max(page.unclaimed).min(name_end)..name_end];
    let name = line.trim_start().strip_prefix(": ")?;
    copied_failure(page, name_end - name.len()..name_end, brace.start).map(|_| brace.end)
}

fn copied_failure(page: &mut Page, name: Range<usize>, rest_at: usize) -> Option<usize> {
    let rest = text::after(page.text, rest_at, 600);
    let message = rest.split_once('{').filter(|(gap, _)| gap.len() < 40).map(|(_, message)| message);
    let result = match message {
        Some(text) if test_names::tells_of_flake(text) => CaseResult::Flaked,
        Some(text) if test_names::tells_of_informing(text) => CaseResult::Informing,
        _ => CaseResult::Failed,
    };
    let text = page.text;
    (!name.is_empty()).then(|| fail(page, &text[name.clone()], result, message, name.clone()))?;
    if let Some(message) = message {
        let start = rest_at + rest.len() - message.len();
        let failure = text::after(text, start, FAILURE_BYTES);
        // The next test's name starts its line with a colon.
        ends::read_failure(page, &text[name], start..start + text::position(failure, "\n: ").unwrap_or(failure.len()));
    }
    page.context.described = Default::default();
    Some(rest_at)
}

/// `name: <test>`, `testsuitename: <suite>`, `summary: <how its runs went>`.
fn aggregated(page: &mut Page, anchor: &Range<usize>) -> Option<usize> {
    static ENTRY: Pattern = Pattern::new(
        r#"\bname: ['"]?((?s:.*?))['"]? testsuitename:.*? summary: (?:[|>]-? )?['"]?((?:Failed: |Passed \d+ times, failed \d+ times, skipped \d+ times: we).*(?:[\r\n]+\s\s.*)*)?"#,
    );
    let name_at = page.text[..anchor.start].len() - text::before(page.text, anchor.start, 600).len();
    let name_at = name_at + page.text[name_at..anchor.start].rfind("name: ")?;
    let entry = page.find(&ENTRY, anchor, anchor.start - name_at, 400)?;
    let (name, Some(summary)) = (entry.words(1)?, entry.range_of(2)) else { return Some(entry.end()) };
    // In JUnit the case itself says whether it failed.
    if page.context.case.is_none() {
        fail(page, &name, CaseResult::Failed, entry.get(2), entry.range());
        ends::read_failure(page, &name, summary);
    }
    static RUN: Pattern = Pattern::new(r"humanurl: (https?://\S+)");
    let runs = text::after(page.text, entry.end(), 2 * FAILURE_BYTES);
    page.spend(runs.len());
    let failures = runs.split("skips:").next()?.split_once("failures:").map_or("", |(_, failures)| failures);
    for run in RUN.all(failures).filter_map(|found| found.owned(1)) {
        page.state_at(TestFact::FailedIn { name: name.clone(), run }, None, page.cite(entry.range()));
    }
    Some(entry.end())
}
