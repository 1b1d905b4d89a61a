//! How far the update got, and what the cluster-version operator was last complaining of.

mod complaints;
mod conditions;
mod course;
mod versions;

pub use conditions::statements_of_conditions;
use versions::history;

use super::Statements;
use super::rows::{self, Row};
use crate::facts::{Cite, Complaint, Milestone, Stage, Statement, UpdateFact};
use crate::report::{Status, SubjectKind};
use crate::time::{HOUR, MINUTE, Time};

/// The upgrade test allows 150 minutes. The control plane's part does not grow with the cluster.
const OVERDUE_MS: u64 = 3 * HOUR;
/// Old releases call any operator that is still updating a failure. This early, that is all it means.
const EARLY_MS: u64 = 30 * MINUTE;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Course {
    #[default]
    Unknown,
    Installing,
    Running,
    /// The cluster-version operator has finished. Pools may not have.
    ControlPlaneDone,
    /// The upgrade test saw pools and operators finish too.
    Complete,
    /// No update is running, and none is known to have run.
    Resting,
}

#[derive(Default)]
pub struct Update {
    pub course: Course,
    /// The line that shows its course.
    pub proof: Option<Cite>,
    pub from: Option<String>,
    pub to: Option<String>,
    pub percent: Option<u8>,
    pub started: Option<Time>,
    pub ended: Option<Time>,
    /// The last time that the cluster is heard of.
    pub last_seen: Option<Time>,
    pub age_ms: Option<u64>,
    pub rolled_back: bool,
    pub gave_up: Option<(Stage, Cite)>,
    /// What the cluster-version operator said was wrong, and had not taken back.
    pub complaints: Vec<Statement>,
    /// The API stopped answering after the last word on the update.
    pub unreachable: Option<Cite>,
}

/// The statement that the upgrade test saw its last update through.
pub fn completion(statements: &[Statement]) -> Option<&Statement> {
    let last = |milestone| {
        latest(statements.iter().filter(|statement| statement.update() == Some(&UpdateFact::Reached(milestone))))
    };
    let gave_up = statements.iter().any(|statement| matches!(statement.update(), Some(UpdateFact::GaveUp(_))));
    last(Milestone::Complete)
        .filter(|end| !gave_up && last(Milestone::Started).is_none_or(|start| !start.is_after(end)))
}

/// The statements whose fact is of the wanted kind.
fn stating<'a>(
    said: &[&'a Statement],
    wanted: fn(&UpdateFact) -> bool,
) -> impl DoubleEndedIterator<Item = &'a Statement> {
    said.iter().copied().filter(move |statement| statement.update().is_some_and(wanted))
}

/// Of those that cannot be ordered, one with a time, and otherwise the first.
fn latest<'a>(statements: impl Iterator<Item = &'a Statement>) -> Option<&'a Statement> {
    statements.reduce(|best, next| {
        let is_fuller = best.time.is_none() && next.time.is_some() && next.cite.source != best.cite.source;
        if next.is_after(best) || is_fuller { next } else { best }
    })
}

impl Update {
    #[inline(never)]
    pub fn new(statements: &Statements, rows: &[Row]) -> Self {
        let said: Vec<_> = statements.update.iter().collect();
        let last_seen = said.iter().filter_map(|statement| statement.time).chain(rows::last_time(rows)).max();
        let mut update = Self { last_seen, ..Self::default() };
        update.read_versions(statements);
        update.read_course(&said, completion(&statements.update));
        update.read_times(&said, rows);
        update.complaints = complaints::standing(&said, rows, &update);
        update
    }

    pub fn is_running(&self) -> bool {
        self.course == Course::Running
    }

    pub fn is_overdue(&self) -> bool {
        self.is_running() && self.age_ms.is_some_and(|age| age > OVERDUE_MS)
    }

    /// Whether the update, or the cluster-version operator, is known to be in trouble.
    pub fn is_troubled(&self) -> bool {
        let has_operators =
            self.complaints.iter().any(|statement| matches!(statement.update(), Some(UpdateFact::Operators { .. })));
        let is_grave = |statement: &Statement| match statement.update() {
            Some(UpdateFact::Operators { complaint, .. }) => self.is_grave(*complaint),
            Some(UpdateFact::Blocked { .. } | UpdateFact::Reconciling(_)) => !has_operators,
            _ => true,
        };
        self.gave_up.is_some() || self.is_overdue() || self.complaints.iter().any(is_grave)
    }

    /// Whether a complaint about an operator is more than an update's ordinary waiting.
    pub fn is_grave(&self, complaint: Complaint) -> bool {
        match complaint {
            _ if self.gave_up.is_some() || self.is_overdue() => true,
            Complaint::Updating | Complaint::Tolerated => false,
            Complaint::NotRolledOut => self.age_ms.is_none_or(|age| age > EARLY_MS),
            _ => true,
        }
    }

    fn read_times(&mut self, said: &[&Statement], rows: &[Row]) {
        let times = |wanted| stating(said, wanted).filter_map(|statement| statement.time);
        let entry = history(said.iter().copied()).map(|entries| entries[0]).filter(|_| self.course != Course::Resting);
        let progressing = rows
            .iter()
            .rfind(|row| row.is(SubjectKind::ClusterVersion, "Progressing") && row.condition.status == Status::True);
        self.started = times(|fact| *fact == UpdateFact::Reached(Milestone::Started))
            .min()
            .or(entry.and_then(|entry| entry.started))
            .or(progressing.and_then(|row| row.time));
        let progress_ended =
            progressing.and_then(|row| Some(row.time?.plus(row.duration_ms.filter(|_| !row.is_open)?)));
        let milestone =
            times(|fact| matches!(fact, UpdateFact::Reached(milestone) if *milestone >= Milestone::ControlPlaneDone))
                .max();
        self.ended =
            milestone.or(entry.and_then(|entry| entry.ended)).or(progress_ended).filter(|_| !self.is_running());
        let stated = said
            .iter()
            .rev()
            .find_map(|statement| if let Some(UpdateFact::Age(ms)) = statement.update() { Some(*ms) } else { None });
        let listed = progressing.filter(|row| row.is_open).and_then(|row| row.age_ms);
        let measured = self.ended.or(self.last_seen).zip(self.started).map(|(end, start)| end.since(start));
        self.age_ms = stated.max(listed).max(measured);
    }
}
