//! Which tests failed, once retries, flakes and informing tests are told apart.

use rustc_hash::{FxHashMap, FxHashSet};

use super::LastError;
use crate::classify::template;
use crate::facts::{CaseResult, Cite, Clarity, Statement, TestFact, Topic};

pub struct Case {
    pub name: String,
    /// Never `AttemptFailed`.
    pub result: CaseResult,
    pub topic: Topic,
    pub message: Option<String>,
    pub cite: Cite,
    pub error: Option<LastError>,
    /// How many blocking tests have its error, itself among them.
    pub sharing: usize,
    pub aggregate: Option<Aggregate>,
    /// It fails whenever one of its subtests does.
    has_failed_subtest: bool,
}

/// How a test went in the runs of an aggregated job.
pub struct Aggregate {
    pub passed: u32,
    pub failed: u32,
    pub needed: Option<u32>,
    pub failing_runs: Vec<String>,
}

#[derive(Default)]
pub struct Tests {
    /// In the order first printed.
    pub cases: Vec<Case>,
    pub failed_suite: Option<Cite>,
    pub passed_suite: Option<Cite>,
    /// The text of a failure, where nothing says which test's it is or how its suite ended.
    pub lone_failure: Option<Cite>,
    pub lone_error: Option<LastError>,
    /// The texts of failures, in order.
    failures: Vec<Cite>,
}

impl Tests {
    #[inline(never)]
    pub fn new(statements: &[Statement]) -> Self {
        let mut tests = Self::default();
        let mut by_name: FxHashMap<&str, usize> = FxHashMap::default();
        let mut concluded = FxHashSet::default();
        for statement in statements {
            let cite = || statement.cite.clone();
            match statement.test() {
                Some(TestFact::Case { name, result, topic, message }) => {
                    let case = Case {
                        name: name.clone(),
                        result: *result,
                        topic: topic.clone(),
                        message: message.clone(),
                        cite: cite(),
                        error: None,
                        sharing: 1,
                        aggregate: None,
                        has_failed_subtest: false,
                    };
                    let index = *by_name.entry(name).or_insert(tests.cases.len());
                    match tests.cases.get_mut(index) {
                        Some(known)
                            if (case.result, case.message.is_some()) > (known.result, known.message.is_some()) =>
                        {
                            *known = case
                        }
                        Some(_) => {}
                        None => tests.cases.push(case),
                    }
                }
                Some(TestFact::FailuresListed) => drop(concluded.insert(statement.cite.source.as_ptr())),
                Some(TestFact::SuiteEnded { passed: true }) => tests.passed_suite = Some(cite()),
                Some(TestFact::SuiteEnded { passed: false }) => tests.failed_suite = Some(cite()),
                Some(TestFact::Failure) => tests.failures.push(cite()),
                _ => {}
            }
        }
        let all_passed = tests.passed_suite.is_some() && tests.failed_suite.is_none();
        for case in tests.cases.iter_mut().filter(|case| case.result == CaseResult::AttemptFailed) {
            let was_forgiven = concluded.contains(&case.cite.source.as_ptr())
                || (all_passed && tests.passed_suite.as_ref().is_some_and(|end| end.is_below(&case.cite)));
            case.result = if was_forgiven { CaseResult::Flaked } else { CaseResult::Failed };
        }
        tests.lone_failure = tests.failures.first().filter(|_| tests.cases.is_empty() && !all_passed).cloned();
        tests.find_parents();
        tests.find_errors(statements);
        tests.read_aggregates(statements, &by_name);
        tests.count_sharing();
        tests
    }

    fn find_parents(&mut self) {
        let subtests = self.blocking().map(|case| &case.name).filter(|name| !name.contains(' '));
        let parents: FxHashSet<_> =
            subtests.flat_map(|name| name.match_indices('/').map(|(at, _)| name[..at].to_owned())).collect();
        self.cases.iter_mut().for_each(|case| case.has_failed_subtest = parents.contains(&case.name));
    }

    fn find_errors(&mut self, statements: &[Statement]) {
        let mut endings = FxHashMap::<_, Vec<_>>::default();
        for statement in statements {
            if let Some(TestFact::Error(ending)) = statement.test() {
                endings.entry(ending.of.as_deref().map(spelling)).or_default().push((&**ending, statement));
            }
        }
        self.lone_error = endings.get(&None).and_then(|own| LastError::among(own));
        for case in self.cases.iter_mut().filter(|case| case.result == CaseResult::Failed) {
            case.error = endings.get(&Some(spelling(&case.name))).and_then(|own| LastError::among(own));
        }
    }

    fn read_aggregates(&mut self, statements: &[Statement], by_name: &FxHashMap<&str, usize>) {
        for statement in statements {
            if let Some(&TestFact::Aggregated { ref name, passed, failed, needed }) = statement.test() {
                let aggregate = Aggregate { passed, failed, needed, failing_runs: Vec::new() };
                by_name.get(&**name).map(|&index| self.cases[index].aggregate.get_or_insert(aggregate));
            }
        }
        for statement in statements {
            if let Some(TestFact::FailedIn { name, run }) = statement.test()
                && let Some(aggregate) = by_name.get(&**name).and_then(|&index| self.cases[index].aggregate.as_mut())
                && aggregate.failing_runs.len() < aggregate.failed as usize
                && !aggregate.failing_runs.contains(run)
            {
                aggregate.failing_runs.push(run.clone());
            }
        }
    }

    fn count_sharing(&mut self) {
        let shared = |case: &Case| {
            let last = case.error.as_ref().filter(|last| last.clarity > Clarity::Vague && case.aggregate.is_none())?;
            Some((last.error.kind, template(&last.error.summary)))
        };
        let mut counts = FxHashMap::<_, usize>::default();
        self.blocking().filter_map(shared).for_each(|error| *counts.entry(error).or_default() += 1);
        for case in &mut self.cases {
            case.sharing = shared(case).and_then(|error| counts.get(&error).copied()).unwrap_or(1);
        }
    }

    /// Those that fail the job.
    pub fn blocking(&self) -> impl Iterator<Item = &Case> {
        self.cases.iter().filter(|case| case.result == CaseResult::Failed && !case.has_failed_subtest)
    }

    /// The first that failed aggregation, unless this one did.
    pub fn aggregated(&self, name: Option<&str>) -> Option<(&Case, &Aggregate)> {
        self.blocking_named(name)
            .into_iter()
            .chain(self.blocking())
            .find_map(|case| Some((case, case.aggregate.as_ref()?)))
    }

    pub fn blocking_named(&self, name: Option<&str>) -> Option<&Case> {
        self.blocking().find(|case| Some(&*case.name) == name)
    }

    /// The failure text that stands right under a case's name, as it does in JUnit and on Prow's page.
    pub fn failure_of(&self, case: &Case) -> Option<&Cite> {
        self.failures.iter().find(|failure| failure.closely_follows(&case.cite, case.name.len() as u64 + 80))
    }

    pub fn are_known(&self) -> bool {
        !self.cases.is_empty() || self.failed_suite.is_some() || self.passed_suite.is_some()
    }
}

/// Ginkgo marks its nodes in a name in some places and not in others.
fn spelling(name: &str) -> String {
    name.split_ascii_whitespace().filter(|word| *word != "[It]").collect()
}
