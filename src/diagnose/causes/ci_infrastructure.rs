use super::Rule;
use crate::diagnose::advice::{self, say};
use crate::diagnose::draft::{Depth, Draft, Tier, culprit};
use crate::facts::CiFault;
use crate::report::{Cause, Confidence, CulpritKind};
use crate::timeline::Timeline;

pub const RULE: Rule = Rule {
    cause: Cause::CiInfrastructure,
    meaning: "A lease, quota, build, import or scheduling failed in CI itself.",
    culprit: "step",
    holds_when: "ci-operator's reason, or the error that it blames the failed step on, is one of these.",
    not_when: "The reason only passes through `utilizing_lease`, or the words come from a test's output.",
    check,
};

fn check(timeline: &Timeline) -> Vec<Draft> {
    let Some((fault, cites)) = &timeline.job.ci_fault else { return Vec::new() };
    // A running cluster meets quotas too, and that is no fault of CI's.
    if *fault == CiFault::Quota
        && !timeline.job.is_known()
        && (timeline.update.proof.is_some() || !timeline.operators.is_empty())
    {
        return Vec::new();
    }
    let (what, reason, words) = match fault {
        CiFault::Lease => ("could not get a lease on a cloud account", "Lease", "failed to acquire lease"),
        CiFault::Quota => ("ran into a cloud quota", "Quota", "LimitExceeded"),
        CiFault::Import => ("could not import an image", "Import", "unable to import"),
        CiFault::Build => ("could not build an image", "Build", "the build"),
        CiFault::Scheduling => ("could not start a pod in its own cluster", "Scheduling", "pod pending for more than"),
        CiFault::Setup => ("could not set the job up", "Setup", "could not resolve inputs"),
    };
    let step = timeline.job.failed_step.as_ref().map(|step| &*step.name);
    let place = step.map(|step| format!(" in step {step}")).unwrap_or_default();
    let retry = match fault {
        CiFault::Build => "Read the build's error. If the change under test does not explain it, run the job again.",
        _ => "Run the job again. If other jobs fail alike, tell the team that runs CI.",
    };
    let had_run = timeline.update.gave_up.is_some() || timeline.tests.blocking().next().is_some();
    let summary = format!("CI {what}{place}. That says nothing about the release under test.");
    vec![Draft {
        culprit: culprit(CulpritKind::Step, step),
        confidence: if cites.len() > 1 { Confidence::High } else { Confidence::Medium },
        cites: cites.clone(),
        steps: vec![say(retry), advice::read_step_log(None)],
        reason: Some(reason.into()),
        component: Some("Test Infrastructure".into()),
        search_terms: vec![words.into()],
        ..Draft::new(
            RULE.cause,
            if had_run { Tier::Step } else { Tier::Setup },
            Depth::Root,
            format!("CI {what}"),
            summary,
        )
    }]
}
