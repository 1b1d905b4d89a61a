//! A large file is cut into passages, and nothing of that shows in its report.

use prowlens::report::{Report, TestResult};

use crate::links::root;
use crate::{fixture, gist, report, rows};

/// The first cut is at the first record or item that starts after this.
const PASSAGE_BYTES: usize = 2 << 20;
const FAILED: &str = "failed: (3s) 2026-01-01T01:00:00 \"[sig-node] pods should start\"\n";
const PASSED: &str = "passed: (2s) 2026-01-01T01:20:00 \"[sig-node] pods should start\"\n";

/// Records that tell nothing, of just so many bytes together.
fn dull(bytes: usize) -> String {
    let record = |bytes: usize| format!("I0101 00:00:00.000000 7 a.go:1] {}\n", "x".repeat(bytes - 33));
    record(1000 + bytes % 1000) + &record(1000).repeat(bytes / 1000 - 1)
}

/// The text, so far down that the first cut is looked for from this place in it.
fn cut_at(text: &str, place: usize) -> (Report, u32) {
    let above = dull(PASSAGE_BYTES - place);
    (report([&above, text, &dull(300 << 10)].concat()), above.lines().count() as u32)
}

#[test]
fn a_log_reads_alike_wherever_it_is_cut() {
    let log = fixture("stuck-upgrade.log");
    let told = |(report, above): (Report, u32)| {
        let lines: Vec<_> =
            report.verdict.evidence.iter().map(|item| (item.line - above, item.quote.clone())).collect();
        let row_lines: Vec<_> = report.conditions.iter().map(|row| row.line - above).collect();
        (gist(&report), rows(&report), lines, row_lines, report.sources[0].facts, report.sources[0].lines - above)
    };
    let whole = told(cut_at(&log, 1 << 20));
    assert_eq!(whole.0, "failed node-not-ready master-1");
    for place in (0..log.len()).step_by(log.len() / 9) {
        assert_eq!(told(cut_at(&log, place)), whole, "{place}");
    }
}

#[test]
fn a_timeline_that_is_printed_again_in_a_later_passage_counts_once() {
    let timeline: String = fixture("stuck-upgrade.log").split_inclusive('\n').skip(7).take(10).collect();
    let [once, twice] = ["", &timeline].map(|again| report([&timeline, &*dull(3 << 20), again].concat()));
    assert_eq!((twice.sources[0].facts, &twice.conditions), (once.sources[0].facts, &once.conditions));
}

#[test]
fn a_pass_in_a_later_passage_makes_a_failure_a_flake() {
    let results = |last: &str| {
        let report = report([FAILED, &dull(5 << 20), last].concat());
        report.tests.iter().map(|test| test.result).collect::<Vec<_>>()
    };
    assert_eq!(results(PASSED), [TestResult::Flaked]);
    assert_ne!(results(""), [TestResult::Flaked]);
}

#[test]
fn a_list_of_violations_goes_on_past_a_cut() {
    let violation =
        |operator| format!("Jul 01 10:20:00.500 E clusteroperator/{operator} condition/Available status/False down\n");
    let list = format!(
        "2 unexpected clusteroperator state transitions during e2e test run.  These did not match any known exceptions, \
         so they cause this test-case to fail:\n\n{}{}",
        violation("dns"),
        violation("console")
    );
    let culprits = |place| {
        let findings = cut_at(&list, place).0.findings;
        findings.into_iter().map(|finding| (finding.cause.id(), finding.culprit.unwrap().name)).collect::<Vec<_>>()
    };
    assert_eq!(culprits(list.find("dns").unwrap()), culprits(1 << 20));
    assert_eq!(culprits(1 << 20).iter().filter(|(cause, _)| *cause == "operator-flapped").count(), 2);
}

#[test]
fn a_log_keeps_the_owner_that_its_prompt_names() {
    let end = "F0101 00:09:00.000000 1 main.go:9] x509: certificate has expired or is not yet valid\n";
    for above in [1000, 3 << 20] {
        let report = report([&dull(above), "$ oc -n shop logs web-0\n", &dull(5 << 20), end].concat());
        assert_eq!(root(&report), "certificate web-0", "{above}");
    }
}

#[test]
fn junit_is_judged_as_a_whole_however_far_down_it_starts() {
    let failed = "<testcase name=\"one\"><failure>it broke</failure><system-out>\n";
    let text =
        [&dull(3 << 20), failed, &dull(3 << 20), "</system-out></testcase>\n<testcase name=\"one\"/>\n"].concat();
    let report = report(text);
    assert_eq!((report.tests[0].result, &report.sources[0].problems[..]), (TestResult::Flaked, &[][..]));
}

#[test]
fn each_item_of_a_json_list_is_read_once() {
    let item = |index| {
        let conditions = r#"[{"type": "Degraded", "status": "False"}]"#;
        format!(
            "        {{\n            \"kind\": \"ClusterOperator\",\n            \"metadata\": {{\"name\": \"o{index}\", \"uid\": \"{}\"}},\n            \
             \"status\": {{\"conditions\": {conditions}}}\n        }}",
            "0".repeat(20_000)
        )
    };
    let items: Vec<_> = (0..300).map(item).collect();
    let report =
        report(format!("{{\n    \"apiVersion\": \"v1\",\n    \"items\": [\n{}\n    ]\n}}\n", items.join(",\n")));
    assert_eq!((report.sources[0].facts, &report.sources[0].problems[..]), (300, &[][..]));
    assert_eq!(report.conditions.iter().map(|row| row.line).max(), Some(4 + 299 * 5 + 3));
}

#[test]
fn a_problem_in_two_passages_is_told_once_with_its_first_line() {
    let broken = "\n{\n  \"apiVersion\": \"v1\",\n  oops\n";
    let problems = report([broken, &dull(3 << 20), broken].concat()).sources.remove(0).problems;
    assert!(matches!(&problems[..], [only] if only.ends_with("first at line 2.")), "{problems:?}");
}

#[test]
fn a_test_that_is_named_after_the_header_of_events_opens_no_table() {
    let text =
        "started: 0/1/2 \"oc get events shows the time as LAST SEEN\"\nWarning   Odd   pod/web-0   1/1   5m   more\n";
    let problems = |text: &str| report(text).sources.remove(0).problems.len();
    assert_eq!(problems(text), 0);
    assert_eq!(problems(&text.replace("LAST SEEN\"", "\"\nLAST SEEN   TYPE   REASON   OBJECT   MESSAGE")), 1);
}
