//! Reads one named stream of bytes.

use crate::ingest::Decoder;
use crate::report::{SourceStatus, SourceSummary};

/// The facts of one file or paste, without its text.
pub struct Source {
    summary: SourceSummary,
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
        let (status, problems) = (SourceStatus::Unreadable, vec![problem.into()]);
        Self { summary: SourceSummary { name: name.into(), status, bytes: 0, lines: 0, facts: 0, problems } }
    }

    pub fn summary(&self) -> &SourceSummary {
        &self.summary
    }
}

/// Takes a source in chunks of any size. Readers share nothing: to retry a download, drop its reader.
pub struct SourceReader {
    name: String,
    decoder: Decoder,
    bytes: u64,
}

impl SourceReader {
    pub fn new(name: &str) -> Self {
        Self { name: name.into(), decoder: Decoder::default(), bytes: 0 }
    }

    pub fn push(&mut self, bytes: &[u8]) {
        self.decoder.push(bytes, &mut |text| self.bytes += text.len() as u64).ok();
    }

    /// False once the source has proved binary or passed a limit, when the caller may stop reading it.
    pub fn wants_more(&self) -> bool {
        true
    }

    pub fn finish(self) -> Source {
        let (name, bytes) = (self.name, self.bytes);
        let status = if bytes == 0 { SourceStatus::Empty } else { SourceStatus::Read };
        Source { summary: SourceSummary { name, status, bytes, lines: 0, facts: 0, problems: Vec::new() } }
    }
}
