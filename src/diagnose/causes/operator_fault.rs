//! What a degraded and an unavailable operator share.

use crate::catalog::dependencies::Support;
use crate::catalog::operators;
use crate::diagnose::draft::{Depth, Draft, culprit};
use crate::diagnose::{advice, wording};
use crate::export::words::duration;
use crate::facts::{Complaint, UNNAMED};
use crate::order::Order;
use crate::report::{Cause, Confidence, CulpritKind};
use crate::time::MINUTE;
use crate::timeline::{Operator, Timeline};

/// Whether its error is one of being unavailable. None when it has no error that counts.
pub fn is_unavailable(operator: &Operator) -> Option<bool> {
    // Where a test has already judged the change, and no update is held up, the test's finding says it all.
    let own = operator.lasting_fault().filter(|_| operator.blocks_update || !operator.broke_invariant);
    let complaint = operator.complaint.as_ref().filter(|_| operator.blocks_update);
    own.map(|fault| fault.unavailable).or(match complaint {
        Some((Complaint::Unavailable, _)) => Some(true),
        Some((Complaint::Degraded | Complaint::WaitExceeded | Complaint::Tolerated, _)) => Some(false),
        _ => None,
    })
}

pub fn drafts(cause: Cause, timeline: &Timeline) -> Vec<Draft> {
    let unavailable = cause == Cause::OperatorUnavailable;
    let mut faulty: Vec<_> =
        timeline.operators.iter().filter(|(_, operator)| is_unavailable(operator) == Some(unavailable)).collect();
    faulty.retain(|(name, _)| {
        *name != UNNAMED || !timeline.operators.iter().any(|(other, operator)| other != UNNAMED && operator.is_ailing())
    });
    faulty.order_by_key(|(name, operator)| (!operator.blocks_update, !operators::is_known(name)));
    faulty
        .into_iter()
        .take(crate::limits::FINDINGS_OF_A_CAUSE)
        .map(|(name, operator)| draft(cause, name, operator, timeline))
        .collect()
}

fn draft(cause: Cause, name: &str, operator: &Operator, timeline: &Timeline) -> Draft {
    let unavailable = cause == Cause::OperatorUnavailable;
    let (state, status) = if unavailable { ("unavailable", "Available=False") } else { ("degraded", "Degraded=True") };
    let (subject, fault) = (wording::named("operator", Some(name)), operator.fault.as_ref());
    let (reason, message) =
        (fault.and_then(|fault| fault.reason.as_deref()), fault.and_then(|fault| fault.message.as_deref()));
    let is_vague = fault.is_some_and(|fault| fault.is_vague);
    let parts = [
        Some(format!("{subject} is {state}")),
        reason.filter(|reason| reason.len() <= 40).map(|reason| format!(" ({reason})")),
        fault.and_then(|fault| fault.age_ms).filter(|&ms| ms >= 10 * MINUTE).map(|ms| format!(", and has been for at least {}", duration(ms))),
        Some(message.filter(|_| !is_vague).map_or(".".into(), |message| format!(": {}.", wording::quoted(message)))),
        is_vague.then(|| " Its message, “timed out waiting for the condition”, names no cause: look at its pods and their logs instead.".into()),
        operator.complaint.as_ref().filter(|_| operator.blocks_update).map(|(complaint, _)| match complaint {
            Complaint::WaitExceeded => " The update gave up on it after 40 minutes.".into(),
            _ if timeline.update.is_running() => " The update cannot go on until it recovers.".into(),
            _ => " The cluster-version operator reports it as failing.".into(),
        }),
    ];
    let mut steps = advice::inspect_operator(name);
    if is_vague {
        steps.rotate_left(1);
    }
    let is_first_hand = fault.is_some_and(|fault| !fault.is_hearsay && fault.message.is_some());
    // A degraded API server still serves.
    let takes_others_down = unavailable || name != "openshift-apiserver";
    Draft {
        culprit: culprit(CulpritKind::Operator, Some(name)),
        state,
        confidence: match (is_first_hand, operator.blocks_update) {
            (true, true) if name != operators::MACHINE_CONFIG => Confidence::High,
            (false, false) => Confidence::Low,
            _ => Confidence::Medium,
        },
        cites: fault
            .map(|fault| &fault.cite)
            .into_iter()
            .chain(operator.complaint.as_ref().map(|(_, cite)| cite))
            .cloned()
            .collect(),
        steps,
        missing: if !is_first_hand {
            Some(advice::paste_operator(name))
        } else {
            (!operator.blocks_update).then(advice::paste_operators)
        },
        operator: Some(name.into()).filter(|name| name != UNNAMED),
        reason: reason.map(Into::into),
        search_terms: vec![format!("clusteroperator/{name}"), reason.unwrap_or(status).into()],
        undermines: operators::find(name)
            .filter(|_| takes_others_down)
            .map(|known| Support::Operator(known.name))
            .into_iter()
            .collect(),
        ..Draft::in_cluster(
            cause,
            timeline,
            Depth::Operator,
            format!("{subject} is {state}"),
            parts.into_iter().flatten().collect(),
        )
    }
}
