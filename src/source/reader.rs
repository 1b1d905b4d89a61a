//! Reads one named stream of bytes, be it a file or an archive of many.

use futures_util::FutureExt;

use super::contents::Contents;
use super::cuts::Cutter;
use super::job::Offer;
use super::queue::Queue;
use super::{Source, Text};
use crate::archive::{Event, Unpacker};
use crate::ingest::Decoder;
use crate::known::{FileSearch, Rules, Sightings};
use crate::parse::Search;

/// Takes a source in chunks of any size. Readers share nothing: to retry a download, drop its reader.
pub struct SourceReader {
    unpacker: Unpacker,
    files: Files,
}

impl SourceReader {
    pub fn new(name: &str) -> Self {
        Self::searching(name, Search::default())
    }

    #[doc(hidden)]
    pub fn searching(name: &str, search: Search) -> Self {
        let (decoder, open, queue, rules, sightings) = Default::default();
        let files = Files { search, decoder, open, queue, contents: Contents::new(name), rules, sightings };
        Self { unpacker: Unpacker::new(name), files }
    }

    /// Searches each file for what these rules want, too.
    pub fn with_rules(mut self, rules: &Rules) -> Self {
        self.files.rules = rules.clone();
        self
    }

    /// Leaves the scanning to helpers whenever one is free. The source is the same.
    pub fn sharing(self, offer: Offer<'_>) -> SharingReader<'_> {
        SharingReader { reader: self, offer }
    }

    pub fn push(&mut self, bytes: &[u8]) {
        self.push_offering(bytes, &Some);
    }

    /// False once the source has proved binary or damaged or has passed a limit, when the caller may stop reading it.
    pub fn wants_more(&self) -> bool {
        self.unpacker.wants_more()
    }

    pub fn finish(self) -> Source {
        self.sharing(&Some).finish().now_or_never().expect("with no helper there is nothing to wait for")
    }

    fn push_offering(&mut self, bytes: &[u8], offer: Offer) {
        self.unpacker.push(bytes, &mut |event| self.files.visit(event, offer));
    }
}

/// A [`SourceReader`] with helpers.
pub struct SharingReader<'a> {
    reader: SourceReader,
    offer: Offer<'a>,
}

impl SharingReader<'_> {
    pub fn push(&mut self, bytes: &[u8]) {
        self.reader.push_offering(bytes, self.offer);
    }

    pub fn wants_more(&self) -> bool {
        self.reader.wants_more()
    }

    pub async fn finish(self) -> Source {
        let SourceReader { unpacker, mut files } = self.reader;
        // It has nothing else to do now, so it scans the last text itself.
        unpacker.finish(&mut |event| files.visit(event, &Some));
        files.queue.start_job(&Some);
        files.queue.collect_all(&mut |source| files.contents.add(source)).await;
        Source { sightings: files.sightings, ..files.contents.into_source() }
    }
}

struct Files {
    search: Search,
    decoder: Decoder,
    open: Option<OpenFile>,
    queue: Queue,
    contents: Contents,
    rules: Rules,
    sightings: Sightings,
}

struct OpenFile {
    text: Text,
    cutter: Cutter,
    for_rules: Option<FileSearch>,
}

impl Files {
    fn visit(&mut self, event: Event, offer: Offer) -> bool {
        let mut take = |text: &str| self.open.iter_mut().for_each(|file| file.push(text, &mut self.queue, offer));
        match event {
            Event::Member { name, size, is_readable } => return self.contents.meet(name, size, is_readable),
            Event::Archive => self.contents.is_archive = true,
            Event::File(name) => {
                let for_rules = FileSearch::new(&self.rules, name);
                self.open = Some(OpenFile { text: Text::new(name), cutter: Cutter::new(name, self.search), for_rules });
            }
            Event::Bytes(bytes) => self.decoder.push(bytes, &mut take),
            Event::End(damage) => {
                self.decoder.finish(&mut take);
                if let Some(OpenFile { text, cutter, for_rules }) = self.open.take() {
                    for_rules.into_iter().for_each(|search| self.sightings.add_all(&search.finish()));
                    self.queue.add(cutter.finish(), Some(text.ended_by(damage)), offer);
                }
            }
            Event::Problem { archive, problem } => self.contents.add_problem(archive, problem),
        }
        self.queue.collect(&mut |source| self.contents.add(source));
        self.open.as_ref().is_none_or(|file| file.text.wants_more())
    }
}

impl OpenFile {
    fn push(&mut self, text: &str, queue: &mut Queue, offer: Offer) {
        self.cutter.push(self.text.take(text), &mut |piece| queue.add(piece, None, offer));
        self.for_rules.iter_mut().for_each(|search| search.push(text));
    }
}
