//! The facts of one source, held within the limits.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Condition, Statement, Subject};
use crate::limits;
use crate::time::{DAY, Time};

const MOST_DATES: usize = 64;

#[derive(Default)]
pub struct Facts {
    pub conditions: Vec<Condition>,
    pub statements: Vec<Statement>,
    /// Full dates in the text, from which a line with no year takes one.
    pub dates: Vec<Time>,
    /// What was left out, for the reader of the report.
    pub problems: BTreeSet<String>,
    subjects: FxHashSet<Subject>,
    /// The condition last kept with this time and length of text.
    by_time: FxHashMap<(i64, usize), usize>,
}

impl Facts {
    /// Whether this very text already gave a condition. Logs repeat their timeline several times.
    pub fn has_condition(&self, time: Time, text: &str) -> bool {
        self.by_time.get(&(time.ms, text.len())).is_some_and(|&index| &*self.conditions[index].cite.text == text)
    }

    pub fn add_condition(&mut self, mut condition: Condition) {
        match self.subjects.get(&condition.subject) {
            Some(known) => condition.subject = known.clone(),
            None if self.subjects.len() < limits::SUBJECTS => drop(self.subjects.insert(condition.subject.clone())),
            None => {
                let limit = limits::SUBJECTS;
                return self.add_problem(format!("Only the first {limit} operators, nodes and pools were kept."));
            }
        }
        if self.conditions.len() >= limits::CONDITIONS {
            self.drop_early_conditions();
        }
        if let Some(time) = condition.time {
            self.add_date(time);
            self.by_time.insert((time.ms, condition.cite.text.len()), self.conditions.len());
        }
        self.conditions.push(condition);
    }

    pub fn add_statement(&mut self, statement: Statement) {
        if self.statements.len() >= limits::STATEMENTS {
            let limit = limits::STATEMENTS;
            self.statements.drain(limit / 4..limit * 3 / 4);
            self.add_problem(format!("It holds over {limit} facts. The first and the last were kept."));
        }
        if let Some(time) = statement.time {
            self.add_date(time);
        }
        self.statements.push(statement);
    }

    pub fn add_date(&mut self, time: Time) {
        let is_new = || self.dates.iter().rev().all(|known| known.ms.abs_diff(time.ms) > 7 * DAY);
        if time.has_year && self.dates.len() < MOST_DATES && is_new() {
            self.dates.push(time);
        }
    }

    pub fn add_problem(&mut self, problem: impl Into<String>) {
        self.problems.insert(problem.into());
    }

    pub fn count(&self) -> usize {
        self.conditions.len() + self.statements.len()
    }

    /// Drops the earlier half, but for the last state of each condition.
    fn drop_early_conditions(&mut self) {
        let limit = limits::CONDITIONS;
        let mut seen = FxHashSet::default();
        let newest_first = std::mem::take(&mut self.conditions).into_iter().rev().enumerate();
        let kept = newest_first.filter(|(age, condition)| {
            let is_last_state = seen.insert((condition.subject.clone(), condition.r#type.clone()));
            *age < limit / 2 || (is_last_state && seen.len() < limit / 4)
        });
        self.conditions = kept.map(|(_, condition)| condition).collect();
        self.conditions.reverse();
        self.by_time.clear();
        self.add_problem(format!("It holds over {limit} conditions. The last ones, and each last state, were kept."));
    }
}
