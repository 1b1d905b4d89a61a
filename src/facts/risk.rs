//! Declared risks of updates. They are kept apart from the statements, so that no diagnosis can read them.

use serde::{Deserialize, Serialize};

use super::Cite;
use crate::report::Exposure;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct DeclaredRisk {
    pub name: Option<String>,
    pub message: Option<String>,
    pub link: Option<String>,
    /// The version that it is a risk to update to.
    pub to: String,
    pub exposure: Exposure,
    pub standing: Standing,
    pub cite: Cite,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Standing {
    /// Of an update that the cluster could take next.
    Offered,
    /// Someone has asked for that update.
    Requested,
    Accepted,
    /// From the update graph, for every cluster whose version matches the regex.
    Blocked {
        from: String,
        fixed_in: Option<String>,
    },
}
