use super::{Rule, operator_fault};
use crate::catalog::operators::run_level;
use crate::diagnose::draft::{Depth, Draft, culprit};
use crate::diagnose::{advice, progress};
use crate::facts::{Cite, Complaint};
use crate::report::{Cause, Confidence, CulpritKind, OperatorUpdate};
use crate::timeline::Timeline;

pub const RULE: Rule = Rule {
    cause: Cause::OperatorStuck,
    meaning: "The update has waited too long on an operator that reports no error.",
    culprit: "operator",
    holds_when: "The cluster-version operator calls the wait too long, or was waiting when the test gave up or three hours had passed.",
    not_when: "The update is simply waiting on it, or the operator has an error of its own.",
    check,
};

fn check(timeline: &Timeline) -> Vec<Draft> {
    let silent = timeline
        .operators
        .iter()
        .filter(|(_, operator)| operator.blocks_update && operator_fault::is_unavailable(operator).is_none());
    let named = silent.filter_map(|(name, operator)| {
        let (complaint, cite) = operator.complaint.as_ref()?;
        Some(draft(
            name,
            cite,
            if *complaint == Complaint::NotRolledOut { Confidence::Low } else { Confidence::Medium },
            timeline,
        ))
    });
    named.take(crate::limits::FINDINGS_OF_A_CAUSE).chain(first_behind(timeline)).collect()
}

/// Where nobody is named, the update is at the lowest level that still has the old version.
fn first_behind(timeline: &Timeline) -> Option<Draft> {
    let is_unexplained = timeline.update.is_troubled()
        && timeline.update.complaints.is_empty()
        && !timeline.operators.values().any(|operator| operator.is_ailing());
    let behind = timeline
        .operators
        .iter()
        .filter(|(_, operator)| is_unexplained && progress::update_of(operator, timeline) == OperatorUpdate::Pending);
    let (name, operator) = behind.min_by_key(|(name, _)| run_level(name))?;
    Some(draft(name, &operator.version.as_ref()?.1, Confidence::Low, timeline))
}

fn draft(name: &str, cite: &Cite, confidence: Confidence, timeline: &Timeline) -> Draft {
    let summary = format!(
        "The update has waited too long for {name} to reach the new version, and no error of that operator's is shown."
    );
    Draft {
        culprit: culprit(CulpritKind::Operator, Some(name)),
        state: "never finished",
        confidence,
        cites: vec![cite.clone()],
        steps: advice::inspect_operator(name),
        missing: Some(advice::paste_operator(name)),
        operator: Some(name.into()),
        search_terms: vec![format!("waiting on {name}")],
        ..Draft::in_cluster(
            RULE.cause,
            timeline,
            Depth::OperatorWait,
            format!("The update is stuck on operator {name}"),
            summary,
        )
    }
}
