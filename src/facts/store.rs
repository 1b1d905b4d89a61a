//! The facts of one source, held within the limits.

mod join;

use std::collections::BTreeSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::sync::Arc;

use memchr::arch::all::is_equal;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::repeated::Repeated;
use super::{BoundedList, Cite, Condition, DeclaredRisk, JobFact, ObjectId, Statement, Weighted, weight_of};
use crate::limits::{self, Cap};
use crate::time::{DAY, Time};

const MOST_DATES: usize = 64;
const RECENT_WORDS: usize = 4096;
const FIRST_PLACE: &str = ", first at line ";
const LONG_ONES: &str = "a long one counting as several";

#[derive(Default, Clone, Serialize, Deserialize)]
pub struct Facts {
    pub conditions: Vec<Condition>,
    pub statements: BoundedList<Statement>,
    pub risks: Vec<DeclaredRisk>,
    /// Full dates in the text, from which a line with no year takes one.
    pub dates: Vec<Time>,
    /// What was left out, for the reader of the report.
    pub problems: Vec<String>,
    pub caps_hit: BTreeSet<Cap>,
    /// Errors and events, which recur by the thousand. They join the statements once the source is read.
    repeated: Repeated,
    conditions_weight: usize,
    #[serde(skip)]
    subjects: FxHashSet<ObjectId>,
    #[serde(skip)]
    subjects_weight: usize,
    /// The quote last read with this time and length.
    #[serde(skip)]
    quotes: FxHashMap<(i64, usize), Arc<str>>,
    #[serde(skip)]
    quotes_weight: usize,
    /// Types, reasons and messages, each in the slot of its hash. Most recur, and are then held once.
    #[serde(skip)]
    recent_words: Vec<Option<Arc<str>>>,
}

impl Facts {
    /// Whether this very text has been read before. Logs repeat their timeline several times.
    pub fn has_read(&self, time: Time, text: &str) -> bool {
        self.quotes.get(&(time.ms, text.len())).is_some_and(|known| is_equal(known.as_bytes(), text.as_bytes()))
    }

    pub fn note_read(&mut self, time: Time, cite: &Cite) {
        if self.quotes_weight >= limits::CONDITIONS {
            self.forget_quotes();
        }
        self.quotes_weight += weight_of(&cite.text);
        self.quotes.insert((time.ms, cite.text.len()), cite.text.clone());
    }

    fn forget_quotes(&mut self) {
        self.quotes.clear();
        self.quotes_weight = 0;
    }

    pub fn add_condition(&mut self, mut condition: Condition<&str>) {
        match self.subjects.get(&condition.subject) {
            Some(known) => condition.subject = known.clone(),
            None if self.subjects_weight < limits::SUBJECTS => {
                self.subjects_weight += weight_of(&condition.subject);
                self.subjects.insert(condition.subject.clone());
            }
            None => {
                let kept = self.subjects.len();
                return self.add_problem(format!("Only the first {kept} operators, nodes and pools were kept."));
            }
        }
        if condition.message.is_some_and(|message| message.len() + char::MAX.len_utf8() > limits::MESSAGE_BYTES) {
            self.caps_hit.insert(Cap::MESSAGE);
        }
        let condition = condition.into_owned(|words| self.shared(words));
        let weight = condition.weight();
        if self.conditions_weight + weight > limits::CONDITIONS {
            self.drop_early_conditions();
        }
        if let Some(time) = condition.time {
            self.add_date(time);
            self.note_read(time, &condition.cite);
        }
        self.conditions.push(condition);
        self.conditions_weight += weight;
    }

    fn shared(&mut self, words: &str) -> Arc<str> {
        // A slot outlives its condition, and so counts against no limit.
        if words.len() > limits::MESSAGE_BYTES {
            return words.into();
        }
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
        for (_, last) in std::mem::take(&mut self.repeated).into_statements() {
            self.add_statement(last);
        }
        (self.subjects, self.quotes, self.recent_words) = Default::default();
    }

    /// Gives back spare room, which adds up over the many files of a gather.
    pub fn shrink(&mut self) {
        self.conditions.shrink_to_fit();
        self.statements.shrink_to_fit();
    }

    pub fn add_statement(&mut self, statement: Statement) {
        if let Some(time) = statement.time {
            self.add_date(time);
        }
        if self.statements.push(statement) {
            self.add_problem_of_middle("facts");
        }
    }

    pub fn add_risk(&mut self, risk: DeclaredRisk) {
        if self.risks.len() < Cap::RISKS.most {
            self.risks.push(risk);
        } else {
            self.caps_hit.insert(Cap::RISKS);
        }
    }

    /// Keeps only the latest of the statements that share a key, and counts the others.
    pub fn add_repeated(&mut self, key: impl Hash, statement: Statement) {
        self.fold(BuildHasherDefault::<DefaultHasher>::default().hash_one(key), statement);
    }

    fn fold(&mut self, key: u64, statement: Statement) {
        if !self.repeated.add(key, statement) {
            self.add_problem(format!("Only its first {} different errors and events were kept.", limits::REPEATED));
        }
    }

    /// Tells that a list of `BoundedList` has lost its middle.
    pub fn add_problem_of_middle(&mut self, things: &str) {
        let limit = limits::STATEMENTS;
        self.add_problem(format!("It holds over {limit} {things}, {LONG_ONES}. The first and the last were kept."));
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

    /// Of a problem that recurs, only the first place is told.
    pub fn add_problem_at(&mut self, problem: &str, line: u32) {
        if !self.has_problem(problem) {
            self.add_problem(format!("{problem}{FIRST_PLACE}{line}."));
        }
    }

    fn has_problem(&self, start: &str) -> bool {
        self.problems.iter().any(|known| known.starts_with(start))
    }

    /// Output that is only kept has not been understood, and does not count.
    pub fn count(&self) -> usize {
        let is_kept = |statement: &&Statement| matches!(statement.job(), Some(JobFact::Output { .. }));
        self.conditions.len() + self.statements.len() - self.statements.iter().filter(is_kept).count()
    }

    /// Drops the earlier half, but for the last state of each condition.
    fn drop_early_conditions(&mut self) {
        let limit = limits::CONDITIONS;
        let mut seen = FxHashSet::default();
        let (mut age, mut kept_weight, mut has_lost_state) = (0, 0, false);
        self.conditions.reverse();
        self.conditions.retain(|condition| {
            let weight = condition.weight();
            age += weight;
            let is_last_state = seen.insert((condition.subject.clone(), condition.r#type.clone()));
            let is_kept = age <= limit / 2 || (is_last_state && kept_weight + weight <= limit * 3 / 4);
            kept_weight += if is_kept { weight } else { 0 };
            has_lost_state |= is_last_state && !is_kept;
            is_kept
        });
        self.conditions.reverse();
        self.conditions_weight = kept_weight;
        self.forget_quotes();
        self.add_problem(format!(
            "It holds over {limit} conditions, {LONG_ONES}. Of the earlier ones, only last states were kept."
        ));
        if has_lost_state {
            self.add_problem("Its last states alone are too many or too long, so the earliest were left out.");
        }
    }
}
