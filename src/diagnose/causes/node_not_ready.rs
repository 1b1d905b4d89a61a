use rustc_hash::FxHashSet;

use super::{Rule, pools};
use crate::catalog::dependencies::Support;
use crate::diagnose::advice::{self, run, say};
use crate::diagnose::draft::{Depth, Draft, Tier, culprit};
use crate::diagnose::wording;
use crate::facts::{Outage, Topic, UNNAMED};
use crate::order::Order;
use crate::report::{Cause, Confidence, CulpritKind, NextStep};
use crate::timeline::{Node, Timeline};

pub const RULE: Rule = Rule {
    cause: Cause::NodeNotReady,
    meaning: "A node went away, or never came back.",
    culprit: "node",
    holds_when: "A listing, a test or a control-plane operator last found a node not ready, or the monitor called its outage unexpected.",
    not_when: "The node came back, or it is cordoned for its reboot while the update is otherwise well.",
    check,
};

fn check(timeline: &Timeline) -> Vec<Draft> {
    let mut down: Vec<_> =
        timeline.machines.nodes.values().filter_map(|node| Some((node, outage(node, timeline)?))).collect();
    down.order_by_key(|(node, how)| (node.state.name == UNNAMED, std::cmp::Reverse(*how), node.outages[0].1.cite.line));
    // A node that is not named is most likely one that is.
    if down.first().is_some_and(|(node, _)| node.state.name != UNNAMED) {
        down.retain(|(node, _)| node.state.name != UNNAMED);
    }
    let (masters, workers): (Vec<_>, Vec<_>) =
        down.into_iter().partition(|(node, _)| node.is_control_plane() == Some(true));
    let drafts: Vec<_> = [masters, workers].iter().filter_map(|nodes| draft(nodes, timeline)).collect();
    if drafts.is_empty() { by_test_alone(timeline).into_iter().collect() } else { drafts }
}

/// The surest sign that it is down, unless that is only its reboot.
fn outage(node: &Node, timeline: &Timeline) -> Option<Outage> {
    let how = node.outages.iter().map(|(how, _)| *how).max()?;
    let kubelets: FxHashSet<_> =
        timeline.machines.nodes.values().take(500).filter_map(|node| node.state.version.as_ref()).collect();
    let is_only_listing =
        timeline.operators.is_empty() && timeline.update.proof.is_none() && timeline.machines.troubles.is_empty();
    let is_rebooting = match how {
        Outage::Changed => {
            !timeline.update.is_troubled()
                && !timeline.operators.values().any(|operator| operator.lasting_fault().is_some())
        }
        Outage::Seen => node.is_updating() && (timeline.is_calm() || (is_only_listing && kubelets.len() > 1)),
        Outage::ControlPlane => {
            timeline.is_calm()
                && node.outages.iter().all(|(_, statement)| statement.speaker.is_some() || node.is_updating())
        }
        Outage::AfterCordon { .. } | Outage::Unexpected => false,
    };
    (!is_rebooting).then_some(how)
}

fn draft(nodes: &[(&Node, Outage)], timeline: &Timeline) -> Option<Draft> {
    let &(node, how) = nodes.first()?;
    let name = Some(&*node.state.name).filter(|name| *name != UNNAMED);
    let (is_master, subject) = (node.is_control_plane(), wording::named("node", name));
    let role = if is_master == Some(true) { wording::named("control-plane node", name) } else { subject.clone() };
    let (title, story, reason) = match how {
        Outage::AfterCordon { .. } => {
            ("never came back", "was cordoned for its update, then went unreachable and never came back", "NotReady")
        }
        Outage::Unexpected => (
            "went NotReady unexpectedly",
            "went NotReady while it was neither cordoned nor updating",
            "UnexpectedNotReady",
        ),
        _ if node.is_updating() => ("is not ready", "was cordoned for its update and is not ready", "NotReady"),
        _ => ("is not ready", "is not ready, and nothing shows that it came back", "NotReady"),
    };
    let others: Vec<_> = nodes[1..].iter().map(|(node, _)| &*node.state.name).filter(|name| *name != UNNAMED).collect();
    let summary = format!("{role} {story}.{}", wording::likewise(&others));
    let has_own_error =
        timeline.machines.troubles.iter().any(|trouble| name.is_some() && trouble.node.as_deref() == name);
    let depth = if is_master == Some(true) && !has_own_error { Depth::ControlPlaneNode } else { Depth::WorkerNode };
    let mut signs: Vec<_> = node.outages.iter().collect();
    signs.order_by_key(|(how, _)| std::cmp::Reverse(*how));
    let base = pools::holding(
        pools::pool_of(name, timeline),
        timeline,
        Draft::in_cluster(RULE.cause, timeline, depth, format!("{subject} {title}"), summary),
    );
    let is_by_test = how == Outage::Unexpected && base.tier == Tier::Standing;
    Some(Draft {
        culprit: culprit(CulpritKind::Node, name),
        tier: if is_by_test { Tier::Invariant } else { base.tier },
        state: "not ready",
        confidence: match how {
            _ if signs.len() > 1 && name.is_some() => Confidence::High,
            Outage::Changed | Outage::Seen if node.is_updating() || how == Outage::Changed => Confidence::Low,
            _ => Confidence::Medium,
        },
        cites: signs
            .chunk_by(|one, next| one.0 == next.0)
            .map(|alike| alike[0])
            .map(|(_, statement)| statement.cite.clone())
            .collect(),
        steps: steps(name),
        missing: name.is_none().then(advice::paste_nodes),
        operator: None,
        reason: Some(reason.into()),
        component: Some("Node / Kubelet".into()),
        search_terms: vec![
            if how == Outage::Unexpected {
                "unexpected node not ready"
            } else if is_master == Some(true) {
                "NodeControllerDegraded"
            } else {
                "NodeNotReady"
            }
            .into(),
        ],
        undermines: [Support::Nodes]
            .into_iter()
            .chain((is_master != Some(false)).then_some(Support::ControlPlaneNodes))
            .collect(),
        blocks_update: base.blocks_update && is_master != Some(true),
        ..base
    })
}

fn by_test_alone(timeline: &Timeline) -> Option<Draft> {
    let case = timeline.tests.blocking().find(|case| case.topic == Topic::NodesReady)?;
    let summary = "The check that all nodes are ready failed. It does not say here which node was not.".into();
    Some(Draft {
        confidence: Confidence::Low,
        cites: vec![case.cite.clone()],
        steps: steps(None),
        missing: Some(advice::paste_nodes()),
        reason: Some("NotReady".into()),
        component: Some("Node / Kubelet".into()),
        search_terms: vec![case.name.clone()],
        undermines: vec![Support::Nodes, Support::ControlPlaneNodes],
        ..Draft::in_cluster(RULE.cause, timeline, Depth::WorkerNode, "A node is not ready".into(), summary)
    })
}

fn steps(node: Option<&str>) -> Vec<NextStep> {
    let console = say(
        "If the kubelet does not answer, read the machine's serial console. The node may not have booted, or have no network.",
    );
    let Some(node) = node else {
        return vec![run("Find the node that is not ready.", "oc get nodes -o wide", &[]), console];
    };
    vec![
        run("Read the node's conditions, taints and events.", "oc describe node/{}", &[node])
            .in_artifact("gather-extra/artifacts/nodes.json"),
        run("Read its kubelet's journal.", "oc adm node-logs {} -u kubelet", &[node])
            .in_artifact(format!("gather-extra/artifacts/nodes/{node}/journal")),
        console,
    ]
}
