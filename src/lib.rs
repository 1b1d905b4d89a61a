//! Finds what made an OpenShift upgrade fail. The core does no I/O and reads no clock.

pub mod export;
#[cfg(test)]
mod generated;
pub mod ingest;
pub mod prow;
pub mod report;
pub mod runs;
mod source;
pub mod viewer;
#[cfg(target_arch = "wasm32")]
mod wasm;

use report::{Confidence, Outcome, Report, UpgradeState, Verdict};
pub use source::{Source, SourceReader};

/// Diagnoses the sources as one incident. Their order makes no difference.
pub fn analyze<'a>(sources: impl IntoIterator<Item = &'a Source>) -> Report {
    Report {
        schema: report::SCHEMA_VERSION,
        verdict: Verdict {
            outcome: Outcome::Unknown,
            upgrade: UpgradeState::Unknown,
            cause: None,
            culprit: None,
            confidence: Confidence::Low,
            title: "Nothing recognised".into(),
            summary: "No format is parsed yet.".into(),
            evidence: Vec::new(),
            next_steps: Vec::new(),
            missing: None,
        },
        findings: Vec::new(),
        warnings: Vec::new(),
        job: Default::default(),
        progress: Default::default(),
        tests: Vec::new(),
        conditions: Vec::new(),
        timeline: Default::default(),
        sources: sources.into_iter().map(|source| source.summary().clone()).collect(),
    }
}
