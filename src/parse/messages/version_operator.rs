//! The cluster-version operator's progress and complaints.

use super::{Message, fact};
use crate::catalog::operators::is_known;
use crate::facts::{Complaint, Fact, HistoryEntry, JobFact, Manifest, ManifestTrouble, UpdateFact};
use crate::parse::pattern::Found;
use crate::parse::text;

pub const MESSAGES: &[Message] = &[
    Message {
        anchors: &["Working towards"],
        pattern: r"Working towards (%v)(?:: (?:\d+ of \d+ done \()?(\d+)% complete)?",
        fact: |found| fact(UpdateFact::Working { version: found.owned(1), percent: found.number(2) }),
        sample: "Working towards 4.16.3: 700 of 900 done (77% complete)",
    },
    Message {
        anchors: &["Unable to apply"],
        pattern: r"Unable to apply (%v)",
        fact: |found| fact(UpdateFact::Blocked { version: found.owned(1) }),
        sample: "Unable to apply 4.16.3: an unknown error has occurred",
    },
    Message {
        anchors: &["Cluster version is", "cluster reached"],
        pattern: r"(?:Cluster version is|clusterversion/version cluster reached) (%v)",
        fact: |found| fact(UpdateFact::AtVersion(found.owned(1)?)),
        sample: "Cluster version is 4.16.3",
    },
    Message {
        anchors: &["Done applying"],
        pattern: r"Done applying (%v)",
        fact: |found| fact(UpdateFact::Applied(found.owned(1)?)),
        sample: "Done applying 4.16.2",
    },
    Message {
        anchors: &["Error while reconciling"],
        pattern: r"Error while reconciling (%v)",
        fact: |found| fact(UpdateFact::Reconciling(found.owned(1)?)),
        sample: "Error while reconciling 4.16.3: an unknown error has occurred",
    },
    Message {
        anchors: &["waiting on"],
        pattern: r"(complete\)?, )?waiting on (%l)( over \d+ minutes(?: and (machine-config) over \d+ minutes)?(?: which is longer than expected)?)?",
        fact: |found| {
            let complaint = if found.has(3) { Complaint::Overdue } else { Complaint::Updating };
            let mut names = operators(found.get(2)?, found.has(1) || found.has(3));
            names.extend(found.owned(4));
            complain(names, complaint)
        },
        sample: "(78% complete), waiting on dns, network over 30 minutes which is longer than expected",
    },
    Message {
        anchors: &["minutes on"],
        pattern: r"waiting up to \d+ minutes on (%l)",
        fact: |found| complain(operators(found.get(1)?, true), Complaint::Tolerated),
        sample: "waiting up to 40 minutes on etcd",
    },
    Message {
        anchors: &["wait has exceeded"],
        pattern: r"wait has exceeded \d+ minutes for these operators: (%l)",
        fact: |found| complain(operators(found.get(1)?, true), Complaint::WaitExceeded),
        sample: "wait has exceeded 40 minutes for these operators: etcd, kube-apiserver",
    },
    Message {
        anchors: &["luster operator"],
        pattern: r"(C|the c|\bc)luster operators? (%l) (?:is|are|has|have|does|do) (reporting a failure|degraded|not available|still updating|updating versions|not yet (?:successfully|reported)|not declare)",
        fact: |found| complain(operators(found.get(2)?, found.get(1)? != "c"), complaint_of(&found.words(3)?)),
        sample: "Cluster operators console, ingress are not available",
    },
    Message {
        anchors: &["luster operator"],
        pattern: r"(?:Unable to apply|Error while reconciling) %v: (?:some cluster operators are|a cluster operator (?:is|does)) (not available|degraded|not declare)",
        fact: |found| fact(UpdateFact::Operators { names: Vec::new(), complaint: complaint_of(&found.words(1)?) }),
        sample: "Unable to apply 4.16.3: some cluster operators are not available",
    },
    Message {
        anchors: &["syncing for clusteroperator"],
        pattern: r#"Done syncing for clusteroperator "(%o)""#,
        fact: |found| fact(UpdateFact::OperatorSynced(found.owned(1)?)),
        sample: r#"Done syncing for clusteroperator "ingress" (313 of 676)"#,
    },
    Message {
        anchors: &["clusterID", "ClusterID"],
        pattern: r#"[Cc]lusterID"?: "?([0-9a-f]{8}-[0-9a-f-]{27})"#,
        fact: |found| fact(JobFact::ClusterId(found.owned(1)?)),
        sample: "clusterID: 0a1b2c3d-0000-4000-8000-0123456789ab",
    },
    Message {
        anchors: &["has been degraded for", "has not been available for"],
        pattern: r"Cluster operator (%o) has (?:been (degraded)|not been available) for \d+ m",
        fact: |found| {
            complain(vec![found.owned(1)?], if found.has(2) { Complaint::Degraded } else { Complaint::Unavailable })
        },
        sample: "Cluster operator dns has been degraded for 10 minutes.",
    },
    Message {
        anchors: &["operators are still updating"],
        pattern: r"Some cluster operators are still updating: (%l)",
        fact: |found| complain(operators(found.get(1)?, true), Complaint::NotRolledOut),
        sample: "Some cluster operators are still updating: console, monitoring",
    },
    Message {
        anchors: &["not completed version change"],
        pattern: r"Cluster Operator (%o) has not completed version change after",
        fact: |found| complain(vec![found.owned(1)?], Complaint::Overdue),
        sample: "Cluster Operator dns has not completed version change after 30 minutes",
    },
    Message {
        anchors: &["Could not update", "error running apply for"],
        pattern: r#"(?:Could not update|error running apply for) (\w+) "([^\s\\"]+)?" \((?:[^()]*, )?\d+(?: of \d+\))?"#,
        fact: |found| {
            let kind = found.owned(1).filter(|kind| kind != "clusteroperator")?;
            let trouble = manifest_trouble(found);
            fact(UpdateFact::ManifestFailed(Manifest { kind: Some(kind), name: found.owned(2), trouble }))
        },
        sample: r#"Could not update role "demo/reader" (12 of 900): the object is invalid"#,
    },
    Message {
        anchors: &["Unable to apply", "Error while reconciling"],
        pattern: r"(?:Unable to apply|Error while reconciling) %v: (?:(some cluster configuration is invalid)|(the server is rejecting)|(a required extension)|(some resources could not)|(the control plane is|could not authenticate)|the update could not be applied)",
        fact: |found| {
            use ManifestTrouble::{Failed, Forbidden, Invalid, NotFound, ServerDown, TypeMissing};
            let troubles = [Invalid, Forbidden, TypeMissing, NotFound, ServerDown].into_iter().zip(1..);
            let trouble =
                troubles.into_iter().find(|(_, group)| found.has(*group)).map_or(Failed, |(trouble, _)| trouble);
            fact(UpdateFact::ManifestFailed(Manifest { kind: None, name: None, trouble }))
        },
        sample: "Unable to apply 4.16.3: the server is rejecting updates",
    },
    Message {
        anchors: &["cannot roll out", "has not yet successfully"],
        pattern: r"the workload ([\w./-]+) (?:(cannot roll out)|has not yet successfully)",
        fact: |found| workload(found, found.has(2)),
        sample: "the workload demo/web cannot roll out",
    },
    Message {
        anchors: &[
            "deployment openshift-",
            "has a replica failure",
            "is not available Minimum",
            "is Progressing=False",
        ],
        pattern: r"deployment (openshift-[\w-]+/[\w.-]+) (?:(has a replica failure|is Progressing=False|is not progressing)|is not available(?: Minimum)?)",
        fact: |found| workload(found, found.has(2)),
        sample: "deployment openshift-demo/web has a replica failure FailedCreate",
    },
    Message {
        anchors: &["startedTime", "Started Time"],
        pattern: r#"(?:startedTime|Started Time)["':\s]+(%t)["',\s]+[Ss]tate["':\s]+(Completed|Partial)(?:["',\s]+[Vv]erified["':\s]+\w+)?(?:["',\s]+[Vv]ersion["':\s]+(%v))?"#,
        fact: |found| {
            let entry = HistoryEntry {
                version: found.owned(3),
                completed: found.get(2)? == "Completed",
                started: found.time(1),
                ended: None,
            };
            fact(UpdateFact::History { entries: vec![entry], is_whole: false })
        },
        sample: "Started Time: 2024-07-01T10:00:00Z State: Partial Verified: true Version: 4.16.3",
    },
    Message {
        anchors: &["in state Initializing"],
        pattern: r"on generation \d+ in state Initializing",
        fact: |_| fact(UpdateFact::Installing),
        sample: "Running sync 4.16.3 (force=false) on generation 1 in state Initializing at attempt 0",
    },
    Message {
        anchors: &["without completing"],
        pattern: r"cluster upgrading to %v without completing (%v)",
        fact: |found| fact(UpdateFact::NeverCompleted(found.owned(1)?)),
        sample: "cluster upgrading to 4.16.3 without completing 4.16.2",
    },
    Message {
        anchors: &["cluster converging to", "cluster is updating to", "cluster upgrading to"],
        pattern: r"cluster (?:converging|is updating|upgrading) to (%v)",
        fact: |found| fact(UpdateFact::Working { version: found.owned(1), percent: None }),
        sample: "cluster converging to 4.16.3",
    },
];

