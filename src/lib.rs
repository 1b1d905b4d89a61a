//! Finds what made an OpenShift upgrade fail. The core does no I/O and reads no clock.

mod analysis;
pub mod archive;
mod catalog;
mod classify;
mod cluster;
mod explanation;
pub mod export;
mod facts;
#[cfg(test)]
mod generated;
pub mod incident;
mod ingest;
pub mod inventory;
pub mod known;
mod layout;
pub mod limits;
mod parse;
pub mod prow;
pub mod report;
pub mod runs;
mod secrets;
mod source;
mod symptoms;
mod time;
mod verdict;
pub mod viewer;
#[cfg(target_arch = "wasm32")]
mod wasm;

pub use analysis::{analyze, analyze_run, explain, inventory, lists_objects};
#[doc(hidden)]
pub use parse::Search;
pub use source::{Job, Offer, SharingReader, Source, SourceReader};
