//! Each frame that holds a condition.

use crate::{fixture, report, rows};

#[test]
fn each_carrier_gives_its_rows() {
    let degraded = &["dns Degraded=True Sync"][..];
    let unexplained = &["dns Degraded=True -"][..];
    let cases = [
        (degraded, "Oct 17 18:41:52.205 E clusteroperator/dns changed Degraded to True: Sync: no pods"),
        (degraded, "Oct 7 18:41:52.205 E clusteroperator/dns changed Degraded to True: Sync: no pods"),
        (degraded, "clusteroperator/dns changed Degraded to True: Sync: no pods"),
        (degraded, "52.205 E clusteroperator/dns condition/Degraded reason/Sync status/True no pods"),
        (unexplained, "Oct 17 18:41:52.205 E clusteroperator/dns changed Failing to True: no pods"),
        (unexplained, "Oct 17 18:41:52.205 E clusteroperator/dns changed Degraded to True: PodsDegraded: no pods"),
        (
            degraded,
            "Oct 17 18:41:52.205 E clusteroperator/dns condition/Degraded status/True reason/Sync changed: no pods",
        ),
        (
            unexplained,
            "Oct 17 18:41:52.205 - 9s    E clusteroperator/dns condition/Degraded status/True reason/no pods",
        ),
        (degraded, "Oct 17 18:41:52.205 E clusteroperator/dns condition/Degraded reason/Sync status/True no pods"),
        (
            &["dns Degraded=True Out of sync"],
            "Oct 17 18:41:52.205 E clusteroperator/dns condition/Degraded reason/Out of sync status/True no pods",
        ),
        (
            degraded,
            r#"level=info event="Oct 17 18:41:52.205 E clusteroperator/dns condition/Degraded reason/Sync status/True no pods" operator=dns"#,
        ),
        (
            unexplained,
            r#"Status for clusteroperator/dns changed: Degraded changed from False to True ("no pods"),Available message changed from "a" to "b""#,
        ),
        (
            unexplained,
            "kind: Event\ninvolvedObject:\n  kind: Deployment\nreason: OperatorStatusChanged\nmessage: 'Status for clusteroperator/dns changed: Degraded set to True (\"no pods\")'",
        ),
        (degraded, r#"level=error msg="Cluster operator dns Degraded is True with Sync: no pods""#),
        (unexplained, "\tclusteroperator/dns is degraded because no pods"),
        (unexplained, r#"clusteroperator/dns is Degraded for 5m0s because "no pods""#),
        (degraded, "2024-07-01T10:00:00Z [dns] -->>Degraded True<<-- Sync no pods"),
        (degraded, "2024-07-01T10:00:00Z dns Degraded=True Sync: no pods"),
        (
            degraded,
            r#"<testcase name="verify operator conditions dns"><failure>Operator Degraded=True (Sync): no pods</failure></testcase>"#,
        ),
        (degraded, "Failed to upgrade dns, operator was degraded (Sync): no pods"),
        (
            degraded,
            "Message: Cluster Operator dns is degraded (Sync)\n  Since: 50m\n  Level: Error\n  Description: no pods",
        ),
        (
            degraded,
            r#"clusteroperator/dns diff {"status":{"conditions":[{"message":"no pods","reason":"Sync","status":"True","type":"Degraded"}]}}"#,
        ),
        (
            degraded,
            "$ oc get co dns -o yaml\n  - lastTransitionTime: \"2024-07-01T10:00:00Z\"\n    message: no pods\n    reason: Sync\n    status: \"True\"\n    type: Degraded",
        ),
        (
            degraded,
            "oc get co dns -o yaml - lastTransitionTime: '2024-07-01T10:00:00Z' message: no pods reason: Sync status: 'True' type: Degraded",
        ),
        (
            degraded,
            "oc get co/dns -o yaml - type: Degraded status: 'True' lastTransitionTime: '2024-07-01T10:00:00Z' reason: Sync message: no pods",
        ),
        (
            degraded,
            "Name: dns Namespace: Kind: ClusterOperator Last Transition Time: 2024-07-01T10:00:00Z Message: no pods Reason: Sync Status: True Type: Degraded",
        ),
    ];
    for (expected, text) in cases {
        let report = report(text);
        assert_eq!(rows(&report), expected, "{text}");
        assert!(
            report.conditions[0].message.as_deref().is_some_and(|message| message.ends_with("no pods")),
            "{text}\n{:?}",
            report.conditions
        );
    }
}

#[test]
fn a_table_reads_the_same_however_its_cells_are_parted() {
    let expected = ["dns Available=True -", "dns Degraded=True -", "dns Progressing=False -"];
    for gap in [" ", "  ", "   ", "      ", "\t", " | "] {
        assert_eq!(rows(&report(["dns", "4.16.3", "True", "False", "True", "9d"].join(gap))), expected, "{gap:?}");
    }
}

#[test]
fn an_instant_its_span_and_its_copies_are_one_row() {
    let blip = "Oct 29 07:04:56.518 W clusteroperator/dns condition/Progressing reason/Rolling status/True 2 of 3 \
                Oct 29 07:04:56.518 - 318ms W clusteroperator/dns condition/Progressing reason/Rolling status/True 2 of 3\n";
    let item = r#"{"locator":"clusteroperator/dns","message":"condition/Progressing status/True changed: 2 of 3","from":"2025-10-29T07:04:56Z","to":"2025-10-29T07:04:56Z"}"#;
    let report = report(blip.repeat(2) + item);
    let [row] = &report.conditions[..] else { panic!("{:?}", rows(&report)) };
    assert_eq!((row.time.as_deref(), row.duration_ms), (Some("2025-10-29T07:04:56.518Z"), Some(318)));
}

#[test]
fn a_year_comes_from_a_date_nearby_or_not_at_all() {
    let time = |context: &str| {
        report(format!("{context} Dec 31 23:59:59.000 E clusteroperator/dns changed Degraded to True")).conditions[0]
            .time
            .clone()
            .unwrap()
    };
    assert_eq!(time(""), "--12-31T23:59:59.000Z");
    assert_eq!(time("Built on 2021-06-01."), "--12-31T23:59:59.000Z");
    assert_eq!(time("4.8.0-0.nightly-2021-12-30-085627"), "2021-12-31T23:59:59.000Z");
    assert_eq!(time("[2022-01-01T00:10:00.000Z]"), "2021-12-31T23:59:59.000Z");
}

#[test]
fn january_follows_december_with_no_year_known() {
    let report = report(
        "Jan 01 00:00:01.000 W clusteroperator/dns changed Degraded to False\nDec 31 23:59:59.000 E clusteroperator/dns changed Degraded to True",
    );
    assert_eq!(rows(&report), ["dns Degraded=True -", "dns Degraded=False -"]);
    assert_eq!(report.conditions[0].duration_ms, Some(2000));
}

#[test]
fn json_and_yaml_agree() {
    let [json, yaml] = ["cluster.json", "cluster.yaml"].map(|name| report(fixture(name)));
    assert_eq!(
        (rows(&json), &json.verdict.summary, &json.progress),
        (rows(&yaml), &yaml.verdict.summary, &yaml.progress)
    );
}

#[test]
fn a_history_is_read_from_describe_output() {
    let report = report(
        "Working towards 4.16.3: 90% complete\nHistory:\n Started Time: 2024-07-01T10:00:00Z\n State: Completed\n Verified: true\n Version: 4.16.3",
    );
    assert_eq!(crate::gist(&report), "succeeded");
}

#[test]
fn the_end_of_a_test_is_read_in_each_form_of_the_monitor() {
    let interval = |locator: &str, message: &str| {
        format!(
            r#"{{"locator":{locator},"message":{message},"from":"2023-03-01T10:00:00Z","to":"2023-03-01T10:00:09Z"}}"#
        )
    };
    let forms = [
        r#"Mar 01 10:00:09.000 I test="[sig-apps] Widgets spin" failed"#.into(),
        r#"Mar 01 10:00:09.000 E e2e-test/"[sig-apps] Widgets spin" finishedStatus/Failed"#.into(),
        r#"Mar 01 10:00:00.000 - 9s E e2e-test/"[sig-apps] Widgets spin" jUnitSuite/all e2e test finished As "Failed""#
            .into(),
        interval(r#""e2e-test/\"[sig-apps] Widgets spin\" status/Failed""#, r#""e2e test finished As \"Failed\"""#),
        interval(r#"{"keys":{"e2e-test":"[sig-apps] Widgets spin"}}"#, r#"{"annotations":{"status":"Failed"}}"#),
    ];
    for text in forms {
        assert_eq!(crate::gist(&report(&text)), "failed test-failed [sig-apps] Widgets spin", "{text}");
        let passed = text.replace("Failed", "Passed").replace("failed", "running");
        assert_eq!(crate::gist(&report(&passed)), "unknown", "{passed}");
    }
}

#[test]
fn a_line_that_lost_its_time_is_still_a_violation_under_its_heading() {
    let heading = "1 unexpected clusteroperator state transitions during e2e test run\n\n";
    let line = "W clusteroperator/dns condition/Progressing reason/Rolling status/True 2 of 3\n";
    assert_eq!(crate::gist(&report(format!("{heading}{line}"))), "failed operator-flapped dns");
    assert_eq!(report(line).verdict.cause, None);
}

#[test]
fn the_end_of_a_test_is_not_given_to_one_that_started_above_it() {
    for keys in ["", "jUnitSuite/all ", "jUnitSuite/all status/Failed "] {
        let text = format!(
            "Mar 01 10:00:00.000 I e2e-test/\"[sig-apps] One\" started\n\
             Mar 01 10:00:09.000 E e2e-test/\"[sig-apps] Two\" {keys}finishedStatus/Failed\n"
        );
        for text in [text.replace('\n', " "), text] {
            assert_eq!(crate::gist(&report(&text)), "failed test-failed [sig-apps] Two", "{text}");
        }
    }
}

#[test]
fn ginkgos_last_line_is_read_with_or_without_a_reason() {
    for reason in ["", "- Interrupted by Timeout "] {
        let text = format!("FAIL! {reason}-- 4 Passed | 1 Failed | 0 Pending | 3 Skipped");
        assert_eq!(crate::gist(&report(&text)), "failed test-failed", "{text}");
    }
}

#[test]
fn an_interval_with_an_empty_message_is_read_by_its_locator() {
    let item = r#"{"locator":"clusteroperator/dns condition/Degraded status/True","message":"","from":"2023-03-01T10:00:00Z"}"#;
    assert_eq!(rows(&report(item)), ["dns Degraded=True -"]);
}

#[test]
fn another_kind_of_object_with_an_operators_name_is_not_that_operator() {
    let report = report(
        "apiVersion: example.com/v1
kind: Backup
metadata:
  name: etcd
  resourceVersion: \"41\"
status:
  conditions:
  - lastTransitionTime: \"2025-07-01T10:00:00Z\"
    message: the volume is full
    status: \"True\"
    type: Degraded
",
    );
    assert_eq!(report.conditions, []);
}
