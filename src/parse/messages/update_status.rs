//! What `oc adm upgrade`, its `status` and must-gather say of the update as a whole.

use super::{Message, fact};
use crate::facts::{Complaint, MachineFact, Milestone, Outage, UpdateFact};
use crate::report::PoolState;
use crate::time::{HOUR, MINUTE};

pub const MESSAGES: &[Message] = &[
    Message {
        anchors: &["upgrade is in progress", "Requesting update to", "Requested update to"],
        pattern: r"An upgrade is in progress|Request(?:ing|ed) update to (?:release image )?(%v)",
        fact: |found| fact(UpdateFact::Working { version: found.owned(1), percent: None }),
        sample: "Requested update to 4.16.3",
    },
    Message {
        anchors: &["Assessment:"],
        pattern: r"Assessment: (?:(Stalled)|Progressing)",
        fact: |found| {
            fact(if found.has(1) { UpdateFact::Stalled } else { UpdateFact::Working { version: None, percent: None } })
        },
        sample: "Assessment:      Stalled",
    },
    Message {
        anchors: &["Target Version:", "ClusterVersion:"],
        pattern: r#"Target Version: (%v) \(from (?:incomplete )?(%v)|ClusterVersion: Updating to "(%v)" from "(%v)""#,
        fact: |found| {
            fact(UpdateFact::Versions {
                from: found.owned(2).or(found.owned(4)),
                to: found.owned(1).or(found.owned(3)),
            })
        },
        sample: r#"ClusterVersion: Updating to "4.16.3" from "4.16.2" for 2 hours"#,
    },
    Message {
        anchors: &["ClusterVersion:"],
        pattern: r#"ClusterVersion: Updating to "%v" (?:from "%v" )?for (?:(\d+ \w+)|(About an hour)|About a minute)"#,
        fact: |found| fact(UpdateFact::Age(found.duration(1).unwrap_or(if found.has(2) { HOUR } else { MINUTE }))),
        sample: r#"ClusterVersion: Updating to "4.16.3" from "4.16.2" for 17 hours: Working"#,
    },
    Message {
        anchors: &["ClusterVersion:"],
        pattern: r#"ClusterVersion: (?:Stable at "(%v)"|Installing ")"#,
        fact: |found| fact(found.owned(1).map_or(UpdateFact::Installing, UpdateFact::AtVersion)),
        sample: r#"ClusterVersion: Stable at "4.16.3""#,
    },
    Message {
        anchors: &["Duration:"],
        pattern: r"Duration: (%d) \(Est\. Time",
        fact: |found| fact(UpdateFact::Age(found.duration(1)?)),
        sample: "Duration:        1h59m (Est. Time Remaining: N/A)",
    },
    Message {
        anchors: &["Completion:"],
        pattern: r"Completion: (\d\d?)% \(\d+ operators",
        fact: |found| fact(UpdateFact::Working { version: None, percent: found.number(1) }),
        sample: "Completion:      97% (32 operators updated, 1 updating, 0 waiting)",
    },
    Message {
        anchors: &["Completion:"],
        pattern: r"Updating: (%l) Completion:",
        fact: |found| {
            let names = found.get(1)?.split(',').map(|name| name.trim().into()).collect();
            fact(UpdateFact::Operators { names, complaint: Complaint::Updating })
        },
        sample: "Updating:        etcd, kube-apiserver\nCompletion:      3%",
    },
    Message {
        anchors: &["successfully completed at"],
        pattern: r"Update to %v successfully completed at",
        fact: |_| fact(UpdateFact::Reached(Milestone::ControlPlaneDone)),
        sample: "Update to 4.16.3 successfully completed at 2024-07-01T10:00:00Z",
    },
    Message {
        anchors: &["Previous update to"],
        pattern: r"Previous update to (%v) never completed",
        fact: |found| fact(UpdateFact::NeverCompleted(found.owned(1)?)),
        sample: "Previous update to 4.16.2 never completed, last complete update was 4.16.1",
    },
    Message {
        anchors: &["cluster is not updating"],
        pattern: r"The cluster is not updating",
        fact: |_| fact(UpdateFact::Idle),
        sample: "The cluster is not updating.",
    },
    Message {
        anchors: &["in a paused pool"],
        pattern: r"nodes in a paused pool '(%n)'",
        fact: |found| {
            fact(MachineFact::Pool(PoolState { name: found.owned(1)?, paused: true, ..PoolState::default() }))
        },
        sample: "Outdated nodes in a paused pool 'worker' will not be updated",
    },
    Message {
        anchors: &["is degraded", "is not ready"],
        pattern: r"(?:Message:|Update Stalled|Update Speed)%gNode (%n) is (?:(degraded)|not ready)",
        fact: |found| match found.has(2) {
            true => fact(MachineFact::NodeDegraded(found.owned(1)?)),
            false => fact(MachineFact::NodeDown { node: found.owned(1), how: Outage::Seen }),
        },
        sample: "-   Error   Update Stalled   Node worker-a is degraded",
    },
    Message {
        anchors: &["connect to the server", "connection to the server"],
        pattern: r"Unable to connect to the server|The connection to the server \S+ was refused",
        fact: |_| fact(UpdateFact::ApiUnreachable),
        sample: "Unable to connect to the server: EOF",
    },
];
