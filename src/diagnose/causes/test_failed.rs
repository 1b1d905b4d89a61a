use super::Rule;
use crate::catalog::operators::MACHINE_CONFIG;
use crate::diagnose::advice::{self, say};
use crate::diagnose::draft::{Depth, Draft, Tier, culprit};
use crate::diagnose::wording;
use crate::facts::{Stage, Statement, TestFact, Topic, shortened};
use crate::order::Order;
use crate::report::{Cause, Confidence, CulpritKind, NextStep};
use crate::timeline::{Course, Timeline};

pub const RULE: Rule = Rule {
    cause: Cause::TestFailed,
    meaning: "Another blocking test failed.",
    culprit: "test",
    holds_when: "A test failed for good, or a suite ended in failure, and no other cause accounts for it.",
    not_when: "It also passed, passed on retry, is informing, or only echoes a failed upgrade.",
    check,
};

fn check(timeline: &Timeline) -> Vec<Draft> {
    master_pool_late(timeline).into_iter().chain(named(timeline).or_else(|| unnamed(timeline))).collect()
}

fn steps() -> Vec<NextStep> {
    vec![
        say("Read the test's failure and output.").in_artifact("junit/junit_e2e_*.xml"),
        say("Check whether it fails in other runs of this job too, which would make it no fault of this change."),
    ]
}

fn master_pool_late(timeline: &Timeline) -> Option<Draft> {
    let (_, cite) = timeline.update.gave_up.as_ref().filter(|(stage, _)| *stage == Stage::MasterPoolFirst)?;
    let summary = "The cluster reported the new version while the master pool was still updating, which the upgrade test forbids.".into();
    Some(Draft {
        culprit: culprit(CulpritKind::Pool, Some("master")),
        state: "still updating",
        confidence: Confidence::High,
        cites: vec![cite.clone()],
        steps: advice::inspect_operator(MACHINE_CONFIG),
        operator: Some(MACHINE_CONFIG.into()),
        reason: Some("MasterPoolNotUpdated".into()),
        search_terms: vec!["pool should be updated before the CVO reports available".into()],
        blocks_update: true,
        ..Draft::new(
            RULE.cause,
            Tier::Update,
            Depth::Pool,
            "The update finished before the master pool did".into(),
            summary,
        )
    })
}

fn named(timeline: &Timeline) -> Option<Draft> {
    let tests = &timeline.tests;
    let is_explained = timeline.update.is_troubled()
        || timeline.is_install()
        || tests
            .blocking()
            .any(|case| matches!(case.topic, Topic::Invariant(_) | Topic::Disruption(_) | Topic::NodesReady));
    let is_ailing = |name: &String| timeline.operators.get(name).is_some_and(|operator| operator.is_ailing());
    // The checks of operators run while gathering, so they fail no step.
    let failed_elsewhere = timeline.job.failed_step.is_some();
    let mut cases: Vec<_> = tests
        .blocking()
        .filter(|case| match &case.topic {
            Topic::Other => true,
            Topic::Upgrade => !is_explained,
            Topic::Operator(name) => !is_explained && !is_ailing(name) && !failed_elsewhere,
            Topic::Catchall => !is_explained && !failed_elsewhere && tests.blocking().count() == 1,
            _ => false,
        })
        .collect();
    cases.order_by_key(|case| case.topic != Topic::Other);
    let case = cases.first()?;
    let more = if cases.len() > 1 {
        format!(" So did {}.", wording::count(cases.len() - 1, "other blocking test"))
    } else {
        String::new()
    };
    let upgrade = match timeline.update.course {
        _ if timeline.update.is_troubled() => " That may be a side effect of the failed upgrade.",
        Course::Complete => " The upgrade itself completed.",
        _ => "",
    };
    let why = case.message.as_deref().map(|message| format!(": {}", wording::quoted(message))).unwrap_or_default();
    let summary = format!("The test “{}” failed{why}.{more}{upgrade}", case.name);
    Some(Draft {
        culprit: culprit(CulpritKind::Test, Some(&case.name)),
        confidence: if timeline.update.is_troubled() {
            Confidence::Low
        } else if tests.failed_suite.is_some() {
            Confidence::High
        } else {
            Confidence::Medium
        },
        cites: [&case.cite].into_iter().chain(tests.failure_of(case)).chain(&tests.failed_suite).cloned().collect(),
        steps: steps(),
        reason: Some(case.name.clone()),
        component: component_tag(&case.name).map(Into::into),
        search_terms: vec![case.name.clone()],
        ..Draft::new(
            RULE.cause,
            Tier::Test,
            Depth::Symptom,
            format!("A test failed: {}", shortened(without_tags(&case.name), 90)),
            summary,
        )
    })
}

fn unnamed(timeline: &Timeline) -> Option<Draft> {
    let tests = &timeline.tests;
    let is_explained = tests.blocking().any(|case| case.topic != Topic::Catchall) || timeline.update.is_troubled();
    let cites: Vec<_> = tests.lone_failure.iter().chain(&tests.failed_suite).cloned().collect();
    let has_own_finding = |statement: &Statement| {
        matches!(statement.test(), Some(TestFact::InvariantBroken | TestFact::DisruptionExceeded { .. }))
    };
    (!is_explained && !cites.is_empty() && !timeline.statements.test.iter().any(has_own_finding)).then(|| Draft {
        cites,
        steps: steps(),
        missing: Some(say("Paste the list of failing tests from the end of the log.").in_artifact("build-log.txt")),
        ..Draft::new(
            RULE.cause,
            Tier::Test,
            Depth::Symptom,
            "A test failed".into(),
            "A test failed, but its name is not here.".into(),
        )
    })
}

fn without_tags(name: &str) -> &str {
    let mut rest = name.trim();
    while let Some((_, after)) = rest.strip_prefix('[').and_then(|tagged| tagged.split_once(']')) {
        rest = after.trim_start();
    }
    rest.split(" [Suite:").next().filter(|words| !words.is_empty()).unwrap_or(name)
}

/// From `[Jira:"Networking / DNS"]` or `[bz-Etcd]`.
fn component_tag(name: &str) -> Option<&str> {
    let (_, tagged) = name.split_once("[Jira:").or_else(|| name.split_once("[bz-"))?;
    Some(tagged.split_once(']')?.0.trim_matches(['"', ' ']))
}
