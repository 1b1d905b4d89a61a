use super::{Rule, pools};
use crate::catalog::operators::MACHINE_CONFIG;
use crate::diagnose::advice::{self, run, say};
use crate::diagnose::draft::{Depth, Draft, culprit};
use crate::diagnose::wording;
use crate::facts::{Cite, ConfigError, MachineFact, UNNAMED};
use crate::report::{Cause, Confidence, CulpritKind, NextStep, SubjectKind};
use crate::timeline::Timeline;

pub const RULE: Rule = Rule {
    cause: Cause::PoolDegraded,
    meaning: "A machine config or OS image cannot be rendered or applied.",
    culprit: "node, else pool",
    holds_when: "A node's daemon or the render controller reports an error, or a pool was last seen degraded.",
    not_when: "The daemon got past the error, or the error is a blocked drain or a failed pull, which are causes of their own.",
    check,
};

fn check(timeline: &Timeline) -> Vec<Draft> {
    by_error(timeline).or_else(|| by_state(timeline)).into_iter().collect()
}

/// The pool last said to be degraded, and where.
fn degraded_pool<'a>(timeline: &'a Timeline) -> Option<(Option<&'a str>, &'a Cite)> {
    let listed = timeline.machines.pools.iter().filter(|(_, pool)| pool.state.degraded == Some(true));
    let listed =
        listed.filter_map(|(name, pool)| Some((Some(&**name).filter(|name| *name != UNNAMED), pool.cite.as_ref()?)));
    let awaited = timeline.machines.troubles.iter().rev().filter_map(|trouble| match &trouble.fact {
        MachineFact::PoolAwaited { pool, degraded: true } => Some((pool.as_deref(), &trouble.cite)),
        _ => None,
    });
    // machine-config names the pool that holds the update, which a listing of several does not.
    awaited.chain(listed).min_by_key(|(name, _)| name.is_none())
}

fn by_error(timeline: &Timeline) -> Option<Draft> {
    let troubles = &timeline.machines.troubles;
    let errors = troubles.iter().filter_map(|trouble| match &trouble.fact {
        MachineFact::ConfigFailed { error, pool, detail } => {
            Some((*error, pool.as_deref(), detail.as_deref(), trouble))
        }
        MachineFact::NodeDegraded(_) => Some((ConfigError::Other, None, None, trouble)),
        _ => None,
    });
    let (error, _, detail, trouble) =
        errors.clone().min_by_key(|(error, .., trouble)| (*error, trouble.node.is_none()))?;
    let alike: Vec<_> = [trouble]
        .into_iter()
        .chain(errors.clone().filter(|(other, ..)| *other == error).map(|(.., trouble)| trouble))
        .collect();
    let (node, others) = if error == ConfigError::Render { (None, Vec::new()) } else { pools::nodes_of(&alike) };
    let by_speaker = trouble.speaker.as_ref().and_then(|speaker| speaker.name_as(SubjectKind::Pool));
    let pool = by_speaker
        .or(errors.clone().find_map(|(_, pool, ..)| pool))
        .or(degraded_pool(timeline).and_then(|(name, _)| name));
    let (what, reason, advice) = describe(error, detail);
    let subject =
        if node.is_some() || pool.is_none() { wording::named("node", node) } else { wording::named("pool", pool) };
    let title = format!(
        "{subject} cannot {}",
        if error == ConfigError::Render { "render its machine config" } else { "apply its machine config" }
    );
    let summary = format!("{subject} is degraded: {what}.{}", wording::likewise(&others));
    let draft = Draft {
        culprit: culprit(CulpritKind::Node, node).or(culprit(CulpritKind::Pool, pool)),
        state: "degraded",
        confidence: if error != ConfigError::Other && node.is_some() { Confidence::High } else { Confidence::Medium },
        cites: [&trouble.cite].into_iter().chain(degraded_pool(timeline).map(|(_, cite)| cite)).cloned().collect(),
        steps: vec![say(advice), advice::read_daemon_log(node), describe_pool(pool)],
        missing: (node.is_none() && error != ConfigError::Render).then(|| advice::paste_pool(pool)),
        reason: Some(reason.into()),
        search_terms: vec![search_words(error).into()],
        ..Draft::in_cluster(RULE.cause, timeline, Depth::NodeConfig, title, summary)
    };
    Some(pools::holding(pool.map(Into::into).or(pools::pool_of(node, timeline)), timeline, draft))
}

