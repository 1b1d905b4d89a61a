//! Named streams of bytes, read into facts.

mod budget;
mod contents;
mod cuts;
mod job;
mod placed;
mod queue;
mod reader;
mod text;

pub(crate) use budget::Budget;
pub use job::{Job, Offer};
pub use reader::{SharingReader, SourceReader};

use crate::facts::Facts;
use crate::known::Sightings;
use crate::report::{SourceStatus, SourceSummary};
use budget::Share;
use contents::Skipped;
use text::Text;

/// The facts of one file or paste, or of all the members of an archive, without their text.
#[derive(Clone)]
pub struct Source {
    summary: SourceSummary,
    pub(crate) facts: Facts,
    share: Share,
    /// What its facts take of the budget.
    weight: usize,
    is_archive: bool,
    /// It is a blocked edge of the update graph, and so says nothing of the cluster.
    pub(crate) is_edge: bool,
    /// With those of any archive inside.
    members: Vec<Source>,
    skipped: Vec<Skipped>,
    /// Of known issues, in it or in any of its members.
    pub(crate) sightings: Sightings,
}

impl Source {
    /// Reads a source that is wholly in memory.
    pub fn from_bytes(name: &str, bytes: &[u8]) -> Self {
        let mut reader = SourceReader::new(name);
        reader.push(bytes);
        reader.finish()
    }

    /// A source that could not be fetched or opened, so that the report can say so.
    pub fn unreadable(name: &str, problem: &str) -> Self {
        Self::without_text(name, SourceStatus::Unreadable, problem)
    }

    pub fn summary(&self) -> &SourceSummary {
        &self.summary
    }

    /// What stands for it in a report. An archive itself does only to tell of a problem.
    pub(crate) fn files(&self) -> impl Iterator<Item = &Self> {
        std::iter::once(self).filter(|own| !own.is_archive || !own.summary.problems.is_empty()).chain(&self.members)
    }

    pub(crate) fn is_archive(&self) -> bool {
        self.is_archive
    }

    /// Of all its files, whether they were read or not.
    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.files().map(|file| &*file.summary.name).chain(self.skipped.iter().map(|file| &*file.name))
    }

    pub(crate) fn skipped(&self) -> &[Skipped] {
        &self.skipped
    }

    fn archive(name: &str, status: SourceStatus, problems: Vec<String>) -> Self {
        let mut archive = Self::without_text(name, status, "");
        (archive.is_archive, archive.summary.problems) = (true, problems);
        archive
    }

    fn without_text(name: &str, status: SourceStatus, problem: &str) -> Self {
        let (name, problems) = (name.into(), vec![problem.into()]);
        let summary = SourceSummary { name, label: None, status, bytes: 0, lines: 0, facts: 0, problems };
        Self::new(summary, Facts::default(), Share::Other)
    }

    fn new(summary: SourceSummary, facts: Facts, share: Share) -> Self {
        Self {
            summary,
            weight: budget::weight_of(&facts),
            facts,
            share,
            is_archive: false,
            is_edge: false,
            members: Vec::new(),
            skipped: Vec::new(),
            sightings: Sightings::default(),
        }
    }
}
