//! The runs of tests that a text tells of. A pass after a failure is a flake, in whichever passages the two stand.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::test_names::{self, NameSet};
use super::text;
use crate::facts::{CaseResult, Cite, Facts, Origin, Statement};

#[derive(Default, Serialize, Deserialize)]
pub struct Attempts {
    pub failed: NameSet,
    /// Passes whose failure, if they had one, is in an earlier passage. The first passage keeps none.
    pub passes: Option<Vec<(Box<str>, Cite)>>,
}

impl Attempts {
    /// Takes in those of the next passage, and corrects its facts.
    pub fn append(&mut self, later: Self, facts: &mut Facts) {
        let flakes: Vec<_> =
            later.passes.into_iter().flatten().filter(|(name, _)| self.failed.contains(name)).collect();
        let stated = flakes.iter().filter(|(name, _)| test_names::passed(name).is_some());
        let stated: FxHashSet<_> = stated.map(|(_, cite)| cite.offset).collect();
        facts.statements.retain(|statement| !stated.contains(&statement.cite.offset));
        for (name, cite) in flakes {
            for fact in test_names::failed(&text::single_spaced(&name), CaseResult::Flaked, None) {
                facts.add_statement(Statement::new(fact, None, cite.clone(), Origin::Logged));
            }
        }
        later.failed.in_order().for_each(|name| self.failed.insert(name, facts));
    }
}
