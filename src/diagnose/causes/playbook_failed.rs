use super::Rule;
use crate::diagnose::advice::{run, say};
use crate::diagnose::draft::{Depth, Draft, Tier, culprit};
use crate::diagnose::wording;
use crate::facts::PlaybookFact;
use crate::report::{Cause, Confidence, CulpritKind};
use crate::timeline::Timeline;

pub const COMPONENT: &str = "Installer / openshift-ansible";

pub const RULE: Rule = Rule {
    cause: Cause::PlaybookFailed,
    meaning: "An Ansible task failed.",
    culprit: "task",
    holds_when: "A task's result is fatal, the failure summary names it, or the recap counts a failed or unreachable host.",
    not_when: "The failure was ignored, retried or rescued so that the recap is clean, or a task only named \"Fail if\" was skipped.",
    check,
};

fn check(timeline: &Timeline) -> Vec<Draft> {
    let said: Vec<_> =
        timeline.statements.playbook.iter().filter_map(|statement| Some((statement.playbook()?, statement))).collect();
    let recaps = || {
        said.iter().filter_map(|(fact, statement)| {
            if let PlaybookFact::Recap { failed } = fact { Some((*failed, *statement)) } else { None }
        })
    };
    let failed_recap = recaps().find(|(failed, _)| *failed).map(|(_, statement)| &statement.cite);
    let clean_end = recaps().next_back().filter(|_| failed_recap.is_none()).map(|(_, statement)| &statement.cite);
    let failures = said.iter().filter_map(|(fact, statement)| match fact {
        PlaybookFact::TaskFailed { task, host, message, unreachable, summarised }
            if *summarised || clean_end.is_none_or(|end| !end.is_below(&statement.cite)) =>
        {
            Some((task.as_deref(), host.as_deref(), message.as_deref(), *unreachable, *summarised, &statement.cite))
        }
        _ => None,
    });
    let failure = failures.min_by_key(|(task, _, _, _, summarised, _)| (!summarised, task.is_none()));
    if failure.is_none() && failed_recap.is_none() {
        return Vec::new();
    }
    let (task, host, message, unreachable) =
        failure.map(|(task, host, message, unreachable, ..)| (task, host, message, unreachable)).unwrap_or_default();
    let subject = task.map_or("A task".into(), |task| format!("Task “{task}”"));
    let place = host.map(|host| format!(" {} {host}", if unreachable { "to reach" } else { "on" })).unwrap_or_default();
    let why = message.map(|message| format!(": {}", wording::quoted(message))).unwrap_or_default();
    let reach = host
        .filter(|_| unreachable)
        .map(|host| run("Check that Ansible can log in to the host.", "ansible {} -m ping", &[host]));
    // Where CI or an install runs a playbook, their own verdicts say more.
    let tier = if timeline.job.is_known() { Tier::Test } else { Tier::Setup };
    vec![Draft {
        culprit: culprit(CulpritKind::Task, task),
        confidence: if task.is_some() && failed_recap.is_some() { Confidence::High } else { Confidence::Medium },
        cites: failure.map(|(.., cite)| cite).into_iter().chain(failed_recap).cloned().collect(),
        steps: reach.into_iter().chain([say("Read the task's whole result, which `-vvv` gives. Mend what it names on the host, and run the playbook again.")]).collect(),
        missing: task.is_none().then(|| say("Paste the output from the TASK line above the first fatal one.")),
        reason: task.map(Into::into),
        component: Some(COMPONENT.into()),
        search_terms: task.into_iter().map(Into::into).collect(),
        ..Draft::new(RULE.cause, tier, Depth::Symptom, format!("{subject} failed"), format!("{subject} failed{place}{why}."))
    }]
}
