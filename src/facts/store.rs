//! The facts of one source, held within the limits.

use std::hash::BuildHasher;
use std::sync::Arc;

use memchr::arch::all::is_equal;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::{Cite, Condition, Statement, Subject};
use crate::limits;
use crate::time::{DAY, Time};

const MOST_DATES: usize = 64;
const RECENT_WORDS: usize = 4096;

#[derive(Default)]
pub struct Facts {
    pub conditions: Vec<Condition>,
    pub statements: Vec<Statement>,
    /// Full dates in the text, from which a line with no year takes one.
    pub dates: Vec<Time>,
    /// What was left out, for the reader of the report.
    pub problems: Vec<String>,
    subjects: FxHashSet<Subject>,
    /// The quote last read with this time and length.
    quotes: FxHashMap<(i64, usize), Arc<str>>,
    /// Types, reasons and messages, each in the slot of its hash. Most recur, and are then held once.
    recent_words: Vec<Option<Arc<str>>>,
}

impl Facts {
    /// Whether this very text has been read before. Logs repeat their timeline several times.
    pub fn has_read(&self, time: Time, text: &str) -> bool {
        self.quotes.get(&(time.ms, text.len())).is_some_and(|known| is_equal(known.as_bytes(), text.as_bytes()))
    }

    pub fn note_read(&mut self, time: Time, cite: &Cite) {
        if self.quotes.len() >= limits::CONDITIONS {
            self.quotes.clear();
        }
        self.quotes.insert((time.ms, cite.text.len()), cite.text.clone());
    }

    pub fn add_condition(&mut self, mut condition: Condition<&str>) {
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
            self.note_read(time, &condition.cite);
        }
        let condition = condition.into_owned(|words| self.shared(words));
        self.conditions.push(condition);
    }

    fn shared(&mut self, words: &str) -> Arc<str> {
        // Long messages differ most at their ends.
        let end = &words.as_bytes()[words.len().saturating_sub(16)..];
        self.recent_words.resize(RECENT_WORDS, None);
        match &mut self.recent_words[FxBuildHasher.hash_one((words.len(), end)) as usize % RECENT_WORDS] {
            Some(known) if is_equal(known.as_bytes(), words.as_bytes()) => known.clone(),
            slot => slot.insert(words.into()).clone(),
        }
    }

    /// Lets go of what only reading needs.
    pub fn close(&mut self) {
        (self.subjects, self.quotes, self.recent_words) = Default::default();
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
        let problem = problem.into();
        if let Err(index) = self.problems.binary_search(&problem) {
            self.problems.insert(index, problem);
        }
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
        self.quotes.clear();
        self.add_problem(format!("It holds over {limit} conditions. The last ones, and each last state, were kept."));
    }
}
