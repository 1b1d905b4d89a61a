//! How far the update got, and what the cluster-version operator was last complaining of.

mod complaints;

use std::collections::BTreeMap;

use super::Operator;
use super::rows::{self, Row};
use crate::facts::{Cite, Complaint, Fact, HistoryEntry, Milestone, OperatorFact, OperatorVersion};
use crate::facts::{Stage, Standing, Statement, UpdateFact};
use crate::parse::{Said, messages};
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

/// Of those that cannot be ordered, one with a time, and otherwise the first.
fn latest<'a>(statements: impl Iterator<Item = &'a Statement>) -> Option<&'a Statement> {
    statements.reduce(|best, next| {
        let is_fuller = best.time.is_none() && next.time.is_some() && next.cite.source != best.cite.source;
        if next.is_after(best) || is_fuller { next } else { best }
    })
}

/// What the messages of the cluster version's conditions say.
pub fn statements_of_conditions(rows: &[Row]) -> Vec<Statement> {
    let mut statements = Vec::new();
    let mut earlier = 0;
    for row in rows.iter().rev().filter(|row| row.condition.subject.kind == SubjectKind::ClusterVersion) {
        let condition = row.current();
        let is_progress = &*condition.r#type == "Progressing";
        let speaks =
            condition.is_unhealthy() || is_progress || matches!(&*condition.r#type, "Available" | "Upgradeable");
        earlier += usize::from(is_progress && !row.is_open);
        if !(speaks && (row.is_open || (is_progress && earlier < 4))) {
            continue;
        }
        // The time of a listed state is not when its message was written.
        let time = row.time.filter(|_| !row.was_listed);
        let standing = if row.is_open { Standing::Current } else { Standing::Loose };
        let said = Said { speaker: Some(condition.subject.clone()), time, cite: condition.cite.clone(), standing };
        let mut own = messages::statements(condition.message.as_deref().unwrap_or_default(), &said);
        own.retain(|statement| row.is_open || statement.fact.is_only_progress());
        let is_explained = own.iter().any(|statement| statement.update().is_some());
        let by_status = match (&*condition.r#type, condition.status) {
            ("Progressing", Status::True) => Some(UpdateFact::Working { version: None, percent: None }),
            ("Progressing", Status::False) if row.was_listed && !is_explained => Some(UpdateFact::Idle),
            ("Failing", Status::True) if !is_explained => Some(UpdateFact::Blocked { version: None }),
            ("ReleaseAccepted", Status::False) if !is_explained => {
                Some(UpdateFact::ReleaseRefused(crate::facts::Refusal::Retrieval))
            }
            ("Upgradeable", Status::False) => Some(UpdateFact::NotUpgradeable),
            _ => None,
        };
        statements.extend(by_status.map(|fact| Statement {
            fact: fact.into(),
            time,
            cite: said.cite,
            speaker: said.speaker,
            standing,
        }));
        statements.extend(own);
    }
    statements
}

impl Update {
    pub fn new(statements: &[Statement], rows: &[Row]) -> Self {
        let said: Vec<_> = statements.iter().filter(|statement| statement.update().is_some()).collect();
        let last_seen = said.iter().filter_map(|statement| statement.time).chain(rows::last_time(rows)).max();
        let mut update = Self { last_seen, ..Self::default() };
        update.read_versions(statements);
        update.read_course(&said, completion(statements));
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

    /// With no word from the cluster-version operator, the operators' versions still show the course.
    pub fn infer_from(&mut self, operators: &BTreeMap<String, Operator>) {
        let listed: Vec<_> = operators.values().filter_map(|operator| operator.version.as_ref()).collect();
        let unversioned = listed.iter().filter(|(version, _)| *version == OperatorVersion::None).count();
        let mut versions: Vec<_> =
            listed.iter().map(|(version, _)| version).filter(|version| **version != OperatorVersion::None).collect();
        versions.dedup();
        // An install leaves operators with no version beside those at its only one. An update leaves the old version.
        let is_install = versions.len() <= 1 && (unversioned >= 3 || (unversioned >= 2 && listed.len() > 10));
        let course = match self.course {
            Course::Unknown | Course::Running if is_install && self.from.is_none() => Course::Installing,
            Course::Unknown
                if versions.len() > 1 || operators.values().any(|operator| operator.update_began.is_some()) =>
            {
                Course::Running
            }
            Course::Unknown if listed.len() >= 20 && unversioned == 0 => Course::Resting,
            _ => return,
        };
        self.course = course;
        let shows_it = listed.iter().find(|(version, _)| (*version == OperatorVersion::None) == is_install);
        self.proof = shows_it.map(|(_, cite)| cite.clone());
    }

    fn read_versions(&mut self, statements: &[Statement]) {
        let (mut planned, mut applied, mut changed) = Default::default();
        for statement in statements {
            match &statement.fact {
                Fact::Update(
                    UpdateFact::Working { version: Some(version), .. } | UpdateFact::Blocked { version: Some(version) },
                ) => {
                    self.to = Some(version.clone())
                        .filter(|version| !version.contains('/') || self.to.is_none())
                        .or(self.to.take());
                }
                Fact::Update(UpdateFact::Versions { from, to }) => {
                    (self.from, self.to) = (from.clone().or(self.from.take()), to.clone())
                }
                Fact::Update(UpdateFact::Planned { from, to }) => planned = (Some(from), to.as_ref()),
                Fact::Update(UpdateFact::Applied(version)) => applied = Some(version),
                Fact::Operator(OperatorFact::VersionChanged { from, to, whole: true, .. }) if from != to => {
                    changed = (Some(from), Some(to))
                }
                _ => {}
            }
        }
        if let Some(history) = history(statements.iter()).filter(|history| history.len() > 1 || !history[0].completed) {
            // A history that was pasted from before the update does not have its target yet.
            let is_older = history[0].completed && self.to.is_some() && self.to != history[0].version;
            let history = if is_older {
                &history[..]
            } else {
                self.to = history[0].version.clone().or(self.to.take());
                &history[1..]
            };
            self.from = history
                .iter()
                .find(|entry| entry.completed)
                .and_then(|entry| entry.version.clone())
                .or(self.from.take());
        }
        let first_known = |own: Option<String>, others: [Option<&String>; 3]| {
            own.or_else(|| others.into_iter().flatten().next().cloned())
        };
        self.to = first_known(self.to.take(), [changed.1, planned.1, None]);
        let applied = applied.filter(|version| self.to.as_ref().is_some_and(|to| to != *version));
        self.from = first_known(self.from.take(), [applied, changed.0, planned.0]);
    }

    fn read_course(&mut self, said: &[&Statement], completion: Option<&Statement>) {
        use UpdateFact::*;
        let last = |wanted: fn(&UpdateFact) -> bool| {
            let all = || said.iter().copied().filter(|statement| statement.update().is_some_and(wanted));
            let listed = all().filter(|statement| statement.standing == Standing::Current && statement.time.is_none());
            latest(listed).or_else(|| latest(all()))
        };
        let gave_up = said.iter().filter_map(|statement| {
            if let Some(GaveUp(stage)) = statement.update() { Some((*stage, statement)) } else { None }
        });
        // A case's name says less than its failure's text.
        let gave_up = gave_up.min_by_key(|(stage, statement)| (*stage, statement.cite.text.starts_with('<')));
        self.gave_up = gave_up.map(|(stage, statement)| (stage, statement.cite.clone()));
        self.rolled_back = last(|fact| *fact == Reached(Milestone::RollingBack)).is_some();

        let running = last(|fact| {
            matches!(
                fact,
                Working { .. }
                    | Blocked { version: Some(_) }
                    | Versions { .. }
                    | Reached(Milestone::Started | Milestone::Acknowledged)
            )
        });
        let resting =
            last(|fact| matches!(fact, AtVersion(_) | Reconciling(_) | Idle | Reached(Milestone::ControlPlaneDone)));
        let is_target = |statement: &Statement| match statement.update() {
            Some(AtVersion(version) | Reconciling(version)) => {
                self.to.as_ref().is_none_or(|to| to == version || to.contains('/'))
            }
            _ => true,
        };
        let is_listed = |statement: &Statement| statement.standing == Standing::Current && statement.time.is_none();
        let overtakes = |rest: &Statement, run: &Statement| {
            is_target(rest) && (rest.is_after(run) || (is_listed(rest) && !run.cite.is_below(&rest.cite)))
        };
        let newest = history(said.iter().copied()).map(|entries| entries[0]);
        let by_history = last(|fact| matches!(fact, History { .. }));
        let is_upgraded = |statement: &&Statement| matches!(statement.update(), Some(History { entries, is_whole }) if entries.len() > 1 || !is_whole);
        let installing = last(|fact| *fact == Installing).filter(|_| self.from.is_none() && self.gave_up.is_none());
        let installing = installing.filter(|install| resting.is_none_or(|rest| !rest.is_after(install)));

        let (course, proof) = match (running, resting) {
            _ if completion.is_some() => (Course::Complete, completion),
            _ if installing.is_some() => (Course::Installing, installing),
            _ if self.gave_up.as_ref().is_some_and(|(stage, _)| *stage >= Stage::Pools) => {
                (Course::ControlPlaneDone, resting)
            }
            _ if self.gave_up.is_some() => (Course::Running, running),
            _ if newest.is_some_and(|entry| entry.completed && entry.version.is_some() && entry.version == self.to) => {
                (Course::ControlPlaneDone, resting.or(by_history))
            }
            _ if newest.is_some_and(|entry| !entry.completed) => (Course::Running, running.or(by_history)),
            (Some(run), rest) if rest.is_none_or(|rest| !overtakes(rest, run)) => (Course::Running, running),
            (Some(_), _) => (Course::ControlPlaneDone, resting),
            (None, _) if by_history.filter(is_upgraded).is_some() => (Course::ControlPlaneDone, resting.or(by_history)),
            (None, Some(rest)) if matches!(rest.update(), Some(Reached(_))) => (Course::ControlPlaneDone, resting),
            (None, _) if resting.or(by_history).is_some() => (Course::Resting, resting.or(by_history)),
            _ if last(|fact| {
                matches!(
                    fact,
                    Operators {
                        complaint: Complaint::Updating
                            | Complaint::Tolerated
                            | Complaint::Overdue
                            | Complaint::WaitExceeded,
                        ..
                    } | Stalled
                )
            })
            .is_some() =>
            {
                (Course::Running, last(|fact| matches!(fact, Operators { .. } | Stalled)))
            }
            _ => (Course::Unknown, None),
        };
        (self.course, self.proof) = (course, proof.map(|statement| statement.cite.clone()));
        let unreachable =
            last(|fact| *fact == ApiUnreachable).filter(|lost| proof.is_none_or(|proof| lost.is_after(proof)));
        self.unreachable = unreachable.filter(|_| completion.is_none()).map(|statement| statement.cite.clone());
        // The monitor logs the message only as the update begins.
        let is_fresh = |statement: &&Statement| {
            statement.time.zip(self.last_seen).is_none_or(|(time, last)| last.since(time) < EARLY_MS)
        };
        self.percent = match last(|fact| matches!(fact, Working { percent: Some(_), .. }))
            .filter(is_fresh)
            .and_then(Statement::update)
        {
            _ if matches!(course, Course::ControlPlaneDone | Course::Complete) => Some(100),
            Some(Working { percent, .. }) => *percent,
            _ => None,
        };
    }

    fn read_times(&mut self, said: &[&Statement], rows: &[Row]) {
        let times = |wanted: fn(&UpdateFact) -> bool| {
            said.iter()
                .filter(move |statement| statement.update().is_some_and(wanted))
                .filter_map(|statement| statement.time)
        };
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
            times(|fact| matches!(fact, UpdateFact::Reached(Milestone::ControlPlaneDone | Milestone::Complete))).max();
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

/// The entries of every history and fragment of one, newest first. None if there are none.
fn history<'a>(statements: impl Iterator<Item = &'a Statement>) -> Option<Vec<&'a HistoryEntry>> {
    let entries = statements.flat_map(|statement| match statement.update() {
        Some(UpdateFact::History { entries, .. }) => &entries[..],
        _ => &[],
    });
    let mut entries: Vec<_> = entries.collect();
    if entries.iter().all(|entry| entry.started.is_some()) {
        entries.sort_by_key(|entry| std::cmp::Reverse((entry.started, entry.completed)));
    }
    entries.dedup_by(|next, kept| (next.started, &next.version) == (kept.started, &kept.version));
    Some(entries).filter(|entries| !entries.is_empty())
}
