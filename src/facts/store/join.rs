//! Makes one source's facts of those that were found apart, in its passages and on other threads.

use std::sync::Arc;

use super::{FIRST_PLACE, Facts};
use crate::facts::{Cite, Condition, Fact, Form, ObjectId, Statement};
use crate::time::Time;

impl Facts {
    /// Cites know that they share a source by its very string, and facts that crossed a worker share no strings at all.
    /// The facts must have been closed.
    pub fn assign_to(&mut self, source: &Arc<str>) {
        let mut last_object: Option<ObjectId> = None;
        for statement in self.statements.iter_mut() {
            statement.cite.source = source.clone();
            if let Some(Fact::Resource(fact)) = Arc::get_mut(&mut statement.fact) {
                fact.object = last_object.take().filter(|last| *last == fact.object).unwrap_or(fact.object.clone());
                last_object = Some(fact.object.clone());
            }
        }
        let of_conditions = self.conditions.iter_mut().map(|condition| &mut condition.cite);
        for cite in of_conditions.chain(self.risks.iter_mut().map(|risk| &mut risk.cite)) {
            cite.source = source.clone();
        }
    }

    /// Takes in the facts of the text that comes next, less the monitor's lines that it only prints again.
    pub fn append(&mut self, mut later: Self) {
        let is_reprint = |time: Option<Time>, cite: &Cite| time.is_some_and(|time| self.has_read(time, &cite.text));
        later.conditions.retain(|condition| !(is_interval(condition) && is_reprint(condition.time, &condition.cite)));
        let mut statements = later.statements.into_vec();
        statements.retain(|statement| !(is_progress(statement) && is_reprint(statement.time, &statement.cite)));

        later.dates.into_iter().for_each(|date| self.add_date(date));
        later.conditions.iter().for_each(|condition| self.add_condition(condition.borrowed()));
        for statement in statements {
            if let Some(time) = statement.time.filter(|_| is_progress(&statement)) {
                self.note_read(time, &statement.cite);
            }
            self.add_statement(statement);
        }
        later.repeated.into_statements().into_iter().for_each(|(key, last)| self.fold(key, last));
        later.risks.into_iter().for_each(|risk| self.add_risk(risk));
        self.caps_hit.extend(later.caps_hit);
        for problem in later.problems {
            if !problem.split_once(FIRST_PLACE).is_some_and(|(start, _)| self.has_problem(start)) {
                self.add_problem(problem);
            }
        }
    }
}

/// With a ruling, a second printing says more than the first.
fn is_interval(condition: &Condition) -> bool {
    matches!(condition.form, Form::Change | Form::Span { .. }) && condition.ruling.is_none()
}

/// The update's own milestones count by where they stand.
fn is_progress(statement: &Statement) -> bool {
    statement.fact.is_only_progress() && statement.update().is_none()
}
