//! The facts of all sources, merged into objects, the links between them, and each one's states over time.

mod calendar;
pub mod chronology;
mod incidents;
mod job;
mod last_error;
mod links;
mod machines;
mod operators;
mod resources;
mod rows;
mod spans;
mod statements;
mod tests;
mod update;

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

pub use incidents::{Excerpt, Incident, incidents};
pub use job::Job;
pub use last_error::LastError;
pub use links::{Basis, Link, LinkKind};
pub use machines::Machines;
pub use operators::Operator;
pub use resources::{Resources, State as ResourceState};
pub use rows::Row;
pub use spans::{Period, Spans};
pub use statements::Statements;
pub use tests::{Aggregate, Case, Tests};
pub use update::{Update, UpdateStatus};

use crate::catalog::exceptions::{Exceptions, Topology, release_of};
use crate::facts::{Cite, JobFact, Layout, ObjectId, OperatorVersion, Statement};
use crate::limits::Cap;
use crate::prow::RunInfo;
use crate::time::Time;
use calendar::Calendar;

/// Nobody picks more lines than this by hand.
const PASTE_LINES: u64 = 2000;

/// The objects of a cluster and their logs, all taken at one time.
pub struct Gather {
    pub layout: Layout,
    pub time: Option<Time>,
}

pub struct Cluster<'a> {
    /// The fullest, if there are several.
    pub gather: Option<Gather>,
    /// Each condition's rows stand together, in time order.
    pub rows: Vec<Row<'a>>,
    pub statements: Statements,
    pub job: Job,
    pub tests: Tests,
    pub update: Update,
    pub operators: BTreeMap<String, Operator>,
    pub machines: Machines,
    pub resources: Resources,
    /// Those that the objects themselves state.
    pub links: Vec<Link>,
    pub spans: Spans,
    topology: Topology,
    lines: u64,
    /// By its sources, and by each later stage as it works.
    caps_hit: RefCell<BTreeSet<Cap>>,
    excerpts: &'a [Excerpt<'a>],
}

impl<'a> Cluster<'a> {
    pub fn new(excerpts: &'a [Excerpt<'a>], run: Option<&RunInfo>) -> Self {
        let calendar = Calendar::new(excerpts);
        let mut statements = Statements::default();
        // In a gather nearly all are of resources, and a list that grew would leave as much again behind.
        statements.resource.reserve(excerpts.iter().map(|excerpt| excerpt.statements().count()).sum());
        for excerpt in excerpts {
            for statement in excerpt.statements() {
                statements.add(Statement { time: calendar.place(statement.time, excerpt.facts), ..statement.clone() });
            }
        }
        let rows = rows::merge(excerpts, &calendar);
        statements.add_all(update::statements_of_conditions(&rows));
        let operators = operators::collect(&rows, &statements.operator);
        let gathers = statements.job.iter().filter_map(|statement| match statement.job()? {
            JobFact::Gathered { time, layout } => Some(Gather { layout: *layout, time: *time }),
            _ => None,
        });
        let mut gather = gathers.max_by_key(|gather| (gather.layout, gather.time));
        let job = Job::new(&statements, run);
        let mut update = Update::new(&statements, &rows, &operators, gather.as_ref().and_then(|gather| gather.time));
        if job.has_no_upgrade() {
            update.rule_out(&statements.update);
        }
        let resources = Resources::new(&statements, gather.as_ref().and_then(|gather| gather.time));
        if let Some(gather) = &mut gather {
            gather.time = gather.time.or(update.last_seen.max(resources.now));
        }
        let machines = Machines::new(&rows, &statements.machine);
        Self {
            job,
            tests: Tests::new(&statements.test),
            topology: machines.topology(&statements.machine),
            links: links::stated(&resources),
            spans: Spans::new(&rows, &statements, &update),
            gather,
            rows,
            statements,
            update,
            operators,
            machines,
            resources,
            lines: excerpts.iter().map(|excerpt| u64::from(excerpt.lines)).sum(),
            caps_hit: RefCell::new(excerpts.iter().flat_map(|excerpt| &excerpt.facts.caps_hit).copied().collect()),
            excerpts,
        }
    }

    /// Whether the input comes from a CI job, whose logs hold many errors that passed.
    pub fn is_in_ci(&self) -> bool {
        self.job.is_known() || self.tests.failed_suite.is_some() || !self.tests.cases.is_empty()
    }

    /// Whether someone chose these very lines, which suggests that they belong together.
    pub fn is_paste(&self) -> bool {
        !self.is_in_ci() && self.gather.is_none() && self.lines <= PASTE_LINES
    }

    pub fn last_row(&self, object: &ObjectId, r#type: &str) -> Option<&Row<'a>> {
        let end = self.rows.partition_point(|row| (&row.condition.subject, &*row.condition.r#type) <= (object, r#type));
        self.rows[..end].last().filter(|row| row.condition.subject == *object && &*row.condition.r#type == r#type)
    }

    pub fn exceptions(&self) -> Exceptions<'_> {
        let of_operators = self.operators.values().filter_map(|operator| match &operator.version.as_ref()?.0 {
            OperatorVersion::Named(version) => Some(version),
            _ => None,
        });
        let versions = self.update.to.iter().chain(&self.update.from).chain(of_operators);
        Exceptions {
            job: self.job.name.as_deref(),
            has_no_upgrade: self.update.is_ruled_out,
            release: versions.filter_map(|version| release_of(version)).max(),
            topology: self.topology,
        }
    }

    /// Whether so many things fit under a cap. If not, the report will say so.
    pub fn fits(&self, cap: Cap, count: usize) -> bool {
        self.caps_hit.borrow_mut().extend((count > cap.most).then_some(cap));
        count <= cap.most
    }

    /// As many of the first as fit.
    pub fn capped<T>(&self, cap: Cap, all: impl IntoIterator<Item = T>) -> impl Iterator<Item = T> {
        (1..).zip(all).map_while(move |(count, one)| self.fits(cap, count).then_some(one))
    }

    pub fn caps_hit(&self) -> Vec<Cap> {
        self.caps_hit.borrow().iter().copied().collect()
    }

    /// How many lines of its source follow a place.
    pub fn lines_after(&self, cite: &Cite) -> u32 {
        let source = self.excerpts.iter().find(|excerpt| excerpt.holds(cite));
        source.map_or(0, |source| source.lines.saturating_sub(cite.line))
    }
}
