//! The answer: the first finding where there is one, and otherwise as much as the input shows.

use super::advice::{self, run, say};
use super::draft::{Draft, Tier, quotes};
use super::{progress, wording};
use crate::export::words::duration;
use crate::facts::{Cite, JobEnd, PlaybookFact};
use crate::report::{Confidence, Finding, NextStep, Outcome, SourceStatus, SourceSummary, UpgradeState, Verdict};
use crate::timeline::{Course, Timeline};

/// A verdict that names no cause.
struct Plain<'a> {
    outcome: Outcome,
    confidence: Confidence,
    title: String,
    summary: String,
    cites: Vec<&'a Cite>,
    missing: Option<NextStep>,
}

impl<'a> Plain<'a> {
    fn new(outcome: Outcome, confidence: Confidence, title: &str, summary: impl Into<String>) -> Self {
        Self { outcome, confidence, title: title.into(), summary: summary.into(), cites: Vec::new(), missing: None }
    }

    fn citing(self, cites: impl IntoIterator<Item = &'a Cite>) -> Self {
        Self { cites: cites.into_iter().collect(), ..self }
    }

    fn lacking(self, missing: NextStep) -> Self {
        Self { missing: Some(missing), ..self }
    }
}

pub fn verdict(timeline: &Timeline, drafts: &[Draft], findings: &[Finding], sources: &[SourceSummary]) -> Verdict {
    // Tests that fail beside a stuck update do not say why it stuck.
    let is_cause =
        |draft: &Draft| draft.tier <= Tier::Timeout || (draft.tier < Tier::Hint && !timeline.update.is_troubled());
    let upgrade = progress::upgrade_state(
        timeline,
        drafts.first().filter(|draft| is_cause(draft)).map(|draft| (draft.tier, draft.cause)),
    );
    let plain = unexplained_failure(timeline)
        .or_else(|| no_failure(timeline, upgrade))
        .unwrap_or_else(|| unknown(timeline, sources));
    let first = drafts.first().zip(findings.first());
    match first.filter(|(draft, _)| is_cause(draft) || (draft.tier == Tier::Hint && plain.outcome == Outcome::Unknown))
    {
        Some((draft, finding)) => Verdict {
            outcome: if draft.tier == Tier::Hint { Outcome::Unknown } else { Outcome::Failed },
            upgrade,
            cause: Some(finding.cause),
            culprit: finding.culprit.clone(),
            confidence: finding.confidence,
            title: finding.title.clone(),
            summary: finding.summary.clone(),
            evidence: finding.evidence.clone(),
            next_steps: finding.next_steps.clone(),
            missing: draft.missing.clone(),
        },
        None => Verdict {
            outcome: plain.outcome,
            upgrade,
            cause: None,
            culprit: None,
            confidence: plain.confidence,
            title: plain.title,
            summary: plain.summary,
            evidence: quotes(plain.cites),
            next_steps: Vec::new(),
            missing: plain.missing,
        },
    }
}

/// `The update to 4.16.3`, with how far and how long where known.
fn the_update(timeline: &Timeline) -> (String, String) {
    let update = &timeline.update;
    let percent = update.percent.map(|percent| format!(" at {percent}%"));
    let age = update.age_ms.filter(|&ms| ms > 0).map(|ms| format!(" after {}", duration(ms)));
    let name = update.to.as_ref().map_or("The update".into(), |to| format!("The update to {to}"));
    (name, percent.into_iter().chain(age).collect())
}

fn unexplained_failure<'a>(timeline: &'a Timeline) -> Option<Plain<'a>> {
    let update = &timeline.update;
    match &timeline.job.end {
        Some((JobEnd::Passed, _)) => None,
        _ if update.is_troubled() && !timeline.is_install() => {
            let (name, how_far) = the_update(timeline);
            let summary = format!("{name} is not getting on{how_far}, and nothing here says what it is waiting for.");
            let complaints = update.complaints.iter().map(|statement| &statement.cite);
            let cites = update.gave_up.iter().map(|(_, cite)| cite).chain(complaints).chain(&update.proof);
            let plain = Plain::new(
                Outcome::Failed,
                Confidence::Low,
                "The update is stuck, on something not shown here",
                summary,
            );
            Some(plain.citing(cites).lacking(advice::paste_operators()))
        }
        Some((JobEnd::Failed(_), cite)) => {
            let plain = Plain::new(
                Outcome::Failed,
                Confidence::Low,
                "The job failed, for a reason not shown here",
                "Only the job's result is here.",
            );
            Some(plain.citing([cite]).lacking(
                say("Add the job's build log and its JUnit files, or give its Prow link.").in_artifact("build-log.txt"),
            ))
        }
        _ => None,
    }
}

