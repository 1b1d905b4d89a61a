//! The facts of all sources, merged: what changed when, and how things were left.

mod calendar;
mod job;
mod machines;
mod operators;
mod rows;
mod spans;
mod statements;
mod tests;
mod update;

pub use job::Job;
pub use machines::{Machines, Node, Trouble};
pub use operators::Operator;
pub use rows::Row;
pub use spans::{Period, Spans};
pub use statements::Statements;
pub use tests::{Case, Tests};
pub use update::{Course, Update};

use crate::facts::{Facts, Statement};
use crate::order::ByName;
use calendar::Calendar;

pub struct Timeline<'a> {
    /// Each condition's rows stand together, in time order.
    pub rows: Vec<Row<'a>>,
    pub statements: Statements,
    pub job: Job,
    pub tests: Tests,
    pub update: Update,
    pub operators: ByName<Operator>,
    pub machines: Machines,
    pub spans: Spans,
}

impl<'a> Timeline<'a> {
    /// Its parts are never inlined. As one function they take a browser longer to optimise than to run.
    pub fn new(sources: &[&'a Facts]) -> Self {
        let calendar = Calendar::new(sources);
        let mut statements = Statements::default();
        for facts in sources {
            for statement in facts.statements.iter() {
                statements.add(Statement { time: calendar.place(statement.time, facts), ..statement.clone() });
            }
        }
        let mut rows = rows::merge(sources, &calendar);
        let (job, tests) = (Job::new(&statements), Tests::new(&statements.test));

        rows::close_outdated(&mut rows, &statements, job.passed());
        statements.add_all(update::statements_of_conditions(&rows));
        let mut update = Update::new(&statements, &rows);
        statements.add_all(operators::statements_of_conditions(&rows, &update));
        rows.extend(operators::implied_rows(&rows, &update));

        let in_ci = job.is_known() || tests.are_known();
        let operators = operators::collect(&rows, &statements.operator, &update, in_ci);
        update.infer_from(&operators);
        let machines = Machines::new(&rows, &statements.machine, &update, in_ci);
        let spans = Spans::new(&rows, &statements, &update);
        Self { rows, statements, job, tests, update, operators, machines, spans }
    }

    /// Whether the trouble, if any, is an install's and not an update's.
    pub fn is_install(&self) -> bool {
        self.job.install_failure.is_some() || self.update.course == Course::Installing
    }

    /// Whether an update is running as updates do: nothing has been wrong for longer than it may be.
    pub fn is_calm(&self) -> bool {
        let has_lasting_fault = self.operators.values().any(|operator| operator.lasting_fault().is_some());
        self.update.is_running() && !self.update.is_troubled() && !has_lasting_fault
    }
}
