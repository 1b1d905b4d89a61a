//! Pods, workloads, events and the objects that they need, as `oc` and `kubectl` print them.
//!
//! A description is turned into the fields of the API, so one reader serves it, YAML and JSON. Rows are read apart.

mod built_in;
mod columns;
mod custom;
mod description;
mod event;
mod event_row;
mod fields;
mod kinds;
mod node;
mod object;
mod pod;
mod prompt;
mod reader;
mod row;
mod states;
mod table;
#[cfg(test)]
mod tests;

use rustc_hash::{FxHashMap, FxHashSet};

pub use event::read_object as read_event;
pub use node::{read_platform, read_taints};
pub use object::read as read_object;
pub use prompt::may_ask_for_log;

use super::carriers::Carrier;
use crate::facts::{Error, Kind, ObjectId};

pub const CARRIERS: &[Carrier] = &[
    prompt::PROMPT,
    table::HEADER,
    table::REST,
    table::LONE_ROW,
    event_row::HEADER,
    event_row::ROW,
    description::DESCRIPTION,
    description::CONTAINER,
];

/// What earlier text means for later text.
#[derive(Default)]
pub struct Context {
    /// Of the last command, or of the source's place in a gather.
    pub(super) namespace: Option<String>,
    /// What the last command asked for.
    asked: Asked,
    /// The object of the last description or command, to which an event or a fragment below it belongs.
    subject: Option<ObjectId>,
    /// A table too long to read at once, and the offset at which its last row so far ends.
    unfinished: Option<(table::Layout, u64)>,
    /// Whether the text is below the header of a table of events.
    lists_events: bool,
    /// What the classifier made of recent messages, by their hash.
    classified: FxHashMap<u64, Option<Error>>,
    /// The objects of recent events, which then share their names.
    eventful: FxHashSet<ObjectId>,
}

#[derive(Default, Clone, Copy, PartialEq)]
enum Asked {
    #[default]
    Unknown,
    Kind(Kind),
    /// A kind that is not read, though its table may look like one that is.
    Other,
}

impl Context {
    pub fn is_in_table(&self) -> bool {
        self.unfinished.is_some() || self.lists_events
    }

    /// In the last command's namespace, if it names none itself.
    fn identify(&self, kind: Kind, namespace: Option<&str>, name: Option<&str>) -> ObjectId {
        identify(kind, namespace.or(self.namespace.as_deref()), name)
    }

    /// Whose fragment this is.
    fn subject_as(&self, kind: Kind) -> ObjectId {
        self.subject.clone().filter(|subject| subject.kind == kind).unwrap_or_else(|| self.identify(kind, None, None))
    }
}

/// Drops the namespace of a kind that has none: `oc` takes `-n` for any kind, and a node's events have one.
fn identify(kind: Kind, namespace: Option<&str>, name: Option<&str>) -> ObjectId {
    use Kind::{Csr, Node, Operator, Pool, Version, Volume, Webhook};
    let is_global = matches!(kind, Node | Volume | Csr | Webhook | Operator | Pool | Version);
    ObjectId::new(kind, namespace.filter(|_| !is_global), name)
}
