//! What Prow, ci-operator and the installer say of a job.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::Ending;
use crate::time::Time;

#[derive(Debug, Clone, PartialEq, Hash, Serialize, Deserialize)]
pub enum JobFact {
    Identity {
        name: Option<String>,
        build_id: Option<String>,
        url: Option<String>,
    },
    /// The build id of a run that the text links to.
    RunLinked(String),
    ClusterId(String),
    Started(Time),
    Finished(Time),
    Ran(u64),
    Ended(JobEnd),
    PhaseBegan(CiPhase),
    PhaseEnded {
        phase: CiPhase,
        passed: bool,
    },
    StepBegan(String),
    StepEnded {
        step: String,
        passed: bool,
        ms: Option<u64>,
    },
    /// Its failure does not count.
    BestEffort(String),
    /// ci-operator's last error names it.
    Blamed {
        step: String,
        phase: Option<CiPhase>,
    },
    /// The last line that a failed container printed, with its step.
    LastWords(Option<String>),
    Error(Box<Ending>),
    /// The end of a step's output, for a comparison with a run in which it passed.
    Output {
        step: Option<String>,
        /// With as much around it as tells where its secrets are. That is left until it is wanted, as it seldom is.
        surroundings: String,
        own: Range<usize>,
    },
    /// The release that is under test.
    Payload(String),
    /// The comment that runs a pull request's job again.
    RerunCommand(String),
    CiFault(CiFault),
    TimedOut {
        limit_ms: Option<u64>,
    },
    Interrupted,
    InstallFailed(InstallStage),
    Installed,
    /// The input holds a gather, which ended at this time. It is stated once for each.
    Gathered {
        time: Option<Time>,
        layout: Layout,
    },
}

/// What made a gather. Where its files tell of several, the last of these holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Layout {
    /// `oc adm inspect`, often of a few namespaces only.
    Inspect,
    /// Operators and nodes, but only a few pods.
    Insights,
    GatherExtra,
    LogBundle,
    MustGather,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum JobEnd {
    Passed,
    /// With the fault in CI itself that its reason names.
    Failed(Option<CiFault>),
    Aborted,
    Running,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum CiPhase {
    Pre,
    Test,
    Post,
}

impl CiPhase {
    pub fn parse(text: &str) -> Option<Self> {
        [("pre", Self::Pre), ("test", Self::Test), ("post", Self::Post)]
            .into_iter()
            .find_map(|(name, phase)| (name == text).then_some(phase))
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum CiFault {
    Lease,
    Quota,
    Import,
    Build,
    Scheduling,
    /// A step's pod was evicted or deleted while it ran.
    PodLost,
    Setup,
    /// The job's configuration cannot be loaded, or makes no graph of steps.
    Configuration,
}

/// Most telling first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum InstallStage {
    Configuration,
    Infrastructure,
    Bootstrap,
    Operators,
    Stability,
    /// The service that manages the cluster gave up on it, as those of ROSA and OSD do.
    Service,
    Unknown,
}
