use super::{Rule, step_failed};
use crate::diagnose::advice::{self, say};
use crate::diagnose::draft::{Depth, Draft, Tier, culprit};
use crate::export::words::duration;
use crate::report::{Cause, Confidence, CulpritKind};
use crate::timeline::Timeline;

pub const RULE: Rule = Rule {
    cause: Cause::JobTimeout,
    meaning: "Prow ended the job or step.",
    culprit: "step",
    holds_when: "The entrypoint says that the job or its failed step ran out of time, or the job was aborted.",
    not_when: "It was an observer or a gathering step that was ended, or a step merely exited with 127.",
    check,
};

fn check(timeline: &Timeline) -> Vec<Draft> {
    let job = &timeline.job;
    let Some((limit_ms, cite)) = &job.cut_short else { return Vec::new() };
    let step = job.failed_step.as_ref().map(|step| &*step.name);
    let subject = step.map_or("The job".into(), |step| format!("Step {step}"));
    let (title, summary) = match limit_ms {
        Some(ms) => (
            format!("{subject} timed out"),
            format!("{subject} was still running when Prow ended it at its limit of {}.", duration(*ms)),
        ),
        None if job.timed_out => {
            (format!("{subject} timed out"), format!("{subject} was still running when Prow ended it."))
        }
        None => (
            format!("{subject} was aborted"),
            format!("{subject} was interrupted from outside, as happens when a newer push replaces a run."),
        ),
    };
    vec![Draft {
        culprit: culprit(CulpritKind::Step, step),
        state: if job.timed_out { "timed out" } else { "aborted" },
        confidence: if job.timed_out { Confidence::High } else { Confidence::Medium },
        cites: vec![cite.clone()],
        steps: vec![
            advice::read_step_log(step),
            say(
                "Compare each step's duration with a passing run's. The time may have been lost before the step that was ended.",
            ),
        ],
        reason: Some(step.map_or(if job.timed_out { "Timeout" } else { "Aborted" }, step_failed::registry_name).into()),
        search_terms: vec![
            if job.timed_out { "Process did not finish before" } else { "Entrypoint received interrupt" }.into(),
        ],
        ..Draft::new(RULE.cause, Tier::Timeout, Depth::Root, title, summary)
    }]
}
