//! Text to facts.
//!
//! A carrier is a frame, such as a monitor line, a table or a YAML object. A message is a sentence that a program
//! prints, and may turn up in any carrier or in none. Each is found by its shape, wherever it stands in a line.

mod attempts;
mod blocks;
mod carriers;
mod cells;
mod junit;
mod logs;
pub mod messages;
pub(crate) mod objects;
pub(crate) mod output;
mod page;
mod passage;
pub(crate) mod pattern;
pub(crate) mod prefilter;
mod resources;
pub(crate) mod risks;
mod scanner;
mod test_names;
pub(crate) mod text;

pub use passage::{Passage, Scan, Scanned, Start};
pub use prefilter::Search;
