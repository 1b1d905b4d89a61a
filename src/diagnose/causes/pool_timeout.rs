use super::{Rule, pools};
use crate::catalog::operators::MACHINE_CONFIG;
use crate::diagnose::advice::{self, run};
use crate::diagnose::draft::{Depth, Draft, culprit};
use crate::diagnose::wording;
use crate::facts::{MachineFact, Stage};
use crate::report::{Cause, CulpritKind};
use crate::timeline::Timeline;

pub const RULE: Rule = Rule {
    cause: Cause::PoolTimeout,
    meaning: "A pool never finished, and shows no error.",
    culprit: "pool",
    holds_when: "The upgrade test or machine-config timed out waiting for a pool, or the update is stuck on machine-config while a pool is updating.",
    not_when: "The pool is only still updating, or something beneath it explains the wait.",
    check,
};

fn check(timeline: &Timeline) -> Vec<Draft> {
    let gave_up = timeline.update.gave_up.as_ref().filter(|(stage, _)| *stage == Stage::Pools).map(|(_, cite)| cite);
    let machine_config = timeline.operators.get(MACHINE_CONFIG);
    let is_tolerated =
        machine_config.is_some_and(|operator| operator.fault.is_some() && operator.lasting_fault().is_none());
    let awaited =
        timeline.machines.troubles.iter().rev().filter(|_| !is_tolerated).filter_map(|trouble| match &trouble.fact {
            MachineFact::PoolAwaited { pool, degraded: false } => Some((pool.as_deref(), &trouble.cite)),
            _ => None,
        });
    let is_waited_for = gave_up.is_some()
        || machine_config.is_some_and(|operator| operator.blocks_update)
        || awaited.clone().next().is_some();
    let updating =
        timeline.machines.pools.iter().filter(|(_, pool)| is_waited_for && pool.state.updating == Some(true));
    let updating = updating.filter_map(|(name, pool)| Some((Some(&**name), pool.cite.as_ref()?)));
    let Some((pool, cite)) =
        awaited.chain(updating).chain(gave_up.map(|cite| (None, cite))).min_by_key(|(name, _)| name.is_none())
    else {
        return Vec::new();
    };
    let subject = wording::named("pool", pool);
    let state = pool.and_then(|pool| timeline.machines.pools.get(pool)).map(|pool| &pool.state);
    let counts = state
        .and_then(|state| Some(format!(", with {} of {} nodes updated", state.updated_machines?, state.machines?)));
    let cordoned: Vec<_> =
        timeline.machines.nodes.values().filter(|node| node.is_updating()).map(|node| &node.state.name).collect();
    let lead = if cordoned.is_empty() {
        String::new()
    } else {
        format!(" It was last at work on {}.", wording::list(&cordoned))
    };
    let summary =
        format!("{subject} did not finish updating in time{}, and shows no error.{lead}", counts.unwrap_or_default());
    let find_node = run("Find the node that is cordoned or not ready.", "oc get nodes -o wide", &[])
        .in_artifact("gather-extra/artifacts/nodes.json");
    let draft = Draft {
        culprit: culprit(CulpritKind::Pool, pool),
        state: "never finished",
        cites: [cite].into_iter().chain(gave_up).cloned().collect(),
        steps: vec![find_node, advice::read_daemon_log(cordoned.first().map(|name| &***name))],
        missing: Some(advice::paste_nodes()),
        reason: Some("PoolTimeout".into()),
        search_terms: vec![
            if gave_up.is_some() { "Pools did not complete upgrade" } else { "syncRequiredMachineConfigPools" }.into(),
        ],
        ..Draft::in_cluster(
            RULE.cause,
            timeline,
            Depth::PoolWait,
            format!("{subject} never finished updating"),
            summary,
        )
    };
    vec![pools::holding(pool.map(Into::into), timeline, draft)]
}
