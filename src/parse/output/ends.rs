//! Where the output of a failed step or test ends, and whose it is.

use std::ops::Range;

use super::{OUTPUT_BYTES, step, test};
use crate::facts::{Fact, JobFact, TestFact};
use crate::parse::carriers::Carrier;
use crate::parse::cells::range_in;
use crate::parse::page::Page;
use crate::parse::pattern::Pattern;
use crate::parse::{test_names, text};
use crate::prow::{BUILD_LOG, step_of};
use crate::secrets;

const ENTRYPOINT: &str = r#"{"component":"entrypoint","error":"wrapped process failed"#;
const LINE_BYTES: usize = 2000;
/// How much of a step's output is kept to compare.
const KEPT_BYTES: usize = 16 << 10;

pub const JOB_ERROR: Carrier = Carrier { anchors: &["Reporting job state 'failed'"], read: read_job_error };
pub const LONE_FAILURE: Carrier = Carrier { anchors: &["[FAILED] "], read: read_lone_failure };
pub const GINKGO_FAILURE: Carrier =
    Carrier { anchors: &[" [FAILED] [", " [PANICKED] [", " [TIMEDOUT] ["], read: read_ginkgo_failure };

/// Prow's entrypoint reports a failed container on the line after its output.
pub fn read_entrypoint(page: &mut Page, brace: &Range<usize>) -> Option<usize> {
    static OWNER: Pattern = Pattern::new(r"\A(?:.*[\r\n]+){1,4}?.*(?:Step (%n) failed after|/reference/(%n))");
    let text = page.text;
    text[brace.start..].strip_prefix(ENTRYPOINT)?;
    let above = text::before(text, brace.start, OUTPUT_BYTES);
    let (heading_end, pod) = last_heading(above).unwrap_or_default();
    let start = brace.start - above.len() + heading_end;
    let below = OWNER.find(text::after(text, brace.start, LINE_BYTES));
    let name = own_step(page).or(pod).or_else(|| Some(below?.any()?.into()));
    let last_words = step::last_words(text, start..brace.start);
    let last_words = last_words.unwrap_or(brace.start..brace.start + ENTRYPOINT.len());
    page.state_at(JobFact::LastWords(name.clone()), page.time_before(last_words.start), page.cite_line(last_words));
    state_step_error(page, name.as_deref(), start..brace.start);
    None
}

/// What ci-operator prints above a container's output, or else the end of the one before. Gives where it ends, and the
/// pod that it names.
fn last_heading(above: &str) -> Option<(usize, Option<String>)> {
    static HEADING: Pattern = Pattern::new(
        r#"\A(?:Logs for container \w+ in pod (%n):|Container \w+ exited with code \d+.*|\{"component":"entrypoint","error".*)"#,
    );
    // A search from the top would be slow over so much text.
    let mut starts = memchr::memchr3_iter(b'L', b'C', b'{', above.as_bytes()).rev();
    starts.find_map(|at| HEADING.find(&above[at..]).map(|heading| (at + heading.end(), heading.owned(1))))
}

/// The step that all of this text is of, by its JUnit case or by its place in a run.
fn own_step(page: &Page) -> Option<String> {
    match &page.context.case {
        Some((_, name)) => test_names::step_named(name),
        None => page.source.find("artifacts/").and_then(|at| step_of(&page.source[at..])).map(|(_, step)| step.into()),
    }
}

/// ci-operator's last error. Where no container failed, it holds the reason itself.
fn read_job_error(page: &mut Page, anchor: &Range<usize>) -> Option<usize> {
    let end = text::line_start(page.text, anchor.start, LINE_BYTES);
    let above = text::before(page.text, end, OUTPUT_BYTES);
    let error = &above[above.rfind("Some steps failed")?..];
    // The log of a build stands above it.
    let told = if text::holds(error, "BuildFailed") { above } else { error };
    read_own_work(page, end - told.len()..end);
    None
}

/// What ci-operator says of a build, an import, a lease or a pod of its own.
pub fn read_own_work(page: &mut Page, error: Range<usize>) {
    if !text::holds(&page.text[error.clone()], ENTRYPOINT) {
        state_step_error(page, own_step(page).as_deref(), error);
    }
}

/// Other installations of Prow have no steps, and a log ends with its script's output. That may say that it failed.
pub fn read_end_of_source(page: &mut Page) {
    static FAILED: Pattern = Pattern::new(r"^(?:g?make(?:\[\d+\])?: \*\*\* .*Error \d+|\+ EXIT_VALUE=[1-9]\d*)\s*$");
    let end = page.text.len();
    let last = text::before(page.text, end, LINE_BYTES);
    if page.context.is_placed || text::holds(last, ENTRYPOINT) || text::holds(last, "Reporting job state") {
        return;
    }
    let may_have_failed = text::holds(last, ": *** ") || text::holds(last, "EXIT_VALUE=");
    let exit = may_have_failed.then(|| FAILED.find(last)).flatten().map(|found| found.range());
    let name = own_step(page);
    if let Some(exit) = &exit {
        let start = end - last.len();
        page.state(JobFact::LastWords(name.clone()), start + exit.start..start + exit.end);
    }
    if exit.is_some() || page.source.ends_with(BUILD_LOG) {
        state_step_error(page, name.as_deref(), 0..end);
    }
}

