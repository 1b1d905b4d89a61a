use super::{Rule, pools};
use crate::diagnose::advice::{self, MACHINE_CONFIG_NAMESPACE, run, say};
use crate::diagnose::draft::{Depth, Draft, culprit};
use crate::diagnose::wording;
use crate::facts::{MachineFact, Pod};
use crate::report::{Cause, Confidence, CulpritKind, NextStep};
use crate::timeline::Timeline;

pub const RULE: Rule = Rule {
    cause: Cause::DrainBlocked,
    meaning: "A pod cannot be evicted, so a node cannot be updated.",
    culprit: "node, else the pod",
    holds_when: "A drain failed or timed out, or an eviction was refused and never went through.",
    not_when: "The pod was evicted on a later try, or the update is young and well and the drain has not timed out.",
    check,
};

fn check(timeline: &Timeline) -> Vec<Draft> {
    let is_of_drain =
        |fact: &MachineFact| matches!(fact, MachineFact::DrainFailed { .. } | MachineFact::EvictionRefused { .. });
    let troubles: Vec<_> = timeline.machines.troubles.iter().filter(|trouble| is_of_drain(&trouble.fact)).collect();
    let has_failed =
        troubles.iter().any(|trouble| !matches!(trouble.fact, MachineFact::EvictionRefused { gave_up: false, .. }));
    if troubles.is_empty() || (!has_failed && timeline.is_calm() && timeline.update.age_ms.is_some()) {
        return Vec::new();
    }
    let (node, others) = pools::nodes_of(&troubles);
    let refusals = troubles.iter().rev().filter_map(|trouble| match &trouble.fact {
        MachineFact::EvictionRefused { pod, by_budget, .. } => Some((pod, *by_budget, &trouble.cite)),
        _ => None,
    });
    let refusal = refusals.min_by_key(|(_, by_budget, _)| !by_budget);
    let pod = refusal.map(|(pod, ..)| pod.path());
    let why = match (&pod, refusal) {
        (Some(pod), Some((_, true, _))) => format!(": a PodDisruptionBudget does not let pod {pod} be evicted"),
        (Some(pod), _) => format!(": pod {pod} cannot be evicted"),
        _ => ", so it cannot be updated".into(),
    };
    let subject = wording::named("node", node);
    let title = match (node, &pod) {
        (None, Some(pod)) => format!("Pod {pod} blocks a node's drain"),
        _ => format!("{subject} cannot be drained"),
    };
    let summary = format!("{subject} cannot be drained{why}.{}", wording::likewise(&others));
    let failure = troubles
        .iter()
        .find(|trouble| matches!(trouble.fact, MachineFact::DrainFailed { .. }) && trouble.node.as_deref() == node);
    let draft = Draft {
        culprit: culprit(CulpritKind::Node, node).or(culprit(CulpritKind::Resource, pod.as_deref())),
        state: if node.is_some() { "cannot be drained" } else { "cannot be evicted" },
        confidence: match (has_failed, troubles.len()) {
            (true, _) if node.is_some() => Confidence::High,
            (false, 1) => Confidence::Low,
            _ => Confidence::Medium,
        },
        cites: failure
            .map(|trouble| &trouble.cite)
            .into_iter()
            .chain(refusal.map(|(.., cite)| cite))
            .cloned()
            .collect(),
        steps: steps(refusal.map(|(pod, ..)| pod)),
        missing: node.is_none().then(advice::paste_nodes),
        reason: Some("FailedToDrain".into()),
        search_terms: vec![if has_failed { "failed to drain node" } else { "error when evicting pod" }.into()],
        ..Draft::in_cluster(RULE.cause, timeline, Depth::Drain, title, summary)
    };
    vec![pools::holding(pools::pool_of(node, timeline), timeline, draft)]
}

fn steps(pod: Option<&Pod>) -> Vec<NextStep> {
    let budgets = "Look for a PodDisruptionBudget that allows no disruptions.";
    let located = pod.and_then(|pod| Some((&*pod.name, pod.namespace.as_deref()?)));
    let [first, second] = match located {
        Some((name, namespace)) => [
            run(budgets, "oc get poddisruptionbudgets -n {}", &[namespace]),
            run(
                "See whether the pod is unready, or stuck terminating.",
                "oc describe pod/{} -n {}",
                &[name, namespace],
            ),
        ],
        None => [
            run(
                "The controller's log names the pod that will not go.",
                "oc logs -n {} deployment/machine-config-controller",
                &[MACHINE_CONFIG_NAMESPACE],
            )
            .in_artifact("gather-extra/artifacts/pods/"),
            run(budgets, "oc get poddisruptionbudgets -A", &[]),
        ],
    };
    vec![
        first,
        second,
        say(
            "Give the workload another healthy replica, or have its owner relax the budget. The drain then goes on by itself.",
        ),
    ]
}
