//! The upgrade test's progress, and the ways it gives up.

use super::{Message, fact};
use crate::facts::{CaseResult, MachineFact, Milestone, Stage, TestFact, Topic, UpdateFact};
use crate::report::PoolState;

pub const MESSAGES: &[Message] = &[
    Message {
        anchors: &["Starting upgrade to"],
        pattern: r"Starting upgrade to version=",
        fact: |_| fact(UpdateFact::Reached(Milestone::Started)),
        sample: "Starting upgrade to version=4.16.3 image=registry.example/release:4.16.3",
    },
    Message {
        anchors: &["acknowledged upgrade"],
        pattern: r"Cluster version operator acknowledged upgrade request",
        fact: |_| fact(UpdateFact::Reached(Milestone::Acknowledged)),
        sample: "Cluster version operator acknowledged upgrade request",
    },
    Message {
        anchors: &["Completed upgrade", "Completed aborted", "Waiting on pools"],
        pattern: r"Completed (aborted )?upgrade to %v|Waiting on pools to be upgraded",
        fact: |found| {
            fact(UpdateFact::Reached(if found.has(1) { Milestone::ControlPlaneDone } else { Milestone::AwaitingPools }))
        },
        sample: "Completed upgrade to 4.16.3",
    },
    Message {
        anchors: &["All pools completed"],
        pattern: r"All pools completed upgrade",
        fact: |_| fact(UpdateFact::Reached(Milestone::Complete)),
        sample: "All pools completed upgrade",
    },
    Message {
        anchors: &["Instructing the cluster"],
        pattern: r"Instructing the cluster to return to",
        fact: |_| fact(UpdateFact::Reached(Milestone::RollingBack)),
        sample: "Instructing the cluster to return to 4.16.2 / registry.example/release:4.16.2",
    },
    Message {
        anchors: &["is still reporting", "is paused,"],
        pattern: r"Pool (%n) is (?:still reporting \(Updated: \w+, Updating: (\w+), Degraded: (\w+)|paused,)",
        fact: |found| {
            let (updating, degraded) = (found.number(2), found.number(3));
            fact(MachineFact::Pool(PoolState {
                name: found.owned(1)?,
                updating,
                degraded,
                paused: !found.has(2),
                ..PoolState::default()
            }))
        },
        sample: "Pool worker is still reporting (Updated: false, Updating: true, Degraded: false)",
    },
    Message {
        anchors: &["acknowledge"],
        pattern: r"Cluster did not acknowledge request to upgrade|Timed out waiting (?:\S+ minutes )?for cluster to acknowledge upgrade|failed to acknowledge version",
        fact: |_| fact(UpdateFact::GaveUp(Stage::Acknowledgement)),
        sample: "Cluster did not acknowledge request to upgrade in a reasonable time",
    },
    Message {
        anchors: &["Cluster did not complete", "failed to reach cluster"],
        pattern: r"Cluster did not complete (?:aborted )?upgrade|failed to reach cluster version",
        fact: |_| fact(UpdateFact::GaveUp(Stage::ControlPlane)),
        sample: "Cluster did not complete upgrade: timed out waiting for the condition",
    },
    Message {
        anchors: &["Pools did not complete", "failed to upgrade nodes"],
        pattern: r"Pools did not complete upgrade|failed to upgrade nodes",
        fact: |_| fact(UpdateFact::GaveUp(Stage::Pools)),
        sample: "Pools did not complete upgrade: timed out waiting for the condition",
    },
    Message {
        anchors: &["pool should be updated before", "master was updating after"],
        pattern: r#"the "master" pool should be updated before the CVO|master was updating after cluster version"#,
        fact: |_| fact(UpdateFact::GaveUp(Stage::MasterPoolFirst)),
        sample: r#"the "master" pool should be updated before the CVO reports available at the new version"#,
    },
    Message {
        anchors: &["did not settle", "failed to settle operators"],
        pattern: r"ClusterOperators did not settle|failed to settle operators",
        fact: |_| fact(UpdateFact::GaveUp(Stage::Settling)),
        sample: "ClusterOperators did not settle:",
    },
    Message {
        anchors: &["took too long:"],
        pattern: r"upgrade to \S+ took too long: [\d.]+ minutes",
        fact: |found| {
            let name = "[sig-cluster-lifecycle] cluster upgrade should complete in a reasonable time".into();
            fact(TestFact::Case {
                name,
                result: CaseResult::AttemptFailed,
                topic: Topic::Other,
                message: found.words(0),
            })
        },
        sample: "upgrade to registry.example/release:4.16.3 took too long: 91.50 minutes",
    },
    Message {
        anchors: &["is still being upgraded"],
        pattern: r"cluster is still being upgraded",
        fact: |_| fact(UpdateFact::Working { version: None, percent: None }),
        sample: "cluster is still being upgraded: registry.example/release@sha256:ab",
    },
];
