//! The report's account of the job, the phases, and how operators, pools, nodes and tests were left.

use super::draft::Tier;
use crate::catalog::operators::{MACHINE_CONFIG, run_level};
use crate::facts::{CaseResult, CiPhase, Milestone, OperatorVersion, Stage, UNNAMED, UpdateFact};
use crate::order::Order;
use crate::report::{Cause, Job, OperatorState, OperatorUpdate, Outcome, Phase, PhaseName, PhaseState, Progress};
use crate::report::{NodeState, Test, TestResult, UpgradeState, Verdict};
use crate::time::{MINUTE, Time};
use crate::timeline::{Case, Course, Operator, Timeline};

pub fn job(timeline: &Timeline) -> Job {
    let job = &timeline.job;
    Job {
        name: job.name.clone(),
        build_id: job.build_id.clone(),
        url: job.url.clone(),
        started: job.started.map(Time::text),
        duration_ms: job.duration_ms,
        failed_step: job.failed_step.as_ref().map(|step| step.name.clone()),
    }
}

pub fn tests(timeline: &Timeline) -> Vec<Test> {
    let result = |result| match result {
        CaseResult::Flaked => TestResult::Flaked,
        CaseResult::Informing => TestResult::Informing,
        CaseResult::Failed | CaseResult::AttemptFailed => TestResult::Failed,
    };
    let test = |case: &Case| Test {
        name: case.name.clone(),
        result: result(case.result),
        message: case.message.clone(),
        source: case.cite.source.to_string(),
        line: case.cite.line,
    };
    let mut tests: Vec<_> = timeline.tests.cases.iter().map(test).collect();
    tests.order_by_key(|test| test.result);
    tests
}

pub fn progress(timeline: &Timeline, verdict: &Verdict) -> Progress {
    let update = &timeline.update;
    let named = timeline.operators.iter().filter(|(name, _)| *name != UNNAMED);
    let mut operators: Vec<_> = named.map(|(name, operator)| operator_state(name, operator, timeline)).collect();
    operators.order_by_key(|operator| operator.run_level);
    let nodes = timeline.machines.nodes.values().filter(|node| node.state.name != UNNAMED);
    Progress {
        from: update.from.clone(),
        to: update.to.clone(),
        started: update.started.map(Time::text),
        duration_ms: update.age_ms.filter(|&ms| ms > 0),
        percent: update.percent,
        phases: phases(timeline, verdict),
        operators,
        pools: timeline.machines.pools.values().map(|pool| pool.state.clone()).collect(),
        nodes: nodes.map(|node| NodeState { control_plane: node.is_control_plane(), ..node.state.clone() }).collect(),
    }
}

pub fn update_of(operator: &Operator, timeline: &Timeline) -> OperatorUpdate {
    let (version, target) = (operator.version.as_ref().map(|(version, _)| version), timeline.update.to.as_ref());
    match (version, target.filter(|target| !target.contains('/'))) {
        _ if operator.complaint.is_some() && timeline.update.is_running() => OperatorUpdate::Awaited,
        _ if operator.is_updated || matches!(timeline.update.course, Course::ControlPlaneDone | Course::Complete) => {
            OperatorUpdate::Done
        }
        (Some(OperatorVersion::New), _) => OperatorUpdate::Done,
        (Some(OperatorVersion::Named(own)), Some(target)) if own == target => OperatorUpdate::Done,
        (Some(OperatorVersion::Old), _) | (Some(OperatorVersion::Named(_)), Some(_)) => OperatorUpdate::Pending,
        _ => OperatorUpdate::Unknown,
    }
}

fn operator_state(name: &str, operator: &Operator, timeline: &Timeline) -> OperatorState {
    let version = operator.version.as_ref().and_then(|(version, _)| match version {
        OperatorVersion::None => None,
        OperatorVersion::Old => timeline.update.from.clone(),
        OperatorVersion::New => timeline.update.to.clone(),
        OperatorVersion::Named(version) => Some(version.clone()),
    });
    OperatorState {
        name: name.into(),
        run_level: run_level(name),
        version,
        update: update_of(operator, timeline),
        update_duration_ms: operator.update_ended.zip(operator.update_began).map(|(end, start)| end.since(start)),
        available: operator.available,
        progressing: operator.progressing,
        degraded: operator.degraded,
    }
}

/// The phase that a running or stuck update is in.
fn update_phase(timeline: &Timeline) -> PhaseName {
    let awaits_nodes = timeline.operators.get(MACHINE_CONFIG).is_some_and(|operator| operator.complaint.is_some());
    match timeline.update.gave_up {
        Some((Stage::Acknowledgement, _)) => PhaseName::Release,
        _ if awaits_nodes
            || timeline.spans.machine_config.is_some()
            || timeline.update.course == Course::ControlPlaneDone =>
        {
            PhaseName::Nodes
        }
        _ => PhaseName::Operators,
    }
}

