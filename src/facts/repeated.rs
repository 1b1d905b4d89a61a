//! Folds the many printings of one error or event into the latest.

use std::collections::hash_map::Entry;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{Fact, Resource, ResourceFact, Statement, Weighted};
use crate::limits;

#[derive(Default, Clone, Serialize, Deserialize)]
pub struct Repeated {
    latest: FxHashMap<u64, Statement>,
    weight: usize,
}

impl Repeated {
    /// False if it is new and there is no room for it.
    pub fn add(&mut self, key: u64, mut statement: Statement) -> bool {
        match self.latest.entry(key) {
            Entry::Vacant(_) if self.weight >= limits::REPEATED => return false,
            Entry::Vacant(slot) => self.weight += slot.insert(statement).weight(),
            Entry::Occupied(slot) => {
                let known = slot.into_mut();
                if !is_newer(known, &statement) {
                    std::mem::swap(known, &mut statement);
                }
                let first = statement.error().and_then(|older| older.since).or(statement.time);
                if let Fact::Error(error) = Arc::make_mut(&mut known.fact) {
                    error.since = error.since.into_iter().chain(first).min();
                }
                let others = count_of(&mut statement).map_or(0, |count| *count);
                count_of(known).into_iter().for_each(|count| *count = count.saturating_add(others));
            }
        }
        true
    }

    /// Each with its key, in the order printed.
    pub fn into_statements(self) -> Vec<(u64, Statement)> {
        let mut statements: Vec<_> = self.latest.into_iter().collect();
        // The keys differ between WASM and a native build, so they must not settle the order.
        let encoded = |statement: &Statement| postcard::to_allocvec(&statement.fact).ok();
        statements.sort_unstable_by(|(_, one), (_, other)| {
            one.cite.offset.cmp(&other.cite.offset).then_with(|| encoded(one).cmp(&encoded(other)))
        });
        statements
    }
}

/// Events are listed in no order, so their place tells nothing where they have a time or an age.
fn is_newer(known: &Statement, next: &Statement) -> bool {
    let ago = |statement: &Statement| match &statement.resource()?.detail {
        Resource::Event(event) => event.ago_ms,
        _ => None,
    };
    known.time.zip(next.time).is_some_and(|(known, next)| known > next)
        || ago(known).zip(ago(next)).is_some_and(|(known, next)| known < next)
}

fn count_of(statement: &mut Statement) -> Option<&mut u32> {
    match Arc::make_mut(&mut statement.fact) {
        Fact::Error(error) => Some(&mut error.count),
        Fact::Resource(ResourceFact { detail: Resource::Event(event), .. }) => Some(&mut event.count),
        _ => None,
    }
}
