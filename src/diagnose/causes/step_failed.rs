use super::Rule;
use crate::diagnose::draft::{Depth, Draft, Tier, culprit};
use crate::diagnose::{advice, wording};
use crate::export::words::duration;
use crate::facts::CiPhase;
use crate::report::{Cause, Confidence, CulpritKind};
use crate::timeline::Timeline;

pub const RULE: Rule = Rule {
    cause: Cause::StepFailed,
    meaning: "A CI step failed, and nothing above explains it.",
    culprit: "step",
    holds_when: "ci-operator names a failed step, and no other cause is found.",
    not_when: "The step is best-effort or an observer, or is teardown that failed after another step had.",
    check,
};

fn check(timeline: &Timeline) -> Vec<Draft> {
    let Some(step) = &timeline.job.failed_step else { return unnamed(timeline).into_iter().collect() };
    let when = match step.phase {
        Some(CiPhase::Pre) => ", before any test ran",
        Some(CiPhase::Post) => ", after the tests had run",
        _ => "",
    };
    let after = step.ms.map(|ms| format!(" after {}", duration(ms))).unwrap_or_default();
    let last_words =
        step.last_words.as_ref().map(|cite| format!(" Its last line was {}.", wording::quoted(&cite.text)));
    let summary = format!("Step {} failed{after}{when}.{}", step.name, last_words.unwrap_or_default());
    vec![Draft {
        culprit: culprit(CulpritKind::Step, Some(&step.name)),
        cites: step.last_words.iter().chain([&step.cite]).cloned().collect(),
        steps: vec![advice::read_step_log(Some(&step.name))],
        missing: step
            .last_words
            .is_none()
            .then(|| advice::say("Add that step's own log.").in_artifact("build-log.txt")),
        reason: Some(registry_name(&step.name).into()),
        search_terms: vec![format!("{} failed after", registry_name(&step.name))],
        ..Draft::new(RULE.cause, Tier::Step, Depth::Symptom, format!("Step {} failed", step.name), summary)
    }]
}

/// A step's own log does not give its name.
fn unnamed(timeline: &Timeline) -> Option<Draft> {
    let cite = timeline.job.last_words.as_ref().filter(|_| !timeline.job.is_known())?;
    let summary = format!("A step failed. Its last line was {}.", wording::quoted(&cite.text));
    Some(Draft {
        confidence: Confidence::Low,
        cites: vec![cite.clone()],
        missing: Some(advice::read_step_log(None)),
        ..Draft::new(RULE.cause, Tier::Step, Depth::Symptom, "A step failed".into(), summary)
    })
}

/// ci-operator puts the job's own name before a step's. Without it, the step is the same in every job.
pub fn registry_name(step: &str) -> &str {
    const FAMILIES: &[&str] =
        &["-ipi-", "-upi-", "-openshift-", "-baremetalds-", "-gather-", "-hypershift-", "-cucushift-"];
    FAMILIES.iter().filter_map(|family| step.rfind(family)).max().map_or(step, |at| &step[at + 1..])
}