fn no_failure<'a>(timeline: &'a Timeline, upgrade: UpgradeState) -> Option<Plain<'a>> {
    use Confidence::{High, Medium};
    use Outcome::{InProgress, Succeeded};
    let update = &timeline.update;
    let (name, how_far) = the_update(timeline);
    let recap = timeline
        .statements
        .playbook
        .iter()
        .find(|statement| matches!(statement.playbook(), Some(PlaybookFact::Recap { .. })));
    let took = update.age_ms.filter(|&ms| ms > 0).map(|ms| format!(" in {}", duration(ms))).unwrap_or_default();
    let plain = match (&timeline.job.end, upgrade) {
        (Some((JobEnd::Passed, cite)), _) => {
            let upgraded =
                if upgrade == UpgradeState::Completed { format!(" {name} completed{took}.") } else { String::new() };
            Plain::new(Succeeded, High, "The job passed", format!("The job reported success.{upgraded}")).citing([cite])
        }
        _ if update.unreachable.is_some() => return None,
        (_, UpgradeState::InProgress) => {
            let awaited: Vec<_> = timeline
                .operators
                .iter()
                .filter(|(_, operator)| operator.complaint.is_some())
                .map(|(name, _)| name)
                .collect();
            let waiting =
                if awaited.is_empty() { String::new() } else { format!(", waiting on {}", wording::list(&awaited)) };
            let summary =
                format!("{name} was last seen running{how_far}{waiting}. Nothing here shows that it has failed.");
            let again = run(
                "If it has not moved in half an hour, paste the update's status.",
                "oc adm upgrade status --details=all",
                &[],
            );
            Plain::new(InProgress, Medium, "The update is in progress", summary).citing(&update.proof).lacking(again)
        }
        (Some((JobEnd::Running, cite)), _) => {
            Plain::new(InProgress, Medium, "The job is still running", "Nothing in it has failed so far.")
                .citing([cite])
        }
        (_, UpgradeState::Completed | UpgradeState::RolledBack) => {
            let ended = if upgrade == UpgradeState::Completed {
                "completed"
            } else {
                "was rolled back, as the test meant it to be,"
            };
            Plain::new(
                Succeeded,
                Medium,
                "The update completed",
                format!("{name} {ended}{took}, and nothing here shows a failure."),
            )
            .citing(&update.proof)
        }
        _ if update.course == Course::Installing && timeline.job.installed.is_none() => Plain::new(
            InProgress,
            Medium,
            "The cluster is still installing",
            "This is the cluster's first version, not an update.",
        )
        .citing(&update.proof),
        _ if update.course == Course::Resting => {
            let summary = "The cluster is at rest at its version, and nothing here is unhealthy.";
            Plain::new(Succeeded, Medium, "No update is running, and nothing is wrong", summary).citing(&update.proof)
        }
        _ if timeline.tests.passed_suite.is_some() => {
            Plain::new(Succeeded, Medium, "The tests passed", "The suite ended with no blocking failure.")
                .citing(&timeline.tests.passed_suite)
        }
        _ if timeline.job.installed.is_some() && !timeline.job.is_known() && !timeline.tests.are_known() => Plain::new(
            Succeeded,
            Medium,
            "The install completed",
            "The cluster was installed. Nothing here tells of an update.",
        )
        .citing(&timeline.job.installed),
        _ => Plain::new(Succeeded, Medium, "The playbook finished", "Its recap shows no failed or unreachable host.")
            .citing([&recap?.cite]),
    };
    Some(plain)
}

fn unknown<'a>(timeline: &'a Timeline, sources: &[SourceSummary]) -> Plain<'a> {
    let plain = |title, summary: &str| Plain::new(Outcome::Unknown, Confidence::Low, title, summary);
    let with = |status| sources.iter().find(|source| source.status == status);
    let problem = |source: &SourceSummary| format!("{}: {}", source.name, source.problems.join(" "));
    let playbook = timeline.statements.playbook.first();
    if let Some(cite) = &timeline.update.unreachable {
        let summary = "The API server could not be reached, so the state of the update is not known.";
        let missing =
            say("Paste the kubelet's journal from a control-plane node: run `journalctl -b -u kubelet` there.");
        plain("The cluster's API does not answer", summary).citing([cite]).lacking(missing)
    } else if let Some(statement) = playbook {
        let missing = say("Paste the end of the run, from PLAY RECAP on.");
        plain("No task failed in this part of the playbook", "Only the recap would tell how the run ended.")
            .citing([&statement.cite])
            .lacking(missing)
    } else if sources.iter().any(|source| source.facts > 0) {
        let summary = "Nothing here failed or was left unhealthy, but nothing says how the update or the job ended.";
        plain("No failure is shown", summary).lacking(advice::paste_operators())
    } else if with(SourceStatus::Read).or(with(SourceStatus::Partial)).is_some() {
        let summary = "This holds no output that prowlens knows. It reads Prow logs, JUnit, and the output of oc, the installer and Ansible.";
        plain("Nothing recognised", summary).lacking(advice::paste_operators())
    } else if let Some(source) = with(SourceStatus::Binary) {
        plain("This is not text", &problem(source)).lacking(advice::paste_operators())
    } else if let Some(source) = with(SourceStatus::Unreadable) {
        plain("Nothing could be read", &problem(source))
    } else {
        plain("The input is empty", "Paste a log or the output of oc, or give a file or a Prow link.")
            .lacking(advice::paste_operators())
    }
}
