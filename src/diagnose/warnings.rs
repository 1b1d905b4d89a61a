//! Things worth knowing that are not failures.

use rustc_hash::FxHashSet;

use super::draft::quotes;
use super::wording;
use crate::catalog::exceptions::NEVER_PROGRESSING;
use crate::export::words::duration;
use crate::facts::{Cite, Complaint, OperatorFact, Statement, UpdateFact};
use crate::order::distinct;
use crate::report::{SpanKind, Status, SubjectKind, Warning, WarningKind};
use crate::time::MINUTE;
use crate::timeline::{Course, Timeline};

/// The test of this fails above ten minutes.
const SLOW_OS_UPDATE_MS: u64 = 10 * MINUTE;

pub fn warnings(timeline: &Timeline) -> Vec<Warning> {
    let checks =
        [paused_pools, not_upgradeable, forced, incomplete, briefly_unhealthy, never_progressing, slow_nodes, alerts];
    checks.into_iter().filter_map(|check| check(timeline)).collect()
}

/// One warning for all the names, if there are any.
fn about<'a>(
    kind: WarningKind,
    found: impl Iterator<Item = (&'a str, &'a Cite)>,
    summary: impl Fn(String) -> String,
) -> Option<Warning> {
    let (names, cites): (Vec<_>, Vec<_>) = found.unzip();
    let names = distinct(names);
    (!names.is_empty()).then(|| Warning {
        kind,
        summary: summary(wording::list(&names)),
        evidence: quotes(cites.into_iter().take(3)),
    })
}

fn stating<'a>(timeline: &'a Timeline, fact: &UpdateFact) -> Option<&'a Statement> {
    timeline.statements.update.iter().find(|statement| statement.update() == Some(fact))
}

fn paused_pools(timeline: &Timeline) -> Option<Warning> {
    let paused = timeline.machines.pools.iter().filter(|(_, pool)| pool.state.paused);
    about(WarningKind::PausedPool, paused.filter_map(|(name, pool)| Some((&**name, pool.cite.as_ref()?))), |pools| {
        format!("Paused: pool {pools}. Its nodes stay on the old version until it is unpaused.")
    })
}

fn not_upgradeable(timeline: &Timeline) -> Option<Warning> {
    // machine-config says so whenever a pool is updating, and a degraded pool is a finding.
    let rows = timeline.rows.iter().filter(|row| row.is_open && row.is(SubjectKind::Operator, "Upgradeable"));
    let holding = rows.filter(|row| {
        row.condition.status == Status::False && !matches!(row.reason(), Some("PoolUpdating" | "DegradedPool"))
    });
    let by_operators = holding.map(|row| (&*row.condition.subject.name, &row.current().cite));
    let by_cluster = stating(timeline, &UpdateFact::NotUpgradeable)
        .filter(|_| by_operators.clone().next().is_none() && !timeline.update.is_running());
    about(
        WarningKind::NotUpgradeable,
        by_operators.chain(by_cluster.map(|statement| ("the cluster", &statement.cite))),
        |names| {
            format!(
                "Upgradeable=False on {names}. That holds back the next minor update, but not a patch, a forced update or one under way."
            )
        },
    )
}

fn forced(timeline: &Timeline) -> Option<Warning> {
    // The upgrade test always forces its update.
    let forced = stating(timeline, &UpdateFact::Forced)
        .filter(|_| !timeline.tests.are_known())
        .map(|statement| ("", &statement.cite));
    about(WarningKind::ForcedUpdate, forced.into_iter(), |_| {
        "The update was forced, so its signature and preconditions did not have to pass.".into()
    })
}

fn incomplete(timeline: &Timeline) -> Option<Warning> {
    let versions = timeline.statements.update.iter().filter_map(|statement| match statement.update()? {
        UpdateFact::NeverCompleted(version) => Some((&**version, &statement.cite)),
        UpdateFact::History { entries, .. } => {
            Some((entries.get(1).filter(|entry| !entry.completed)?.version.as_deref()?, &statement.cite))
        }
        _ => None,
    });
    about(WarningKind::IncompleteUpdate, versions, |versions| {
        format!("The earlier update to {versions} never completed.")
    })
}

fn briefly_unhealthy(timeline: &Timeline) -> Option<Warning> {
    let tolerated = timeline
        .operators
        .iter()
        .filter(|(_, operator)| operator.lasting_fault().is_none() && !operator.blocks_update)
        .filter_map(|(name, operator)| {
            let by_complaint = operator
                .complaint
                .as_ref()
                .filter(|(complaint, _)| *complaint == Complaint::Tolerated)
                .map(|(_, cite)| cite);
            Some((&**name, operator.fault.as_ref().map(|fault| &fault.cite).or(by_complaint)?))
        });
    about(
        WarningKind::BrieflyUnhealthy,
        tolerated.filter(|_| timeline.is_calm() && timeline.machines.troubles.is_empty()),
        |names| {
            format!(
                "Unhealthy for now: {names}. An update allows 40 minutes of Degraded, and short spells are normal while nodes reboot."
            )
        },
    )
}

/// Only a log that has the whole upgrade can show that something is missing from it.
fn never_progressing(timeline: &Timeline) -> Option<Warning> {
    let minor = |version: &Option<String>| {
        version.as_ref().map(|version| version.split('.').take(2).collect::<Vec<_>>().join("."))
    };
    let update = &timeline.update;
    let is_whole = update.course == Course::Complete
        && update.started.is_some()
        && update.ended.is_some()
        && minor(&update.from) != minor(&update.to);
    let progressed: FxHashSet<_> = timeline
        .rows
        .iter()
        .filter(|row| is_whole && row.is(SubjectKind::Operator, "Progressing"))
        .map(|row| &*row.condition.subject.name)
        .collect();
    let silent = timeline.operators.iter().filter(|(name, operator)| {
        operator.is_updated && !progressed.contains(&***name) && !NEVER_PROGRESSING.contains(&&***name)
    });
    let silent = silent
        .filter(|_| !progressed.is_empty())
        .filter_map(|(name, operator)| Some((&**name, &operator.version.as_ref()?.1)));
    about(WarningKind::NeverProgressing, silent, |names| {
        format!("Updated without ever reporting Progressing=True, which an invariant asks for: {names}.")
    })
}

fn slow_nodes(timeline: &Timeline) -> Option<Warning> {
    let slow = timeline
        .spans
        .others
        .iter()
        .filter(|period| period.kind == SpanKind::OsUpdate && period.ms > Some(SLOW_OS_UPDATE_MS));
    about(WarningKind::SlowNode, slow.map(|period| (&*period.name, &period.cite)), |nodes| {
        format!("Staging the new OS took over {} on {nodes}.", duration(SLOW_OS_UPDATE_MS))
    })
}

fn alerts(timeline: &Timeline) -> Option<Warning> {
    let firing = timeline.statements.operator.iter().filter_map(|statement| match statement.operator()? {
        OperatorFact::AlertFiring(name) => Some((&**name, &statement.cite)),
        _ => None,
    });
    about(WarningKind::AlertFiring, firing, |names| format!("Critical alerts fired: {names}."))
}
