//! How the CI job ended, and in which step.

mod step;

pub use step::FailedStep;

use super::{LastError, Statements};
use crate::catalog::steps;
use crate::facts::{CiFault, CiPhase, Cite, JobEnd, JobFact, Origin, Statement};
use crate::prow::{RunInfo, created};
use crate::report::JobState;
use crate::time::Time;

/// ci-operator's last error is one long line, and the tail of the failed step's log follows it.
const ERROR_BYTES: u64 = 1500;
const TAIL_BYTES: u64 = 6000;

#[derive(Default)]
pub struct Job {
    pub name: Option<String>,
    pub build_id: Option<String>,
    pub url: Option<String>,
    pub started: Option<Time>,
    pub duration_ms: Option<u64>,
    pub end: Option<(JobEnd, Cite)>,
    pub failed_step: Option<FailedStep>,
    /// The last phase that it is known to have entered.
    pub phase: Option<CiPhase>,
    pub ci_fault: Option<(CiFault, Vec<Cite>)>,
    /// With the limit, if it was a timeout and not an abort.
    pub cut_short: Option<(Option<u64>, Cite)>,
    pub timed_out: bool,
    /// Where the cluster is first shown to have been installed.
    pub installed: Option<Cite>,
    /// Its listing in the bucket shows that it has not ended, and no record says that it has.
    pub is_running: bool,
    /// What the failed step printed last or, with none named, the first container that failed.
    pub last_words: Option<Cite>,
    pub error: Option<LastError>,
    pub payload: Option<String>,
    pub rerun_command: Option<String>,
}

type Printed<'a> = (&'a JobFact, &'a Statement);

impl Job {
    pub fn new(statements: &Statements, run: Option<&RunInfo>) -> Self {
        let mut said: Vec<Printed> =
            statements.job.iter().filter_map(|statement| Some((statement.job()?, statement))).collect();
        let sources = said.chunk_by_mut(|(_, one), (_, next)| one.cite.shares_source(&next.cite));
        sources.for_each(|own| own.sort_by_key(|(_, statement)| statement.cite.offset));
        let mut job = Self::default();
        let mut finished = None;
        for (fact, statement) in &said {
            match fact {
                JobFact::Identity { name, build_id, url } => {
                    (job.name, job.build_id, job.url) = (name.clone(), build_id.clone(), url.clone())
                }
                JobFact::Started(time) => job.started = job.started.or(Some(*time)),
                JobFact::Finished(time) => finished = Some(*time),
                JobFact::Ran(ms) => job.duration_ms = Some(*ms),
                JobFact::Payload(version) => job.payload = Some(version.clone()),
                JobFact::RerunCommand(command) => job.rerun_command = Some(command.clone()),
                // Old releases of ci-operator name no phases.
                JobFact::StepEnded { step, .. } if step.contains("-gather-") => job.phase = Some(CiPhase::Post),
                JobFact::PhaseBegan(phase) | JobFact::PhaseEnded { phase, .. } => {
                    job.phase = job.phase.max(Some(*phase))
                }
                JobFact::Ended(end) if job.end.as_ref().is_none_or(|(known, _)| weight(*end) > weight(*known)) => {
                    job.end = Some((*end, statement.cite.clone()));
                }
                _ => {}
            }
        }
        job.duration_ms = finished.zip(job.started).map(|(end, start)| end.since(start)).or(job.duration_ms);
        let ran =
            said.iter().find(|(fact, _)| matches!(fact, JobFact::Ran(_))).and_then(|(_, statement)| statement.time);
        job.started = job.started.or(ran.zip(job.duration_ms).map(|(end, ms)| Time { ms: end.ms - ms as i64, ..end }));
        job.installed = statements.installs().next().map(|statement| statement.cite.clone());
        run.into_iter().for_each(|run| job.read_listing(run));
        if !job.passed() {
            job.failed_step = FailedStep::find(&said);
            job.doubt_install();
            job.ci_fault = job.find_ci_fault(&said);
            job.find_cut(&said);
            job.find_error(&said);
        }
        job
    }

