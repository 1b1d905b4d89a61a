//! What the parsers find, and all that diagnosis may read.

mod cite;
mod condition;
mod error;
mod job;
mod machine;
mod object;
mod playbook;
mod repeated;
mod resource;
mod risk;
mod store;
mod test;
mod update;
mod weight;

pub use cite::*;
pub use condition::*;
pub use error::*;
pub use job::*;
pub use machine::*;
pub use object::*;
pub use playbook::*;
pub use resource::*;
pub use risk::*;
pub use store::*;
pub use test::*;
pub use update::*;
pub use weight::*;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::time::Time;

/// A fact, with when and where it was printed.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Statement {
    /// Shared, as each report takes a copy of every statement.
    pub fact: Arc<Fact>,
    pub time: Option<Time>,
    pub cite: Cite,
    /// Whose message it is, where its carrier tells.
    pub speaker: Option<ObjectId>,
    pub origin: Origin,
}

/// How a fact came to be printed, which bears on how recent it is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Origin {
    /// Printed once, and perhaps out of date since.
    Logged,
    /// A logged change of state, which holds until the next.
    Changed,
    /// Part of an object's state as it was read.
    Listed,
    /// An event, or a line of a container's log. It was fetched from the past, wherever it stands in the text.
    Recorded,
    /// In the output of the JUnit case with this number.
    TestOutput(u32),
}

/// The large and rare ones are boxed, here and within, as a gather holds the small ones by the hundred thousand.
#[derive(Debug, Clone, PartialEq, Hash, Serialize, Deserialize)]
pub enum Fact {
    Update(UpdateFact),
    Operator(OperatorFact),
    Machine(MachineFact),
    Job(JobFact),
    Test(TestFact),
    Playbook(PlaybookFact),
    Resource(ResourceFact),
    Error(Box<ErrorFact>),
}

macro_rules! groups {
    ($($variant:ident($group:ident) as $getter:ident;)*) => {$(
        impl From<$group> for Fact {
            fn from(fact: $group) -> Self {
                Self::$variant(fact.into())
            }
        }

        impl Statement {
            pub fn $getter(&self) -> Option<&$group> {
                if let Fact::$variant(fact) = &*self.fact { Some(fact) } else { None }
            }
        }
    )*};
}

groups! {
    Update(UpdateFact) as update;
    Operator(OperatorFact) as operator;
    Machine(MachineFact) as machine;
    Job(JobFact) as job;
    Test(TestFact) as test;
    Playbook(PlaybookFact) as playbook;
    Resource(ResourceFact) as resource;
    Error(ErrorFact) as error;
}

impl Statement {
    pub fn new(fact: impl Into<Fact>, time: Option<Time>, cite: Cite, origin: Origin) -> Self {
        Self { fact: Arc::new(fact.into()), time, cite, speaker: None, origin }
    }
}

impl Weighted for Statement {
    fn weight(&self) -> usize {
        weight_of(&(&self.fact, &self.cite.text, &self.speaker))
    }
}

impl Fact {
    /// Whether it tells how things went along, and so holds even in the output of a test that passed.
    pub fn is_only_progress(&self) -> bool {
        use UpdateFact::{Reached, Versions, Working};
        matches!(
            self,
            Self::Update(Working { .. } | Versions { .. } | Reached(_))
                | Self::Operator(OperatorFact::VersionChanged { .. } | OperatorFact::EtcdElection)
                | Self::Machine(
                    MachineFact::NodeEvent { .. } | MachineFact::NodePhase { .. } | MachineFact::NodeRole { .. }
                )
                | Self::Machine(MachineFact::NodeDown { how: Outage::Changed, .. })
                | Self::Test(TestFact::Outage { .. })
        )
    }
}
