//! What test suites say.

use serde::{Deserialize, Serialize};

use super::Ending;

#[derive(Debug, Clone, PartialEq, Hash, Serialize, Deserialize)]
pub enum TestFact {
    Case {
        name: String,
        result: CaseResult,
        topic: Topic,
        message: Option<String>,
    },
    Error(Box<Ending>),
    /// How one test went in the runs that an aggregated job sums up.
    Aggregated {
        name: String,
        passed: u32,
        failed: u32,
        needed: Option<u32>,
    },
    /// The link of a run in which an aggregated test failed.
    FailedIn {
        name: String,
        run: String,
    },
    /// A suite listed all its failures here.
    FailuresListed,
    SuiteEnded {
        passed: bool,
    },
    /// A test's failure text, without the test's name.
    Failure,
    /// The heading of an invariant's list of violations.
    InvariantBroken,
    /// One outage of a backend.
    Outage {
        backend: String,
        ms: Option<u64>,
    },
    /// The sum of a backend's outages was over its allowance.
    DisruptionExceeded {
        backend: Option<String>,
        ms: Option<u64>,
        allowed_ms: Option<u64>,
    },
}

/// A later one overrules an earlier one for the same test.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum CaseResult {
    /// One attempt failed. A retry may pass.
    AttemptFailed,
    /// A retry passed, or the suite called it flaky.
    Flaked,
    Informing,
    Failed,
}

/// What a test's name says it checks.
#[derive(Debug, Clone, PartialEq, Hash, Serialize, Deserialize)]
pub enum Topic {
    /// The upgrade itself, or something that any failed upgrade fails too.
    Upgrade,
    /// This operator must not change a condition.
    Invariant(String),
    /// This operator must be healthy.
    Operator(String),
    NodesReady,
    Disruption(Option<String>),
    /// It fails on any error in the run, and so names no cause.
    Catchall,
    Other,
}
