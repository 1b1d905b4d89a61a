//! What Ansible says.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Hash, Serialize, Deserialize)]
pub enum PlaybookFact {
    /// Tasks ran.
    Ran,
    /// Its errors were not ignored. `summarised` when openshift-ansible's own summary names it.
    TaskFailed {
        task: Option<String>,
        host: Option<String>,
        message: Option<String>,
        unreachable: bool,
        summarised: bool,
    },
    /// One host's line of the recap.
    Recap { host: String, failed: bool },
    /// One step of openshift-ansible's choice of nodes to upgrade, and how many it took.
    NodesChosen { step: NodeChoice, count: usize },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum NodeChoice {
    /// Nodes that have the label.
    Labelled,
    /// Inventory hosts taken to be those nodes.
    Mapped,
    /// Hosts that will be upgraded.
    Upgraded,
}

impl NodeChoice {
    pub const fn task(self) -> &'static str {
        match self {
            Self::Labelled => "Retrieve list of openshift nodes matching upgrade label",
            Self::Mapped => "Map labelled nodes to inventory hosts",
            Self::Upgraded => "Evaluate oo_nodes_to_upgrade",
        }
    }
}
