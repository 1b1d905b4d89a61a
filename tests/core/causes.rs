//! For each cause, texts that it must match, then near misses that it must not.

use crate::assert_gists;

const YOUNG_UPDATE: &str =
    "version 4.16.2 True True 25m Working towards 4.16.3: 760 of 900 done (84% complete), waiting on machine-config\n";
const GAVE_UP: &str = "Cluster did not complete upgrade: timed out waiting for the condition";
const FAILED_STEP: &str =
    r#"could not run steps: step e2e failed: "e2e" test steps failed: "e2e" pod "e2e-demo-test" failed"#;

#[test]
fn node_not_ready() {
    let degraded = r#"Jul 01 10:00:00.000 E clusteroperator/etcd condition/Degraded reason/NodeController_MasterNodesReady status/True NodeControllerDegraded: The master nodes not ready: node "cp-1" not ready since 2024-07-01 09:58:00 +0000 UTC"#;
    assert_gists(&[
        ("failed node-not-ready cp-1", degraded),
        ("failed node-not-ready w-1", "w-0 Ready worker 9d v1.29.5\nw-1 NotReady worker 9d v1.29.5"),
        ("failed node-not-ready w-1", "Name: w-1\nRoles: worker\nTaints: node.kubernetes.io/unreachable:NoExecute"),
        (
            "failed node-not-ready w-1",
            "node/w-1 - reason/UnexpectedNotReady unexpected node not ready at from: 2024-07-01",
        ),
        (
            "failed node-not-ready cp-1",
            "Jul 1 10:00:00.000: INFO: cluster upgrade is Failing: Cluster operator kube-apiserver is degraded \
             Jul 1 10:05:00.000: INFO: Condition Ready of node cp-1 is false, but Node is tainted by NodeController with \
             [{node-role.kubernetes.io/master NoSchedule <nil>} {node.kubernetes.io/unschedulable NoSchedule <nil>} {node.kubernetes.io/unreachable NoSchedule <nil>}]. Failure\n\
             Jul 1 11:00:00.000: INFO: Pools did not complete upgrade: timed out waiting for the condition",
        ),
        (
            "unknown",
            &format!(
                "{degraded}\nJul 01 10:01:00.000 W clusteroperator/etcd condition/Degraded reason/AsExpected status/False"
            ),
        ),
        ("in-progress", &format!("{YOUNG_UPDATE}cp-1 NotReady,SchedulingDisabled master 9d v1.29.5")),
        ("unknown", "Jul 01 10:00:00.000 W node/w-1 reason/NotReady roles/worker node is not ready"),
        ("unknown", "Tolerations: node.kubernetes.io/unreachable:NoExecute op=Exists for 300s"),
    ]);
}

#[test]
fn drain_blocked() {
    let refused = "E0701 10:00:00.000000 1 drain.go:1] error when evicting pods/\"db-0\" -n \"shop\" (will retry after 5s): Cannot evict pod as it would violate the pod's disruption budget.\n";
    assert_gists(&[
        ("failed drain-blocked shop/db-0", &refused.repeat(2)),
        (
            "failed drain-blocked w-1",
            "failed to drain node: w-1 after 1 hour. Please see machine-config-controller logs",
        ),
        (
            "failed drain-blocked w-1",
            r#"Node w-1 is reporting: "failed to drain node (5 tries): error when evicting pod \"db-0\": global timeout reached: 1m30s""#,
        ),
        ("unknown", &format!("{refused}I0701 10:00:09.000000 1 drain.go:1] node w-1: Evicted pod shop/db-0")),
        ("in-progress", &format!("{YOUNG_UPDATE}{refused}")),
    ]);
}

#[test]
fn pool_degraded() {
    let drift = "E0701 10:00:00.000000 1 writer.go:1] Marking Degraded due to: unexpected on-disk state validating against rendered-infra-1a\n";
    assert_gists(&[
        ("failed pool-degraded infra", drift),
        (
            "failed pool-degraded w-1",
            "Jul 01 10:00:00.000 W node/w-1 reason/ConfigDriftDetected roles/worker unexpected on-disk state",
        ),
        (
            "failed pool-degraded w-1",
            r#"Node w-1 is reporting: "machineconfig.machineconfiguration.openshift.io \"rendered-worker-1a\" not found""#,
        ),
        ("failed pool-degraded worker", "worker rendered-worker-1a False True True 3 1 1 1 9d"),
        ("failed pool-degraded infra", "Failed to render configuration for pool infra: parsing Ignition config failed"),
        (
            "failed pool-degraded machine-config",
            "One or more machine config pools are degraded, please see `oc get mcp`",
        ),
        ("unknown", &format!("{drift}I0701 10:09:00.000000 1 daemon.go:1] In desired config rendered-infra-2b")),
        ("unknown", "worker rendered-worker-1a False True False 3 1 1 0 9d"),
    ]);
}