fn by_state(timeline: &Timeline) -> Option<Draft> {
    let (pool, cite) = degraded_pool(timeline)?;
    let subject = wording::named("pool", pool);
    let summary =
        format!("{subject} is degraded, so its nodes cannot be updated. Nothing here gives the error behind that.");
    let draft = Draft {
        culprit: culprit(CulpritKind::Pool, pool).or(culprit(CulpritKind::Operator, Some(MACHINE_CONFIG))),
        state: "degraded",
        cites: vec![cite.clone()],
        steps: vec![describe_pool(pool), advice::read_daemon_log(None)],
        missing: Some(advice::paste_pool(pool)),
        reason: Some("RequiredPoolsFailed".into()),
        search_terms: vec!["syncRequiredMachineConfigPools".into(), "pool degraded: true".into()],
        ..Draft::in_cluster(RULE.cause, timeline, Depth::Pool, format!("{subject} is degraded"), summary)
    };
    Some(pools::holding(pool.map(Into::into), timeline, draft))
}

fn describe_pool(pool: Option<&str>) -> NextStep {
    let text = "The pool's NodeDegraded and RenderDegraded conditions name each node at fault and its error.";
    let step = pool.map_or_else(
        || run(text, "oc describe machineconfigpools", &[]),
        |pool| run(text, "oc describe machineconfigpool/{}", &[pool]),
    );
    step.in_artifact("gather-extra/artifacts/machineconfigpools.json")
}

/// What went wrong, the signature's reason, and the first thing to do.
fn describe(error: ConfigError, detail: Option<&str>) -> (String, &'static str, &'static str) {
    let (what, reason, advice) = match error {
        ConfigError::FileDrift => (
            format!("{} on disk differs from the machine config", detail.unwrap_or("a file")),
            "ContentMismatch",
            "Find out what changed the file on the node. Put it back, or move the change into a MachineConfig.",
        ),
        ConfigError::WrongOsImage => (
            "it booted into another OS image than the one it was given".into(),
            "OSImageMismatch",
            "Read the journal of ostree-finalize-staged from the boot before, which says why the new image was not used.",
        ),
        ConfigError::MissingConfig => (
            format!("it refers to {}, which does not exist", detail.unwrap_or("a config")),
            "RenderedConfigNotFound",
            "Compare the node's currentConfig annotation with the rendered configs that exist. One was deleted, or the install rendered another.",
        ),
        ConfigError::Irreconcilable => (
            "the new config changes something that cannot change after install".into(),
            "Unreconcilable",
            "Find and undo the MachineConfig that makes that change.",
        ),
        ConfigError::Render => (
            "its machine configs cannot be merged into one".into(),
            "RenderFailed",
            "Find and correct the MachineConfig that the error names.",
        ),
        ConfigError::OsUpdate => (
            "rpm-ostree cannot move it to the new OS image".into(),
            "OSUpdateFailed",
            "Read rpm-ostree's own error in the quoted line. Layered packages and a full disk are common causes.",
        ),
        ConfigError::OnDiskState => (
            "what is on its disk is not what its config says".into(),
            "OnDiskState",
            "The daemon's log names the file or OS image that differs.",
        ),
        ConfigError::Other => (
            "its machine config daemon reports an error".into(),
            "NodeDegraded",
            "Read the node's machineconfiguration.openshift.io/reason annotation for the error.",
        ),
    };
    (what, reason, advice)
}

fn search_words(error: ConfigError) -> &'static str {
    match error {
        ConfigError::FileDrift => "mismatch for file",
        ConfigError::WrongOsImage => "expected target osImageURL",
        ConfigError::MissingConfig => "machineconfig.machineconfiguration.openshift.io",
        ConfigError::Irreconcilable => "can't reconcile config",
        ConfigError::Render => "Failed to render configuration for pool",
        ConfigError::OsUpdate => "failed to update OS to",
        ConfigError::OnDiskState => "unexpected on-disk state",
        ConfigError::Other => "nodes are reporting degraded status on sync",
    }
}