fn phases(timeline: &Timeline, verdict: &Verdict) -> Vec<Phase> {
    use PhaseName::{Gather, Install, Nodes, Operators, Release, Setup, Tests};
    let job = &timeline.job;
    let step_phase = job.failed_step.as_ref().and_then(|step| step.phase);
    let has_upgrade = verdict.upgrade != UpgradeState::Unknown;
    let reached = match (verdict.cause, verdict.upgrade) {
        (Some(Cause::ReleaseRejected), _) => Some(Release),
        (_, UpgradeState::InProgress | UpgradeState::Stuck) => Some(update_phase(timeline)),
        _ if timeline.is_install() => Some(Install),
        _ if verdict.outcome != Outcome::Failed => None,
        _ if step_phase == Some(CiPhase::Post) => Some(Gather),
        (Some(Cause::CiInfrastructure), _) if step_phase.is_none() => Some(Setup),
        (_, _) if step_phase == Some(CiPhase::Pre) => Some(if job.installed.is_some() { Install } else { Setup }),
        (_, UpgradeState::NotStarted) if step_phase.is_some() => Some(Release),
        _ => (timeline.tests.are_known() || step_phase.is_some()).then_some(Tests),
    };
    let is_done = verdict.outcome == Outcome::Succeeded
        || matches!(verdict.upgrade, UpgradeState::Completed | UpgradeState::RolledBack);
    let is_shown = |name: PhaseName| match name {
        Setup | Gather => job.is_known(),
        Install => job.is_known() || timeline.is_install(),
        Release | Operators | Nodes => has_upgrade,
        Tests => job.is_known() || (has_upgrade && timeline.tests.are_known()),
    };
    let state = |name: PhaseName| match reached {
        Some(reached) if name == reached && verdict.outcome == Outcome::Failed => PhaseState::Failed,
        Some(reached) if name == reached => PhaseState::Running,
        // Gathering runs whatever failed before it.
        Some(_) if name == Gather && job.phase == Some(CiPhase::Post) => PhaseState::Done,
        Some(reached) if name > reached => PhaseState::NotReached,
        Some(_) => PhaseState::Done,
        None if is_done && (name <= Nodes || verdict.outcome == Outcome::Succeeded) => PhaseState::Done,
        None => PhaseState::Unknown,
    };
    PhaseName::ALL
        .iter()
        .copied()
        .filter(|name| is_shown(*name))
        .map(|name| Phase { name, state: state(name) })
        .collect()
}

/// How far the upgrade got, given the tier and cause of the first finding.
pub fn upgrade_state(timeline: &Timeline, first: Option<(Tier, Cause)>) -> UpgradeState {
    let update = &timeline.update;
    let step = timeline.job.failed_step.as_ref();
    let is_of_machines = matches!(first, Some((_, Cause::DrainBlocked | Cause::PoolDegraded | Cause::PoolTimeout)));
    // A pool that began after the update had ended is applying some other change.
    let is_from_update = |since: Option<Time>| since.zip(update.ended).is_none_or(|(since, ended)| since <= ended);
    let are_nodes_updating = timeline
        .machines
        .pools
        .values()
        .any(|pool| pool.state.updating == Some(true) && is_from_update(pool.updating_since));
    let is_awaiting_pools = timeline.tests.passed_suite.is_none()
        && timeline
            .statements
            .update
            .iter()
            .any(|statement| statement.update() == Some(&UpdateFact::Reached(Milestone::AwaitingPools)));
    match update.course {
        _ if timeline.is_install() => UpgradeState::NotStarted,
        Course::Complete | Course::ControlPlaneDone if update.rolled_back && update.gave_up.is_none() => {
            UpgradeState::RolledBack
        }
        Course::Complete => UpgradeState::Completed,
        Course::Running if timeline.job.passed() => UpgradeState::Completed,
        _ if matches!(first, Some((_, Cause::ReleaseRejected))) => UpgradeState::NotStarted,
        Course::ControlPlaneDone if is_of_machines || matches!(update.gave_up, Some((Stage::Pools, _))) => {
            UpgradeState::Stuck
        }
        Course::ControlPlaneDone
            if (are_nodes_updating || is_awaiting_pools) && first.is_none() && timeline.job.end.is_none() =>
        {
            UpgradeState::InProgress
        }
        Course::ControlPlaneDone => UpgradeState::Completed,
        Course::Running if update.is_troubled() || matches!(first, Some((Tier::Standing, _))) => UpgradeState::Stuck,
        Course::Running => UpgradeState::InProgress,
        _ if matches!(first, Some((Tier::Setup, Cause::CiInfrastructure)))
            || step.is_some_and(|step| step.phase == Some(CiPhase::Pre)) =>
        {
            UpgradeState::NotStarted
        }
        // No upgrade gets under way in a step this short.
        _ if step.is_some_and(|step| step.name.contains("upgrade") && step.ms.is_some_and(|ms| ms < 2 * MINUTE)) => {
            UpgradeState::NotStarted
        }
        _ => UpgradeState::Unknown,
    }
}
