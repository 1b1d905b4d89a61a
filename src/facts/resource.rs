//! What listings, descriptions and events say of workloads and of the objects that they need.

use serde::{Deserialize, Serialize};

use super::{Error, ObjectId};
use crate::time::Time;

#[derive(Debug, Clone, PartialEq, Hash, Serialize, Deserialize)]
pub struct ResourceFact {
    pub object: ObjectId,
    pub detail: Resource,
}

#[derive(Debug, Clone, PartialEq, Hash, Serialize, Deserialize)]
pub enum Resource {
    Pod(PodState),
    /// Only of a container that is waiting, has failed or has restarted.
    Container(Box<ContainerState>),
    /// Of a workload or a MachineSet. A Job counts its completions.
    Replicas {
        desired: u32,
        ready: u32,
    },
    /// Of any other kind, in the word that `oc get` shows: `Bound`, `Failed`, `Pending`.
    Status {
        word: String,
        is_healthy: bool,
    },
    /// An operator's message names it as failing, in this way.
    Mentioned(String),
    /// The object is tied to this other one.
    Link(Relation, ObjectId),
    /// A pod's labels as `key=value`, sorted.
    Labels(Vec<String>),
    /// The labels by which a budget or a service chooses its pods, likewise.
    Selector(Vec<String>),
    /// A node's taints as `key=value:Effect`.
    Taints(Vec<String>),
    /// How much of a node's `cpu` or `memory` its pods have asked for.
    Requested {
        resource: String,
        percent: u32,
    },
    Event(Box<Event>),
    /// The scheduler found the pod a node.
    Scheduled,
    /// Its log follows.
    Log,
    Alert {
        name: String,
        severity: String,
    },
}

#[derive(Debug, Clone, Default, PartialEq, Hash, Serialize, Deserialize)]
pub struct PodState {
    /// The word of `oc get pods`: `Running`, `Pending`, `Init:CrashLoopBackOff`, `Terminating`, `Completed`.
    pub status: String,
    /// Whether all its containers are ready.
    pub is_ready: Option<bool>,
    pub restarts: u32,
    pub restarted_ago_ms: Option<u64>,
    pub age_ms: Option<u64>,
}

#[derive(Debug, Clone, Default, PartialEq, Hash, Serialize, Deserialize)]
pub struct ContainerState {
    pub name: Option<String>,
    /// Why it waits, such as `CrashLoopBackOff`.
    pub waiting: Option<String>,
    /// How it ended, now or the last time, such as `OOMKilled`.
    pub exit_reason: Option<String>,
    pub exit_code: Option<i32>,
    pub exit_time: Option<Time>,
    pub restarts: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Relation {
    /// A pod or workload is controlled by a workload, or a machine by its set.
    OwnedBy,
    /// A pod is on a node, and a node on a machine.
    IsOn,
    /// A pod needs a claim, a claim a volume, a webhook a service, a subscription its plan and CSV.
    Needs,
}

/// A warning, or one of the few normal events that tell why: `Killing` after a probe, `FailedBinding`.
#[derive(Debug, Clone, PartialEq, Hash, Serialize, Deserialize)]
pub struct Event {
    pub reason: String,
    pub count: u32,
    /// How long before the listing it was last seen.
    pub ago_ms: Option<u64>,
    pub error: Option<Error>,
}
