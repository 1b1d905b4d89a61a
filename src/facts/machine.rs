//! What nodes, pools and the machine-config operator say.

use serde::{Deserialize, Serialize};

use super::ObjectId;
use crate::report::{NodeState, PoolState, SpanKind};

#[derive(Debug, Clone, PartialEq, Hash, Serialize, Deserialize)]
pub enum MachineFact {
    /// Some of a node's state when it was listed.
    Node(NodeState),
    Pool(PoolState),
    /// What a node runs on.
    Platform(String),
    NodeDown {
        node: Option<String>,
        how: Outage,
    },
    NodeEvent {
        node: String,
        event: NodeEvent,
    },
    NodeRole {
        node: String,
        control_plane: bool,
    },
    /// A span that the monitor worked out itself.
    NodePhase {
        node: String,
        kind: SpanKind,
        ms: Option<u64>,
    },
    /// The node's daemon reports an error, which may follow.
    NodeDegraded(String),
    /// machine-config has waited for a pool until it timed out.
    PoolAwaited {
        pool: Option<String>,
        degraded: bool,
    },
    DrainFailed {
        node: Option<String>,
    },
    /// `gave_up` once the drain's own timeout was reached.
    EvictionRefused {
        pod: ObjectId,
        by: Option<Guard>,
        gave_up: bool,
    },
    Evicted(ObjectId),
    /// The daemon or the drain of this node got past whatever it reported before.
    DaemonRecovered(Option<String>),
    ConfigFailed {
        error: ConfigError,
        pool: Option<String>,
        detail: Option<String>,
    },
    PullFailed {
        image: Option<String>,
        pod: Option<ObjectId>,
    },
}

/// What refuses an eviction.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Guard {
    Budget,
    Webhook,
}

/// How a node is known to be down, weakest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Outage {
    /// It went NotReady, as it does in every reboot.
    Changed,
    /// A listing or a check found it NotReady.
    Seen,
    /// A control-plane operator is degraded over it.
    ControlPlane,
    /// It was cordoned and then became unreachable.
    AfterCordon { control_plane: bool },
    /// It went NotReady while neither cordoned nor updating.
    Unexpected,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum NodeEvent {
    UpdateBegan,
    Drain,
    OsUpdateStarted,
    OsUpdateStaged,
    Reboot,
    KubeletStarted,
    Ready,
    UpdateDone,
}

impl NodeEvent {
    /// From the reason of a Kubernetes event or a monitor line.
    pub fn of_reason(reason: &str) -> Option<Self> {
        Some(match reason {
            "MachineConfigChange" | "Cordon" => Self::UpdateBegan,
            "Drain" => Self::Drain,
            "OSUpdateStarted" => Self::OsUpdateStarted,
            "OSUpdateStaged" => Self::OsUpdateStaged,
            "Reboot" => Self::Reboot,
            "Starting" | "Rebooted" => Self::KubeletStarted,
            "NodeReady" => Self::Ready,
            "MachineConfigReached" | "NodeDone" | "Uncordon" => Self::UpdateDone,
            _ => return None,
        })
    }
}

/// Most telling first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum ConfigError {
    FileDrift,
    WrongOsImage,
    MissingConfig,
    Irreconcilable,
    Render,
    ImageBuild,
    OsUpdate,
    OnDiskState,
    Other,
}