    fn read_listing(&mut self, run: &RunInfo) {
        (self.name, self.build_id) = (Some(run.job.clone()), Some(run.build_id.clone()));
        self.url = Some(run.url.clone());
        self.is_running = run.running && matches!(self.end, None | Some((JobEnd::Running, _)));
        self.started = self.started.or_else(|| Time::parse(&created(&run.build_id)?));
    }

    pub fn passed(&self) -> bool {
        matches!(self.end, Some((JobEnd::Passed, _)))
    }

    pub fn state(&self) -> Option<JobState> {
        match self.end {
            None if !self.is_running => None,
            None | Some((JobEnd::Running, _)) => Some(JobState::Pending),
            Some((JobEnd::Passed, _)) => Some(JobState::Success),
            Some((JobEnd::Aborted, _)) if !self.timed_out => Some(JobState::Aborted),
            Some((JobEnd::Aborted | JobEnd::Failed(_), _)) => Some(JobState::Failure),
        }
    }

    /// Whether the input comes from a CI job at all.
    pub fn is_known(&self) -> bool {
        self.end.is_some() || self.failed_step.is_some() || self.phase.is_some()
    }

    /// Whether its names show that it never asks for an update.
    pub fn has_no_upgrade(&self) -> bool {
        let mut names = self.name.iter().chain(self.failed_step.as_ref().map(|step| &step.name));
        self.failed_step.is_some() && !names.any(|name| steps::tells_of_upgrade(name))
    }

    /// The JUnit of the install passes wherever the installer never ran, and a hosted cluster needs another before it.
    fn doubt_install(&mut self) {
        let Some(step) = self.failed_step.as_ref().filter(|step| step.phase == Some(CiPhase::Pre)) else { return };
        self.installed.take_if(|cite| {
            steps::provisions(&step.name) || (steps::installs(&step.name) && cite.text.starts_with("<testcase"))
        });
    }

    /// Whether output that goes with this name, or with none, is of what failed the job.
    pub fn is_of_failed_step(&self, owner: Option<&str>) -> bool {
        match &self.failed_step {
            Some(step) => step.has_printed(owner) || (owner.is_none() && self.ci_fault.is_some()),
            None => !owner.is_some_and(steps::is_bystander),
        }
    }

    fn find_error(&mut self, said: &[Printed]) {
        let fault = self.ci_fault.as_ref().map(|(fault, _)| *fault);
        let is_own = |owner: &Option<String>| self.is_of_failed_step(owner.as_deref());
        let endings = said.iter().filter_map(|(fact, statement)| match fact {
            // A step that was killed ended on no error of its own.
            JobFact::Error(_) if self.cut_short.is_some() || fault == Some(CiFault::PodLost) => None,
            JobFact::Error(ending) => is_own(&ending.of).then_some((&**ending, *statement)),
            _ => None,
        });
        let last_words = said.iter().find(|(fact, _)| matches!(fact, JobFact::LastWords(owner) if is_own(owner)));
        (self.error, self.last_words) =
            (LastError::among(&endings.collect::<Vec<_>>()), last_words.map(|(_, statement)| statement.cite.clone()));
    }

