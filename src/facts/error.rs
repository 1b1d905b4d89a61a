//! An error in a program's own words, and what kind of fault it tells of.

use serde::{Deserialize, Serialize};

use super::ObjectId;
use crate::report::RootKind;
use crate::secrets;
use crate::time::Time;

#[derive(Debug, Clone, PartialEq, Hash, Serialize, Deserialize)]
pub struct Error {
    pub kind: RootKind,
    /// One plain sentence with the error's figures and names.
    pub summary: String,
    /// The few words that decided its kind, as printed. A quote must keep them.
    pub words: String,
    /// Its wording often follows from another error, as a missing file does.
    pub is_vague: bool,
    /// What suffers it first-hand, where the message itself says: the webhook, the pod of a sandbox.
    pub object: Option<ObjectId>,
}

/// An error in a log, or in a field of an object's status.
#[derive(Debug, Clone, PartialEq, Hash, Serialize, Deserialize)]
pub struct ErrorFact {
    /// Whose log or status holds it.
    pub owner: Option<LogOwner>,
    pub error: Error,
    pub level: Level,
    /// How many lines like it were folded into this, the last of them.
    pub count: u32,
    /// When the first of them was printed.
    pub since: Option<Time>,
}

#[derive(Debug, Clone, PartialEq, Hash, Serialize, Deserialize)]
pub struct LogOwner {
    pub object: ObjectId,
    /// The container of a pod, or the systemd unit of a node.
    pub part: Option<String>,
    /// It is the log of the container's run before the present one.
    pub is_previous: bool,
}

/// The error that a step or a test ended on, or a line beside it.
#[derive(Debug, Clone, PartialEq, Hash, Serialize, Deserialize)]
pub struct Ending {
    /// The step or test, where the text says.
    pub of: Option<String>,
    pub error: Error,
    pub clarity: Clarity,
}

/// How well a line accounts for a failure, least first. Of several copies of an output, the clearest counts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Clarity {
    /// It only helps to understand the decisive line.
    Beside,
    /// It says that something went wrong or took too long, and no more.
    Vague,
    /// It was printed some way before the end.
    Inferred,
    Stated,
    /// It is stated, and the classifier knows it.
    Known,
}

/// How gravely the program itself took it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Level {
    Warning,
    Error,
    /// The program ended on it: a fatal line, a panic, an uncaught exception, a unit that failed.
    Fatal,
}

impl Error {
    pub fn new(kind: RootKind, summary: impl Into<String>, words: &str) -> Self {
        Self { kind, summary: summary.into(), words: words.into(), is_vague: false, object: None }
    }

    /// Without the secrets that it has taken from this text and left the labels of.
    pub fn excerpt_of(self, text: &str) -> Self {
        let [summary, words] = secrets::excerpts(text, [self.summary, self.words]);
        Self { summary, words, ..self }
    }
}
