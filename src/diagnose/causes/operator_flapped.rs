use super::Rule;
use crate::diagnose::advice::{self, say};
use crate::diagnose::draft::{Depth, Draft, Tier, culprit};
use crate::diagnose::{invariants, wording};
use crate::export::words::duration;
use crate::facts::{TestFact, Topic};
use crate::order::ByName;
use crate::report::{Cause, Confidence, CulpritKind};
use crate::timeline::{Course, Row, Timeline};

pub const RULE: Rule = Rule {
    cause: Cause::OperatorFlapped,
    meaning: "An operator changed a condition when it must not.",
    culprit: "operator",
    holds_when: "An invariant test lists the change as unexpected. With no test's verdict, our own copy of the rules points it out, and the outcome stays unknown.",
    not_when: "The change is excepted, its test only flaked, or the operator's fault is what holds up the update.",
    check,
};

fn check(timeline: &Timeline) -> Vec<Draft> {
    let has_verdict =
        timeline.job.is_known() || timeline.tests.are_known() || timeline.rows.iter().any(|row| row.ruling.is_some());
    let is_blip = |row: &Row| {
        !row.is_open && invariants::is_forbidden(row, timeline) && invariants::exception(row, timeline).is_none()
    };
    let mut flaps = ByName::<Vec<&Row>>::default();
    for row in timeline.rows.iter().filter(|row| if has_verdict { row.is_violation() } else { is_blip(row) }) {
        flaps.or_default(&row.condition.subject.name).push(row);
    }
    for case in timeline.tests.blocking() {
        if let Topic::Invariant(operator) = &case.topic {
            flaps.or_default(operator);
        }
    }
    flaps
        .iter()
        .filter(|(name, _)| timeline.operators.get(name).is_none_or(|operator| !operator.blocks_update))
        .take(crate::limits::FINDINGS_OF_A_CAUSE)
        .map(|(name, rows)| draft(name, rows, has_verdict, timeline))
        .collect()
}

fn draft(name: &str, rows: &[&Row], is_confirmed: bool, timeline: &Timeline) -> Draft {
    let case =
        timeline.tests.blocking().find(|case| matches!(&case.topic, Topic::Invariant(operator) if operator == name));
    let first = rows.first();
    let alike: Vec<_> =
        rows.iter().filter(|row| first.is_some_and(|first| row.condition.r#type == first.condition.r#type)).collect();
    let change = first.map(|row| format!("{}={}", row.condition.r#type, row.condition.status));
    let durations: Vec<_> = alike.iter().filter_map(|row| row.duration_ms).take(20).map(duration).collect();
    let times = match alike.len() {
        0 | 1 => String::new(),
        2 => " twice".into(),
        count => format!(" {count} times"),
    };
    let lasting = if durations.is_empty() { String::new() } else { format!(", for {}", wording::list(&durations)) };
    let rule = match first.map(|row| &*row.condition.r#type) {
        Some("Progressing") => "stays Progressing=False while machine-config updates",
        Some("Available") => "stays Available throughout",
        Some(_) => "never goes Degraded",
        None => "keeps its conditions steady",
    };
    let upgrade = match timeline.update.course {
        Course::Complete | Course::ControlPlaneDone => "The upgrade itself completed.",
        _ if timeline.update.is_troubled() => "That is apart from what held up the upgrade.",
        _ => "The upgrade itself is not shown to have failed.",
    };
    let did = change.as_ref().map_or("changed a condition".into(), |change| format!("went {change}"));
    let broke = if is_confirmed { "That broke" } else { "No test's verdict is shown, but that goes against" };
    let summary = format!("{name} {did}{times}{lasting}. {broke} the rule that an operator {rule}. {upgrade}");
    let heading = timeline.statements.test.iter().find(|statement| {
        statement.test() == Some(&TestFact::InvariantBroken)
            && first.is_some_and(|row| row.condition.cite.closely_follows(&statement.cite, 600))
    });
    let reason = first.and_then(|row| row.reason());
    let mut steps = advice::inspect_operator(name);
    steps[0] = say(format!(
        "Compare the times of these changes with the nodes' drains and reboots. If they match, {name} is reporting a passing state that it should ride out."
    ));
    let tier = if is_confirmed { Tier::Invariant } else { Tier::Hint };
    Draft {
        culprit: culprit(CulpritKind::Operator, Some(name)),
        state: "flapped",
        confidence: if !is_confirmed {
            Confidence::Low
        } else if rows.is_empty() {
            Confidence::Medium
        } else {
            Confidence::High
        },
        cites: alike
            .iter()
            .take(3)
            .map(|row| &row.condition.cite)
            .chain(heading.map(|statement| &statement.cite))
            .chain(case.map(|case| &case.cite))
            .cloned()
            .collect(),
        steps,
        missing: (!is_confirmed).then(|| {
            say("Paste the end of the job's log, which says whether any test failed over this.")
                .in_artifact("build-log.txt")
        }),
        operator: Some(name.into()),
        reason: reason.map(Into::into),
        search_terms: [format!("clusteroperator/{name}")].into_iter().chain(reason.map(Into::into)).collect(),
        ..Draft::new(RULE.cause, tier, Depth::Operator, format!("Operator {name} {did} when it must not"), summary)
    }
}