    /// The same words turn up in the output of tests, so a fault counts only where the job's failure is put down to it.
    fn find_ci_fault(&self, said: &[Printed]) -> Option<(CiFault, Vec<Cite>)> {
        let stated = self
            .end
            .as_ref()
            .and_then(|(end, cite)| if let JobEnd::Failed(fault) = end { Some(((*fault)?, cite)) } else { None });
        let step = self.failed_step.as_ref();
        let has_install_failed =
            self.installed.is_none() && said.iter().any(|(fact, _)| matches!(fact, JobFact::InstallFailed(_)));
        let counts = |fault: CiFault, cite: &Cite| match (fault, stated) {
            (_, Some((stated, _))) => fault == stated,
            (CiFault::PodLost, _) => step.is_none_or(|step| {
                cite.text.contains(&step.name) || cite.closely_follows(&step.cite, step.cite.text.len() as u64)
            }),
            (CiFault::Quota, _) => match step {
                Some(step) => step.phase == Some(CiPhase::Pre) || has_install_failed || steps::installs(&step.name),
                None => !has_install_failed && self.installed.is_none() && !self.is_known(),
            },
            _ => step.is_none_or(|step| step.phase.is_none() || cite.closely_follows(&step.cite, ERROR_BYTES)),
        };
        let printed = said.iter().find_map(|(fact, statement)| match fact {
            JobFact::CiFault(fault) if counts(*fault, &statement.cite) => Some((*fault, &statement.cite)),
            _ => None,
        });
        // Steps in brackets are ci-operator's own imports.
        let own_step = step
            .filter(|step| step.name.starts_with("[release") || step.name.starts_with("[input"))
            .map(|step| (CiFault::Import, &step.cite));
        let printed = printed.or(own_step);
        Some((stated.or(printed)?.0, printed.into_iter().chain(stated).map(|(_, cite)| cite.clone()).collect()))
    }

    /// Observers are always interrupted, and gathering may time out, so it matters whose line it is.
    fn find_cut(&mut self, said: &[Printed]) {
        let is_ours = |&index: &usize| match (step_of(said, index), &self.failed_step) {
            (Some(step), failed) => failed.as_ref().is_some_and(|failed| failed.name == *step),
            (None, _) => said[index].1.origin == Origin::Logged,
        };
        let first = |wanted: fn(&JobFact) -> bool| {
            (0..said.len()).filter(|&index| wanted(said[index].0)).find(is_ours).map(|index| said[index])
        };
        if let Some((JobFact::TimedOut { limit_ms }, statement)) =
            first(|fact| matches!(fact, JobFact::TimedOut { .. }))
        {
            (self.cut_short, self.timed_out) = (Some((*limit_ms, statement.cite.clone())), true);
            let running = said.iter().rev().find_map(|(fact, began)| match fact {
                JobFact::StepBegan(name) if statement.cite.is_below(&began.cite) => {
                    Some(FailedStep { name: name.clone(), phase: None, ms: None, cite: began.cite.clone() })
                }
                _ => None,
            });
            self.failed_step = self.failed_step.take().or(running);
            return;
        }
        let interrupted = first(|fact| *fact == JobFact::Interrupted).map(|(_, statement)| &statement.cite);
        let cite = match &self.end {
            Some((JobEnd::Aborted, cite)) => interrupted.or(Some(cite)),
            Some(_) => None,
            None => interrupted,
        };
        self.cut_short = cite.map(|cite| (None, cite.clone()));
    }
}

/// The step whose log a line is from. A step's failure is told after its log, but before a copy of that log's tail.
fn step_of<'a>(said: &[Printed<'a>], index: usize) -> Option<&'a String> {
    let own = said[index].1;
    let in_source = |(_, statement): &&Printed| statement.cite.shares_source(&own.cite);
    let above = said[..index].iter().rev().take(50).take_while(in_source).find_map(|(fact, statement)| match fact {
        JobFact::Blamed { step, .. } if own.cite.closely_follows(&statement.cite, TAIL_BYTES) => Some(step),
        JobFact::StepEnded { step, .. } if own.origin != Origin::Logged => Some(step),
        _ => None,
    });
    above.or_else(|| {
        said[index..].iter().take(50).take_while(in_source).find_map(|(fact, _)| match fact {
            JobFact::StepEnded { step, passed: false, .. } => Some(step),
            _ => None,
        })
    })
}

/// Which of several statements of a job's end to believe.
fn weight(end: JobEnd) -> u8 {
    match end {
        JobEnd::Running => 0,
        JobEnd::Passed => 1,
        JobEnd::Failed(None) => 2,
        JobEnd::Aborted => 3,
        JobEnd::Failed(Some(_)) => 4,
    }
}
