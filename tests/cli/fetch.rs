//! `prowlens analyze` on links, against loopback servers.

use prowlens::report::{Cause, Outcome, Report, SourceStatus};

use crate::support::{Servers, assert_contains, run};

fn has_source(report: &Report, ending: &str) -> bool {
    report.sources.iter().any(|source| source.name.ends_with(ending) && source.status == SourceStatus::Read)
}

#[track_caller]
fn assert_blames_etcd(report: &Report) {
    let culprit = report.verdict.culprit.as_ref().map(|culprit| culprit.name.as_str());
    assert_eq!((report.verdict.cause, culprit), (Some(Cause::OperatorDegraded), Some("etcd")));
}

#[test]
fn a_link_gathers_the_whole_run_and_sends_no_credentials() {
    let servers = Servers::start();
    let report = servers.analyze(&servers.link("stuck"));
    assert_blames_etcd(&report);
    assert_eq!(report.job.build_id.as_deref(), Some(servers.id("stuck")));
    assert_eq!(report.job.url, Some(servers.link("stuck")));
    insta::assert_debug_snapshot!(
        report.sources.iter().map(|source| format!("{} {}", source.status, source.name)).collect::<Vec<_>>()
    );
    assert!(servers.requests().iter().all(|request| !request.credentials));
}

#[test]
fn the_emulator_agrees_with_our_server() {
    let (emulator, ours) = (Servers::start_with(&["--emulator"]), Servers::start());
    let link = format!("gs://{}", ours.path("presubmit"));
    let (theirs, expected) = (emulator.analyze(&link), ours.analyze(&link));
    assert_blames_etcd(&theirs);
    assert_eq!((theirs.verdict, theirs.conditions), (expected.verdict, expected.conditions));
    let history = emulator.run(&["runs", "--format", "json", &emulator.history("job")]);
    assert_eq!(history.stdout.lines().count(), 8);
    assert_contains(emulator.run(&["analyze", &emulator.link("expired")]).refusal(), "expired or was not found");
}

#[test]
fn each_layout_and_stage_reads_its_own_logs() {
    let servers = Servers::start();
    let [template, install, passed, running] =
        ["template", "install", "passed", "running"].map(|run| servers.analyze(&servers.link(run)));
    assert_blames_etcd(&template);
    assert!(has_source(&template, "container-logs/test.log") && has_source(&template, "clusteroperators.json"));
    assert_eq!(install.verdict.cause, Some(Cause::InstallFailed));
    assert!(has_source(&install, ".openshift_install.log") && has_source(&install, "install/build-log.txt"));
    assert_eq!(passed.verdict.outcome, Outcome::Succeeded);
    assert!(!has_source(&passed, "/build-log.txt"));
    assert_eq!(running.verdict.outcome, Outcome::InProgress);
}

#[test]
fn a_link_to_a_file_of_a_run_adds_that_file_even_as_bare_gzip() {
    let servers = Servers::start();
    let journal = "artifacts/e2e-demo-upgrade/gather-extra/artifacts/nodes/master-0/journal";
    let report = servers.analyze(&format!("{}/gcs/{}/{journal}", servers.get("deck"), servers.path("stuck")));
    assert_blames_etcd(&report);
    assert!(report.conditions.iter().any(|row| row.reason.as_deref() == Some("OnlyInJournal")));
}

#[test]
fn other_hosts_are_asked_only_by_links_to_them() {
    let servers = Servers::start();
    let (deck, id) = (servers.get("deck"), servers.id("stuck"));
    let direct = servers.analyze(&format!("{deck}/raw/{}/build-log.txt", servers.path("lease")));
    assert_eq!((direct.verdict.cause, direct.sources.len()), (Some(Cause::CiInfrastructure), 1));
    assert_blames_etcd(&servers.analyze(&format!("{deck}/sippy-ng/job_runs/{id}/intervals")));
    let live = servers.analyze(&format!("{deck}/log?job=periodic-demo-upgrade&id={}", servers.id("running")));
    assert!(has_source(&live, "build-log.txt"));
    assert!(!has_source(&servers.analyze(&servers.link("running")), "build-log.txt"));
}

#[test]
fn two_links_keep_their_files_apart() {
    let servers = Servers::start();
    let report = servers.run(&["analyze", "-f", "json", &servers.link("stuck"), &servers.link("lease")]).report();
    for run in ["stuck", "lease"] {
        assert!(has_source(&report, &format!("{}/build-log.txt", servers.id(run))));
    }
}

#[test]
fn errors_and_a_cut_connection_are_retried_without_counting_twice() {
    let servers = Servers::start();
    let [flaky, sound] = ["flaky", "stuck"].map(|run| servers.analyze(&servers.link(run)));
    let tally = |report: &Report| -> Vec<_> {
        report.sources.iter().map(|source| (source.name.clone(), source.status, source.lines, source.facts)).collect()
    };
    assert_eq!(tally(&flaky), tally(&sound));
    let requests = servers.requests();
    let cut = requests.iter().filter(|request| request.name.contains("flaky") && request.name.contains("junit_e2e"));
    assert_eq!(cut.count(), 2);
}

#[test]
fn one_failed_artifact_costs_only_itself() {
    let servers = Servers::start();
    let report = servers.analyze(&servers.link("broken"));
    assert_blames_etcd(&report);
    let failed: Vec<_> = report.sources.iter().filter(|source| source.status == SourceStatus::Unreadable).collect();
    assert_eq!(failed.len(), 1);
    assert_contains(&failed[0].name, "e2e-events");
    assert_contains(&failed[0].problems[0], "HTTP 503");
}

#[test]
fn each_kind_of_dead_link_says_what_to_do() {
    let servers = Servers::start();
    let s3 = servers.link("stuck").replace("/view/gs/", "/view/s3/");
    let links =
        [servers.link("private"), servers.link("archived"), servers.link("expired"), s3, servers.history("job")];
    let messages = links.map(|link| servers.run(&["analyze", &link]).refusal().to_string());
    insta::assert_snapshot!(messages.join("\n"));
}

#[test]
fn a_server_that_hangs_up_is_offline_or_blocked() {
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap().to_string();
    std::thread::spawn(move || listener.incoming().for_each(drop));
    let mut command = crate::support::prowlens(&["analyze", "gs://bucket/logs/job/1"]);
    assert_contains(run(command.env("STORAGE_EMULATOR_HOST", address), b"").refusal(), "offline or blocked");
}