fn state_step_error(page: &mut Page, name: Option<&str>, output: Range<usize>) {
    page.spend(output.len().min(OUTPUT_BYTES));
    let end = text::before(page.text, output.end, output.len().min(KEPT_BYTES));
    let kept =
        if end.len() < output.len() { end.split_once(['\n', '\r']).map_or(end, |(_, lines)| lines) } else { end };
    let start = output.end - kept.len();
    let surroundings = secrets::surroundings(page.text, &(start..output.end));
    let own = range_in(surroundings, kept);
    let fact = JobFact::Output { step: name.map(Into::into), surroundings: surroundings.into(), own };
    page.state_at(fact, None, page.cite(start..start));
    if let Some(found) = step::decisive(page.text, output) {
        found.state(page, name, |ending| Fact::Job(JobFact::Error(ending.into())));
    }
}

/// A text that is known to be a test's failure.
pub fn read_failure(page: &mut Page, name: &str, failure: Range<usize>) {
    page.spend(failure.len().min(OUTPUT_BYTES));
    state_test_error(page, Some(name), test::of_failure(page.text, failure));
}

pub fn read_test_output(page: &mut Page, name: &str, output: Range<usize>) {
    page.spend(output.len().min(OUTPUT_BYTES));
    state_test_error(page, Some(name), test::decisive(page.text, output));
}

/// Ginkgo's failure as people paste it, without the test's name.
fn read_lone_failure(page: &mut Page, anchor: &Range<usize>) -> Option<usize> {
    let start = text::line_start(page.text, anchor.start, LINE_BYTES);
    let failure = start..start + text::after(page.text, start, LINE_BYTES).len();
    if page.offset_of(start) < OUTPUT_BYTES as u64 && page.text[start..anchor.start].trim_ascii().is_empty() {
        page.spend(failure.len());
        state_test_error(page, None, test::decisive(page.text, failure));
    }
    None
}

fn state_test_error(page: &mut Page, name: Option<&str>, found: Option<super::Decisive>) {
    found.into_iter().for_each(|found| found.state(page, name, |ending| Fact::Test(TestFact::Error(ending.into()))));
}

/// openshift-tests prints a test's output above the line of its result.
pub fn read_above_result(page: &mut Page, name: &str, result: usize) {
    let is_other = |line: &Range<usize>| {
        ["started: ", "passed: (", "failed: (", "skipped: (", "flaked: ("]
            .iter()
            .any(|mark| page.text[line.clone()].starts_with(mark))
    };
    let lines = text::lines_before(page.text, text::line_start(page.text, result, LINE_BYTES), OUTPUT_BYTES);
    let own = lines.take_while(|line| result - line.start < OUTPUT_BYTES && !is_other(line));
    if let Some(first) = own.last() {
        read_test_output(page, name, first.start..result);
    }
}

/// `go test` prints a test's lines indented below its result or, with `-v`, above it.
pub fn read_beside_go_result(page: &mut Page, name: &str, result: Range<usize>) {
    let text = page.text;
    let indent = |line: &Range<usize>| line.len() - text[line.clone()].trim_ascii_start().len();
    let is_heading = |line: &Range<usize>| {
        ["--- ", "=== "].iter().any(|mark| text[line.clone()].trim_ascii_start().starts_with(mark))
    };
    let own = text::line_around(text, result.start, LINE_BYTES);
    let is_panic = |line: &Range<usize>| text[line.clone()].starts_with("panic: ");
    let below = text::lines_after(text, own.end, LINE_BYTES).take(200);
    let below = below.take_while(|line| (indent(line) > indent(&own) || is_panic(line)) && !is_heading(line)).last();
    if let Some(last) = below {
        return read_test_output(page, name, own.end..last.end);
    }
    // Parallel tests take turns, each under a heading with its name.
    let mut end = own.start;
    for line in text::lines_before(text, own.start, LINE_BYTES).take_while(|line| own.start - line.start < OUTPUT_BYTES)
    {
        if is_heading(&line) {
            let is_its = text[line.clone()].split_ascii_whitespace().any(|word| word == name);
            if is_its && line.end + 1 < end {
                return read_test_output(page, name, line.end..end);
            }
            end = line.start;
        }
    }
}

/// `• [FAILED] [3.1 seconds]`, the test's name on the next line, and its output up to a rule.
fn read_ginkgo_failure(page: &mut Page, anchor: &Range<usize>) -> Option<usize> {
    let text = page.text;
    let name = text::lines_after(text, text::line_end(text, anchor.end, LINE_BYTES), LINE_BYTES).next()?;
    let output = text::after(text, name.end, OUTPUT_BYTES);
    let end = name.end + text::position(output, "------------------------------").unwrap_or(output.len());
    read_test_output(page, &text[name.clone()], name.end..end);
    None
}
