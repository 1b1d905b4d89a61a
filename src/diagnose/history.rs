//! The report's table of conditions and its spans, with what each bad state means for the verdict.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::draft::{Draft, Tier};
use super::invariants;
use crate::facts::{Ruling, shortened};
use crate::order::{Order, sorted_indexes};
use crate::report::{self, Cause, Condition, CulpritKind, Role, Span, SubjectKind};
use crate::time::Time;
use crate::timeline::{Period, Row, Timeline};

#[inline(never)]
pub fn conditions_and_spans(timeline: &Timeline, drafts: &[Draft]) -> (Vec<Condition>, report::Timeline) {
    let spans = &timeline.spans;
    let mut periods: Vec<_> = spans.upgrade.iter().chain(&spans.machine_config).chain(&spans.others).collect();
    periods.order_by_key(|period| period.start.ms);
    let of_rows = timeline.rows.iter().filter_map(|row| Some((row.time?, row.duration_ms)));
    let extents = of_rows.chain(periods.iter().map(|period| (period.start, period.ms)));
    let start = extents.clone().map(|(time, _)| time).min();
    let end = extents.map(|(time, ms)| time.plus(ms.unwrap_or(0))).chain(timeline.update.last_seen).max();
    let offset = |time: Time| start.map_or(0, |start| time.since(start));

    let times: Vec<_> = timeline.rows.iter().map(|row| row.time.map_or(i64::MAX, |time| time.ms)).collect();
    let order = sorted_indexes(times.len(), &|one, other| times[one].cmp(&times[other]));
    let blame = blame(drafts);
    let condition = |index: usize| {
        let row = &timeline.rows[index];
        let (bad, said) =
            (row.condition.is_unhealthy() || row.is_violation() || is_flagged(row, timeline, &blame), &row.condition);
        let (role, exception) = if bad { role(row, timeline, &blame) } else { (None, None) };
        Condition {
            kind: said.subject.kind,
            name: said.subject.name.clone(),
            r#type: said.r#type.clone(),
            status: said.status,
            reason: said.reason.clone().or_else(|| row.current().reason.clone()),
            message: said.message.clone().or_else(|| row.current().message.clone()),
            time: row.time.map(Time::text),
            offset_ms: row.time.map(offset),
            duration_ms: row.duration_ms,
            bad,
            role,
            exception,
            source: said.cite.source.clone(),
            line: said.cite.line,
        }
    };
    let span = |period: &Period| Span {
        kind: period.kind,
        name: period.name.clone(),
        message: shortened(&period.cite.text, 300),
        offset_ms: offset(period.start),
        duration_ms: period.ms,
        source: period.cite.source.to_string(),
        line: period.cite.line,
    };
    let duration_ms = end.map_or(0, offset);
    let axis =
        report::Timeline { start: start.map(Time::text), duration_ms, spans: periods.into_iter().map(span).collect() };
    (order.into_iter().map(condition).collect(), axis)
}

#[derive(Clone, Copy, PartialEq)]
enum Blame {
    /// For how it was left.
    Cause,
    /// For a change that a test, or our own check, forbids.
    Flapped {
        confirmed: bool,
    },
    Victim,
}

type Blamed<'a> = FxHashMap<(SubjectKind, &'a str), Blame>;

/// The first finding to name a subject decides.
fn blame(drafts: &[Draft]) -> Blamed<'_> {
    let mut blamed = Blamed::default();
    for draft in drafts.iter().rev() {
        blamed.extend(draft.victims.iter().map(|victim| ((SubjectKind::Operator, &**victim), Blame::Victim)));
        blamed.extend(draft.holds_pool.iter().flatten().map(|pool| ((SubjectKind::Pool, &**pool), Blame::Victim)));
        if draft.tier <= Tier::Update {
            let is_own = matches!(draft.cause, Cause::ManifestRejected | Cause::ReleaseRejected);
            blamed.insert((SubjectKind::ClusterVersion, "version"), if is_own { Blame::Cause } else { Blame::Victim });
        }
        let own = if draft.cause == Cause::OperatorFlapped {
            Blame::Flapped { confirmed: draft.tier != Tier::Hint }
        } else {
            Blame::Cause
        };
        let kinds = [
            (CulpritKind::Operator, SubjectKind::Operator),
            (CulpritKind::Node, SubjectKind::Node),
            (CulpritKind::Pool, SubjectKind::Pool),
        ];
        blamed.extend(
            kinds.into_iter().filter_map(|(culprit, subject)| Some(((subject, draft.culprit_named(culprit)?), own))),
        );
    }
    blamed
}

fn blame_of(row: &Row, blamed: &Blamed) -> Option<Blame> {
    blamed.get(&(row.condition.subject.kind, &*row.condition.subject.name)).copied()
}

/// Whether our own check found that it broke an invariant.
fn is_flagged(row: &Row, timeline: &Timeline, blamed: &Blamed) -> bool {
    invariants::is_forbidden(row, timeline)
        && blame_of(row, blamed) == Some(Blame::Flapped { confirmed: false })
        && invariants::exception(row, timeline).is_none()
}

fn role(row: &Row, timeline: &Timeline, blamed: &Blamed) -> (Option<Role>, Option<Arc<str>>) {
    let is_from_reboot = || {
        let of_node = row.condition.subject.kind == SubjectKind::Node
            || row.reason().is_some_and(|reason| reason.contains("NodeController"));
        of_node && invariants::is_while_nodes_update(row, timeline)
    };
    let known_bug = || invariants::is_forbidden(row, timeline).then(|| invariants::exception(row, timeline))?;
    let role = match (blame_of(row, blamed), row.ruling) {
        (Some(Blame::Victim), _) if row.is_open => Role::Victim,
        (Some(Blame::Cause), _) if row.is_open => Role::Cause,
        _ if row.is_violation() || is_flagged(row, timeline, blamed) => Role::Cause,
        (_, Some(Ruling::Excepted(why))) => return (Some(Role::Excepted), Some(why.clone())),
        _ if row.is_open && timeline.is_calm() && row.condition.subject.kind == SubjectKind::Node => Role::Expected,
        _ if row.is_open => Role::Open,
        _ if is_from_reboot() => Role::Expected,
        _ => return known_bug().map_or((Some(Role::Recovered), None), |bug| (Some(Role::Excepted), Some(bug.into()))),
    };
    (Some(role), None)
}
