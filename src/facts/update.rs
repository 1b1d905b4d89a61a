//! What the cluster-version operator, the operators and the upgrade test say of an update.

use serde::{Deserialize, Serialize};

use crate::time::Time;

#[derive(Debug, Clone, PartialEq, Hash, Serialize, Deserialize)]
pub enum UpdateFact {
    Working {
        version: Option<String>,
        percent: Option<u8>,
    },
    /// It cannot go on for now. It retries, and may recover.
    Blocked {
        version: Option<String>,
    },
    AtVersion(String),
    /// The last version that was applied whole.
    Applied(String),
    /// A fault outside any update.
    Reconciling(String),
    /// With no names in its summary of a complaint about several.
    Operators {
        names: Vec<String>,
        complaint: Complaint,
    },
    /// The cluster-version operator has finished with this operator.
    OperatorSynced(String),
    ManifestFailed(Manifest),
    ReleaseRefused(Refusal),
    Forced,
    NotUpgradeable,
    /// An operator or a resource that has been taken out of the update's hands.
    Unmanaged(String),
    /// How long the update has been running.
    Age(u64),
    Versions {
        from: Option<String>,
        to: Option<String>,
    },
    /// The job is meant to upgrade. It may never have come to that.
    Planned {
        from: String,
        to: Option<String>,
    },
    /// Newest first. When whole, its last entry is the install.
    History {
        entries: Vec<HistoryEntry>,
        is_whole: bool,
    },
    NeverCompleted(String),
    /// The version being applied is the cluster's first.
    Installing,
    /// `oc adm upgrade status` calls the update stalled.
    Stalled,
    Idle,
    Reached(Milestone),
    GaveUp(Stage),
    ApiUnreachable,
}

/// What the cluster-version operator says of an operator, mildest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Complaint {
    Updating,
    /// Degraded, but for less than the 40 minutes allowed.
    Tolerated,
    /// In old releases, often only "not at the new version yet".
    NotRolledOut,
    Overdue,
    /// Degraded for more than the 40 minutes allowed.
    WaitExceeded,
    Degraded,
    Unavailable,
}

#[derive(Debug, Clone, PartialEq, Hash, Serialize, Deserialize)]
pub struct Manifest {
    pub kind: Option<String>,
    pub name: Option<String>,
    pub trouble: ManifestTrouble,
}

/// Surest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum ManifestTrouble {
    Invalid,
    Forbidden,
    TypeMissing,
    NotFound,
    WorkloadNotProgressing,
    Conflict,
    Failed,
    ServerDown,
    WorkloadNotAvailable,
}

#[derive(Debug, Clone, PartialEq, Hash, Serialize, Deserialize)]
pub enum Refusal {
    /// With the precondition's reason.
    Precondition(Option<String>),
    Verification,
    Retrieval,
    Contents,
    /// `oc adm upgrade` would not ask for it.
    Request,
    /// Nor could it tell which updates are on offer.
    NoUpdatesKnown,
    /// It would ask for it only if told to accept a declared risk.
    Risk,
}

#[derive(Debug, Clone, PartialEq, Hash, Serialize, Deserialize)]
pub struct HistoryEntry {
    pub version: Option<String>,
    pub completed: bool,
    pub started: Option<Time>,
    pub ended: Option<Time>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Milestone {
    Started,
    RollingBack,
    Acknowledged,
    /// The cluster-version operator is done. Pools may not be.
    ControlPlaneDone,
    /// The same as the upgrade test sees it, which goes on to wait for the pools.
    AwaitingPools,
    Complete,
}

/// What the upgrade test was waiting for when it gave up.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Stage {
    Acknowledgement,
    ControlPlane,
    Pools,
    /// The master pool was still updating when the new version was reported.
    MasterPoolFirst,
    Settling,
}

#[derive(Debug, Clone, PartialEq, Hash, Serialize, Deserialize)]
pub enum OperatorFact {
    Version {
        name: String,
        version: OperatorVersion,
    },
    /// It reported a new version of itself, or of an operand only.
    VersionChanged {
        name: String,
        from: String,
        to: String,
        whole: bool,
    },
    /// An error in this operator's own words, with no condition around it.
    Error {
        name: String,
        unavailable: bool,
        message: String,
    },
    /// etcd's members chose a leader.
    EtcdElection,
    /// A test found it healthy at the end of the run.
    Healthy(String),
}

#[derive(Debug, Clone, PartialEq, Hash, Serialize, Deserialize)]
pub enum OperatorVersion {
    /// It has never reported one.
    None,
    Old,
    New,
    Named(String),
}