/// The names in a list. Prose may follow it after a comma, so only a sure first name may be one we do not know.
fn operators(list: &str, is_sure: bool) -> Vec<String> {
    let names = list.split(',').map(str::trim).enumerate();
    let is_name = |(index, name): &(usize, &str)| is_known(name) || (is_sure && (*index == 0 || name.contains('-')));
    names.filter(is_name).map(|(_, name)| name.into()).collect()
}

fn complaint_of(words: &str) -> Complaint {
    match words {
        "reporting a failure" | "degraded" => Complaint::Degraded,
        "not available" => Complaint::Unavailable,
        "updating versions" => Complaint::Updating,
        "not declare" => Complaint::Overdue,
        _ => Complaint::NotRolledOut,
    }
}

fn complain(names: Vec<String>, complaint: Complaint) -> Option<Fact> {
    (!names.is_empty()).then(|| UpdateFact::Operators { names, complaint }.into())
}

fn workload(found: &Found, is_stuck: bool) -> Option<Fact> {
    let trouble =
        if is_stuck { ManifestTrouble::WorkloadNotProgressing } else { ManifestTrouble::WorkloadNotAvailable };
    fact(UpdateFact::ManifestFailed(Manifest { kind: Some("deployment".into()), name: found.owned(1), trouble }))
}

fn manifest_trouble(found: &Found) -> ManifestTrouble {
    const DETAILS: &[(&str, ManifestTrouble)] = &[
        ("is invalid", ManifestTrouble::Invalid),
        ("forbidden", ManifestTrouble::Forbidden),
        ("does not recognize", ManifestTrouble::TypeMissing),
        ("no matches for kind", ManifestTrouble::TypeMissing),
        ("may have been deleted", ManifestTrouble::NotFound),
        ("someone else is updating", ManifestTrouble::Conflict),
        ("the server is", ManifestTrouble::ServerDown),
        ("could not authenticate", ManifestTrouble::ServerDown),
        ("connection refused", ManifestTrouble::ServerDown),
        ("dial tcp", ManifestTrouble::ServerDown),
    ];
    let detail = found
        .after(400)
        .split("* ")
        .next()
        .filter(|rest| rest.starts_with(':') || rest.starts_with(" (*"))
        .unwrap_or_default();
    let detail = text::single_spaced(detail);
    let places = DETAILS.iter().filter_map(|(words, trouble)| Some((detail.find(words)?, *trouble)));
    places.min().map_or(ManifestTrouble::Failed, |(_, trouble)| trouble)
}
