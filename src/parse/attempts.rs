//! The runs of tests that a text tells of. A pass after a failure is a flake, in whichever passages the two stand.

use serde::{Deserialize, Serialize};

use super::test_names::{self, NameSet};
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
        for (name, cite) in later.passes.into_iter().flatten().filter(|(name, _)| self.failed.contains(name)) {
            if test_names::passed(&name).is_some() {
                facts.statements.retain(|statement| statement.cite.offset != cite.offset);
            }
            for fact in test_names::failed(&test_names::tidy(&name), CaseResult::Flaked, None) {
                facts.add_statement(Statement::new(fact, None, cite.clone(), Origin::Logged));
            }
        }
        later.failed.in_order().for_each(|name| self.failed.insert(name, facts));
    }
}
