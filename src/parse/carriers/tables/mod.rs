//! Tables of `oc get` for operators, the cluster version, pools and nodes.
//!
//! Under a header, columns go by their titles. A row without one is known by its cells, in their usual order.

mod headed;
mod header;
mod lone;
mod row;

use std::ops::Range;

pub use headed::{HEADER, is_header};
pub use lone::{NODE_ROW, STATUS_ROW, kind_of};

/// Rows that were read with their header, ahead of the scanner.
#[derive(Default)]
pub struct Context {
    /// The offset at which the last of them ends.
    read_until: u64,
    /// The text that each of them claims, in order.
    claims: Vec<Range<u64>>,
    /// Of a table too long to read at once.
    unfinished: Option<header::Header>,
}

impl Context {
    pub fn is_open(&self) -> bool {
        self.unfinished.is_some()
    }
}
