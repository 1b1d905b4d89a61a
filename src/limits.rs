//! How much the core takes on. Each limit is far above real use; past one, the report says what was left out.

use serde::{Deserialize, Serialize};

/// Text in one source, after decompression.
pub const SOURCE_BYTES: u64 = 2 << 30;
pub const LINE_BYTES: u64 = 128 << 20;
/// People wrap, join and mark up the lines of what they paste, which is never longer than this.
pub const PASTE_BYTES: usize = 256 << 10;
/// Sources in one incident.
pub const SOURCES: usize = 500_000;
/// Of more sources than this, a report lists only those that it cites or that had a problem.
pub const LISTED_SOURCES: usize = 250;
/// One JSON or YAML object, or one item of a list. The messages of a larger one still count.
pub const OBJECT_BYTES: usize = 1 << 20;
/// Levels of JSON or YAML.
pub const NESTING: usize = 128;
/// Values that the aliases of one YAML document may stand for.
pub const ALIASED_VALUES: usize = 100_000;
/// Against the limits on facts, a thing counts once for each such stretch of its text and quote.
pub const FACT_BYTES: usize = 1 << 10;
/// Conditions kept of one source.
pub const CONDITIONS: usize = 100_000;
/// Other facts kept of one source.
pub const STATEMENTS: usize = 240_000;
/// Distinct operators, nodes and pools with conditions in one source.
pub const SUBJECTS: usize = 10_000;
/// The names that one source's tests are remembered by, to tell a flake from a failure.
pub const TEST_NAME_BYTES: usize = 32 << 20;
/// One message, as kept.
pub const MESSAGE_BYTES: usize = 16 << 10;
/// Findings of one cause.
pub const FINDINGS_OF_A_CAUSE: usize = 40;
/// How many times over the parsers may read a source before they skip ahead.
pub const REREADS: usize = 24;
/// Clusters that one input is split into. Any further ones are read as part of the last.
pub const INCIDENTS: usize = 8;
/// Different errors and events of one source.
pub const REPEATED: usize = 120_000;
/// Facts kept of all sources together, but for the logs in gathers.
pub const INCIDENT_FACTS: usize = 400_000;
/// Facts kept of one container's log in a gather: its last ones.
pub const LOG_FACTS: usize = 64;
/// Facts kept of all the logs in gathers together.
pub const INCIDENT_LOG_FACTS: usize = 40_000;
/// Files and folders in one archive, with those of any archive inside.
pub const MEMBERS: usize = 1_000_000;
/// The names of those files together.
pub const NAME_BYTES: usize = 96 << 20;
/// One member's path, as kept.
pub const PATH_BYTES: usize = 4096;
/// What one input unpacks to, at all its layers together.
pub const UNPACKED_BYTES: u64 = 64 << 30;
/// How many times its size an archive may unpack to, once past the next limit. A must-gather packs about 25 to 1.
pub const PACKING_RATIO: u64 = 500;
pub const FREELY_UNPACKED_BYTES: u64 = 256 << 20;
/// Archives and compression around one file. A `tar.gz` is two.
pub const LAYERS: usize = 8;
/// What an xz or zstd decoder may hold. `xz -9` needs half of it.
pub const WINDOW_BYTES: u64 = 128 << 20;

/// Different lines of a passing step's log that a comparison remembers.
pub const ROUTINE_LINES: usize = 1_000_000;

/// One file of known issues.
pub const RULES_BYTES: usize = 2 << 20;
/// Rules of all such files together.
pub const RULES: usize = 2000;
/// A rule's text, regex or glob, and its regex once compiled.
pub const PATTERN_BYTES: usize = 1000;
pub const COMPILED_REGEX_BYTES: usize = 128 << 10;
/// Files that one known issue quotes.
pub const FILES_OF_A_RULE: usize = 3;
/// Files of a linked run that are fetched only for known issues, and their size together as stored.
pub const FETCHED_FOR_RULES: usize = 60;
pub const FETCHED_FOR_RULES_BYTES: u64 = 128 << 20;

/// A limit that spoils no source. One warning names all those that were hit.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "usize", try_from = "usize")]
pub struct Cap {
    pub most: usize,
    /// What it counts, as it reads after "at most" and the number.
    #[serde(skip)]
    pub what: &'static str,
}

impl From<Cap> for usize {
    fn from(cap: Cap) -> Self {
        Cap::ALL.iter().take_while(|other| **other != cap).count()
    }
}

impl TryFrom<usize> for Cap {
    type Error = &'static str;

    fn try_from(index: usize) -> Result<Self, Self::Error> {
        Self::ALL.get(index).copied().ok_or("no such limit")
    }
}

macro_rules! caps {
    ($($name:ident = $most:expr, $what:literal;)*) => {
        impl Cap {
            $(pub const $name: Self = Self { most: $most, what: $what };)*
            pub const ALL: &[Self] = &[$(Self::$name),*];
        }
    };
}

caps! {
    OBJECT = OBJECT_BYTES >> 20, "MiB of one JSON or YAML object are read whole";
    DESCRIPTION = 512, "KiB of one description are read";
    MESSAGE = MESSAGE_BYTES >> 10, "KiB of a condition's message are kept";
    LOG = LOG_FACTS, "facts of a container's log in a gather are kept";
    LISTED_TESTS = 5000, "names in one list of tests are read";
    RISKS = 2000, "declared risks of one source are read";
    INCIDENTS = INCIDENTS, "incidents are told apart";
    CONDITIONS_READ = 2000, "open conditions are read for the nodes and pods that they name";
    ERRORS_SOUGHT = 4000, "troubles are searched for their error";
    BLIPS = 200, "blips and outages are given an error";
    LINKED = 500, "objects of one sort are linked to another";
    FOLLOWED = 500, "troubles of one kind are followed to their cause";
    FINDINGS = FINDINGS_OF_A_CAUSE, "findings of one cause are listed";
    VICTIMS = 40, "victims of one finding are listed";
    WORKLOADS = 200, "failing workloads are listed";
    MOMENTS = 200, "events and restarts are on the timeline";
}