#[test]
fn pool_timeout() {
    let waiting = "Pool worker is still reporting (Updated: false, Updating: true, Degraded: false)\n";
    let timed_out = "error pool master is not ready, retrying. Status: (pool degraded: false total: 3, ready 2)\n";
    assert_gists(&[
        (
            "failed pool-timeout worker",
            &format!("{waiting}Pools did not complete upgrade: timed out waiting for the condition"),
        ),
        ("failed pool-timeout master", timed_out),
        ("succeeded", &format!("{waiting}All pools completed upgrade")),
        ("failed node-not-ready cp-1", &format!("{timed_out}cp-1 NotReady master 9d v1.29.5")),
    ]);
}

#[test]
fn image_pull() {
    assert_gists(&[
        (
            "failed image-pull w-1",
            r#"Node w-1 is reporting: "failed to update OS to registry.example/os: initializing source docker://registry.example/os@sha256:ab: unauthorized""#,
        ),
        (
            "failed image-pull openshift-dns/dns-default-1",
            "the cluster operator dns is degraded\nopenshift-dns dns-default-1 1/2 ImagePullBackOff 0 2h",
        ),
        (
            "unknown",
            r#"[must-gather] OUT gather did not start: Back-off pulling image "registry.example/must-gather:latest""#,
        ),
        ("unknown", r#"namespace/e2e-deployment-1 pod/web-1 Back-off pulling image "webserver:404""#),
    ]);
}

#[test]
fn operator_degraded() {
    let row = "monitoring 4.16.2 True True True 9d\n";
    assert_gists(&[
        ("failed operator-degraded monitoring", row),
        (
            "failed operator-degraded etcd",
            "Unable to apply 4.16.3: wait has exceeded 40 minutes for these operators: etcd",
        ),
        ("failed operator-degraded ingress", "console 4.16.2 True False True 9d\ningress 4.16.2 True False True 9d"),
        (
            "failed operator-degraded kube-scheduler",
            r#"StaticPodsDegraded: pod/openshift-kube-scheduler-cp-0 container "kube-scheduler" is waiting: CrashLoopBackOff"#,
        ),
        ("in-progress", &format!("{YOUNG_UPDATE}{row}")),
        ("in-progress", "Working towards 4.16.3: 100 of 900 done (11% complete), waiting up to 40 minutes on etcd"),
        (
            "unknown",
            r#"Status for clusteroperator/etcd changed: Degraded message changed from "All is well" to "EtcdMembersDegraded: 1 is unhealthy""#,
        ),
        ("unknown", "EtcdMembersDegraded: No unhealthy members found"),
        ("unknown", "I think that etcd is degraded, and the upgrade failed."),
    ]);
}

#[test]
fn operator_unavailable() {
    let down = "Jul 01 10:00:00.000 E clusteroperator/insights condition/Available reason/UploadFailed status/False no gateway\n";
    assert_gists(&[
        (
            "failed operator-unavailable insights",
            &format!("{down}{GAVE_UP}: Cluster operator insights is not available"),
        ),
        ("failed operator-unavailable image-registry", "image-registry 4.16.2 False True True 2h"),
        (
            "failed operator-unavailable monitoring",
            "{Operator unavailable (Failed): Rollout of the monitoring stack failed and is degraded.}",
        ),
        ("in-progress", &format!("{YOUNG_UPDATE}console 4.16.3 False False False 40s")),
        ("succeeded", &format!("{down}Jul 1 11:00:00.000: INFO: All pools completed upgrade")),
        (
            "unknown",
            "- lastTransitionTime: \"2024-07-01T10:00:00Z\"\n  lastUpdateTime: \"2024-07-01T10:00:00Z\"\n  status: \"False\"\n  type: Available",
        ),
    ]);
}

#[test]
fn operator_stuck() {
    let waiting = "Working towards 4.16.3: 700 of 900 done (77% complete), waiting on dns";
    assert_gists(&[
        ("failed operator-stuck dns", &format!("{waiting} over 30 minutes which is longer than expected")),
        ("failed operator-stuck dns", &format!("{GAVE_UP}: {waiting}")),
        ("failed operator-stuck dns", &format!("version 4.16.2 True True 9h {waiting}")),
        (
            "failed operator-stuck dns",
            "version 4.16.2 True True 9h Working towards 4.16.3: 77% complete\netcd 4.16.3 True False False 9d\ndns 4.16.2 True False False 9d",
        ),
        ("in-progress", waiting),
        (
            "in-progress",
            "version 4.5.1 True True 9m Unable to apply 4.5.2: the cluster operator etcd has not yet successfully rolled out",
        ),
        ("unknown", "We are still waiting on review."),
    ]);
}

#[test]
fn manifest_rejected() {
    let failing = "Jul 01 10:00:00.000 E clusterversion/version changed Failing to True: UpdatePayloadFailed: Could not update role \"demo/reader\" (9 of 900)\n";
    let blocked = "info: An upgrade is in progress. Unable to apply 4.16.3: the update could not be applied\n";
    assert_gists(&[
        ("failed manifest-rejected demo/reader", failing),
        ("failed manifest-rejected demo/web", "Unable to apply 4.16.3: the workload demo/web cannot roll out"),
        ("failed manifest-rejected", blocked),
        (
            "failed manifest-rejected demo/web",
            "* Cluster operator dns is still updating\n* Could not update deployment \"demo/web\" (93 o",
        ),
        ("unknown", &format!("{failing}Jul 01 10:00:02.000 W clusterversion/version changed Failing to False")),
        (
            "in-progress",
            &format!("{blocked}Working towards 4.16.3: 10% complete\nWorking towards 4.16.3: 20% complete"),
        ),
        (
            "failed operator-degraded network",
            "Error while updating operator configuration: could not apply DaemonSet: it is invalid",
        ),
    ]);
}

#[test]
fn release_rejected() {
    let refused = "Retrieving payload failed version=\"4.16.3\" failure=The update cannot be verified: no signature\n";
    let precondition =
        r#"Precondition "ClusterVersionUpgradeable" failed because of "AdminAckRequired": see the notes"#;
    assert_gists(&[
        ("failed release-rejected", refused),
        (
            "failed release-rejected",
            &format!(
                "Cluster version is 4.16.2\n\nReleaseAccepted=False\n\n  Reason: PreconditionChecks\n  Message: {precondition}"
            ),
        ),
        ("in-progress", &format!("{refused}{YOUNG_UPDATE}")),
        ("unknown", &format!("Forced through blocking failures: {precondition}")),
        (
            "succeeded",
            "Cluster version is 4.16.2\n\nUpgradeable=False\n\n  Reason: AdminAckRequired\n  Message: see the notes",
        ),
    ]);
}

#[test]
fn operator_flapped() {
    let blip = |operator: &str| {
        format!("Jul 01 10:00:00.000 - 4s E clusteroperator/{operator} condition/Degraded reason/Sync status/True no")
    };
    let heading = "1 unexpected clusteroperator state transitions during e2e test run.  These did not match any known exceptions:\n\n";
    let excused = "0 unexpected clusteroperator state transitions during e2e test run, as desired.";
    let name = "[bz-DNS] clusteroperator/dns should not change condition/Degraded";
    assert_gists(&[
        ("failed operator-flapped dns", &format!("{heading}{}", blip("dns"))),
        ("failed operator-flapped dns", &format!("Failing invariants:\n\n{name}\n")),
        ("unknown operator-flapped dns", &blip("dns")),
        ("unknown", &blip("etcd")),
        ("unknown", &format!("{excused}\n{} (exception: OCPBUGS-1)", blip("dns"))),
        ("unknown", &format!(r#"<testcase name="{name}"><failure>{excused}"#)),
        (
            "unknown",
            &format!(
                r#"<testcase name="{name}"><failure>{heading}{}</failure></testcase><testcase name="{name}"/>"#,
                blip("dns")
            ),
        ),
    ]);
}

#[test]
fn disruption() {
    let unreachable = "disruption/kube-api connection/new was unreachable during disruption for at least";
    assert_gists(&[
        ("failed disruption", &format!("{unreachable} 40s of 1h (maxAllowed=3s):")),
        (
            "failed disruption",
            "Failing tests:\n\n[sig-network] disruption/service-load-balancer should be available throughout the test\n",
        ),
        (
            "unknown disruption",
            "Jul 01 10:00:00.000 - 5s E disruption/kube-api connection/new reason/DisruptionBegan stopped responding to GET requests",
        ),
        ("unknown", &format!("{unreachable} 2s of 1h (maxAllowed=3s):")),
        (
            "unknown",
            "Service was unreachable during disruption for at least 3s of 40m (0%), this is currently sufficient to pass",
        ),
        (
            "unknown",
            "Jul 01 10:00:00.000 - 900s I disruption/kube-api connection/new started responding to GET requests",
        ),
    ]);
}

#[test]
fn test_failed() {
    let attempt = "failed: (3s) 2024-07-01T10:00:00 \"[sig-demo] works\"\n";
    assert_gists(&[
        ("failed test-failed [sig-demo] works", attempt),
        (
            "failed test-failed [sig-demo] works",
            r#"Jul 01 10:00:00.000 E e2e-test/"[sig-demo] works" finishedStatus/Failed"#,
        ),
        (
            "failed test-failed works",
            r#"{"locator":{"keys":{"e2e-test":"works"}},"message":{"annotations":{"status":"Failed"}},"from":"2024-07-01T10:00:00Z"}"#,
        ),
        (
            "failed test-failed [sig-demo] works",
            ": [sig-demo] works expand_less 3s\n{  fail [github.com/demo/demo.go:1]: no}",
        ),
        (
            "failed test-failed Demo [It] works",
            "Summarizing 1 Failure:\n  [FAIL] Demo [It] works\nFAIL! -- 3 Passed | 1 Failed",
        ),
        (
            "failed test-failed [sig-demo] works",
            "name: '[sig-demo] works'\ntestsuitename: demo\nsummary: 'Failed: Passed 2 times, failed 8 times.'",
        ),
        (
            "failed test-failed master",
            r#"the "master" pool should be updated before the CVO reports available at the new version"#,
        ),
        ("unknown", &format!("{attempt}passed: (3s) 2024-07-01T10:01:00 \"[sig-demo] works\"")),
        (
            "succeeded",
            &format!(
                "{attempt}Informing test failures that don't prevent the overall suite from passing:\n\n\t* [sig-demo] works\n\n1 informing fail, 9 pass, 0 flaky, 0 skip (3m0s)"
            ),
        ),
    ]);
}

#[test]
fn install_failed() {
    let bootstrap = "level=fatal msg=Bootstrap failed to complete: timed out waiting for the condition\n";
    assert_gists(&[
        ("failed install-failed", bootstrap),
        (
            "failed install-failed ingress",
            "level=error msg=Cluster operator console Available is False with RouteHealth_FailedGet: no route\nlevel=error msg=Cluster operator ingress Degraded is True with IngressDegraded: no pods",
        ),
        ("failed install-failed e2e-ipi-install-install", "Step e2e-ipi-install-install failed after 50m0s."),
        (
            "failed install-failed dns",
            "version False True 3h Unable to apply 4.16.3: the cluster operator dns is degraded",
        ),
        (
            "in-progress",
            "level=debug msg=Still waiting for the cluster to initialize: Working towards 4.16.3: 90% complete",
        ),
        ("succeeded", &format!("{bootstrap}level=info msg=Install complete!")),
    ]);
}

#[test]
fn ci_infrastructure() {
    assert_gists(&[
        (
            "failed ci-infrastructure e2e",
            r#"could not run steps: step e2e failed: failed to acquire lease for "aws-quota-slice": resources not found"#,
        ),
        (
            "failed ci-infrastructure src",
            "could not run steps: step src failed: error occurred handling build src: build didn't start running within 1h0m0s",
        ),
        (
            "failed ci-infrastructure",
            "Reporting job state 'failed' with reason 'executing_graph:step_failed:importing_release'",
        ),
        ("failed ci-infrastructure [release:latest]", "could not run steps: step [release:latest] failed:"),
        ("failed ci-infrastructure", "level=error msg=Error creating VPC: VpcLimitExceeded: too many"),
        ("in-progress", &format!("{YOUNG_UPDATE}error describing volumes: RequestLimitExceeded")),
        (
            "failed step-failed e2e-demo-test",
            &format!(
                "unable to import tag demo\n{FAILED_STEP}\nReporting job state 'failed' with reason 'utilizing_lease:executing_multi_stage_test'"
            ),
        ),
    ]);
}

#[test]
fn job_timeout() {
    let timeout =
        "{\"component\":\"entrypoint\",\"level\":\"error\",\"msg\":\"Process did not finish before 4h0m0s timeout\"}\n";
    let step = "Step e2e-demo-test failed after 4h0m0s.\n";
    assert_gists(&[
        ("failed job-timeout", timeout),
        ("failed job-timeout e2e-demo-test", &format!("Running step e2e-demo-test.\n{timeout}")),
        ("failed job-timeout e2e-demo-test", &format!("{timeout}{step}")),
        ("failed job-timeout", r#"{"timestamp": 1719828000, "passed": false, "result": "ABORTED"}"#),
        ("failed step-failed e2e-demo-test", &format!("{step}{timeout}Step e2e-gather-extra failed after 1h0m0s.")),
        (
            "failed step-failed e2e-demo-test",
            &format!("{step}Entrypoint received interrupt: terminated\nStep e2e-observers-watch failed after 4h0m0s."),
        ),
    ]);
}

#[test]
fn step_failed() {
    assert_gists(&[
        ("failed step-failed e2e-demo-test", FAILED_STEP),
        (
            "failed step-failed",
            "no such file\n{\"component\":\"entrypoint\",\"error\":\"wrapped process failed: exit status 1\"}",
        ),
        (
            "unknown",
            "Step e2e-collect failed after 8s.\nPod e2e-collect is running in best-effort mode, ignoring the failure...",
        ),
        ("succeeded", "Step e2e-collect failed after 8s.\nReporting job state 'succeeded'"),
    ]);
}

#[test]
fn playbook_failed() {
    let fatal = "TASK [etcd : Back up data] ******\nfatal: [m1]: FAILED! => {\"msg\": \"disk full\"}\n";
    assert_gists(&[
        ("failed playbook-failed Back up data", fatal),
        ("failed playbook-failed etcd : fail", "TASK [etcd : fail] ******\nfatal: [m1.exam"),
        (
            "failed playbook-failed Check version",
            "  1. Hosts:    m1, m2\n     Play:     Verify\n     Task:     Check version\n     Message:  too old",
        ),
        ("failed playbook-failed", "INSTALLER STATUS\nNode Install : In Progress (0:02:11)"),
        ("failed playbook-failed", "m1 : ok=3 changed=0 unreachable=1 failed=0"),
        ("unknown", &format!("{fatal}...ignoring")),
        (
            "succeeded",
            &format!("{fatal}PLAY RECAP ***\nm1 : ok=9 changed=1 unreachable=0 failed=0 skipped=0 rescued=1"),
        ),
        (
            "unknown",
            "TASK [Fail if the disk is full] ******\nskipping: [m1]\nFAILED - RETRYING: Wait for API (9 retries left).",
        ),
    ]);
}

#[test]
fn node_filter_ignored() {
    let task = |name: &str, results: [&str; 2]| {
        format!("TASK [{name}] *** {}: [m1] => (item=n1) {}: [m1] => (item=n2) ", results[0], results[1])
    };
    let map = |results| task("Map labelled nodes to inventory hosts", results);
    let choose = |results| task("Evaluate oo_nodes_to_upgrade", results);
    let query = r#"TASK [Retrieve list of openshift nodes matching upgrade label] *** ok: [m1] => {"items": [{"kind": "Node"}]} "#;
    let ignored = "failed node-filter-ignored Map labelled nodes to inventory hosts";
    assert_gists(&[
        (ignored, &(map(["skipping"; 2]) + &choose(["ok"; 2]))),
        (ignored, &format!("{query}{}{}", map(["ok"; 2]), choose(["ok"; 2]))),
        ("unknown", &format!("{query}{}{}", map(["ok", "skipping"]), choose(["ok", "skipping"]))),
        ("unknown", &format!("TASK [Map labelled nodes to inventory hosts] *** skipping: [m1] {}", choose(["ok"; 2]))),
    ]);
}
