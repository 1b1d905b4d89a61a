//! The table of condition changes.

use std::cmp::Reverse;

use prowlens::export::words;
use prowlens::report::{Condition, Role, SubjectKind};

use super::page::{Page, Row};
use super::{BAD, DIM, NOTABLE, PLAIN};

const MAX_ROWS: usize = 20;

pub fn table(page: &mut Page, conditions: &[Condition]) {
    let shown =
        if page.unabridged || conditions.len() <= MAX_ROWS { conditions.iter().collect() } else { worst(conditions) };
    if conditions.is_empty() {
        return;
    }
    page.heading("Conditions");
    if !shown.is_empty() {
        let headings = ["", "TIME (UTC)", "NAME", "CONDITION", "FOR", "ROLE", "REASON"];
        page.table(&headings, shown.iter().map(|condition| row(condition)));
    }
    if shown.len() < conditions.len() {
        let bad = conditions.iter().filter(|condition| condition.bad).count();
        let (shown, all) = (shown.len(), conditions.len());
        page.paragraph((PLAIN, "  "), DIM, &format!("{shown} of {all} shown; {bad} are bad. --all shows every one."));
    }
}

/// The bad rows that matter most, still in time order.
fn worst(conditions: &[Condition]) -> Vec<&Condition> {
    let rank = |role| match role {
        Some(Role::Cause) => 0,
        Some(Role::Victim | Role::Open) => 1,
        Some(Role::Recovered) | None => 2,
        Some(Role::Expected | Role::Excepted) => 3,
    };
    let mut bad: Vec<_> = conditions.iter().enumerate().filter(|(_, condition)| condition.bad).collect();
    bad.sort_by_key(|&(index, condition)| (rank(condition.role), Reverse(index)));
    bad.truncate(MAX_ROWS);
    bad.sort_by_key(|&(index, _)| index);
    bad.into_iter().map(|(_, condition)| condition).collect()
}

fn row(condition: &Condition) -> Row {
    let style = match condition.role {
        _ if !condition.bad => PLAIN,
        Some(Role::Expected | Role::Excepted | Role::Recovered) => NOTABLE,
        _ => BAD,
    };
    let cells = vec![
        (style, if condition.bad { "!" } else { "" }.into()),
        (PLAIN, condition.time.as_deref().map(words::time).unwrap_or_default()),
        (PLAIN, subject(condition.kind, &condition.name)),
        (style, format!("{}={}", condition.r#type, condition.status)),
        (PLAIN, condition.duration_ms.map(words::duration).unwrap_or_default()),
        (PLAIN, condition.role.map(|role| role.to_string()).unwrap_or_default()),
        (PLAIN, condition.reason.as_deref().unwrap_or_default().into()),
    ];
    Row { cells, detail: condition.message.as_deref().map(String::from) }
}

/// Operators are the rule, so only the other kinds are spelled out.
pub fn subject(kind: SubjectKind, name: &str) -> String {
    if kind == SubjectKind::Operator { name.into() } else { format!("{kind}/{name}") }
}
