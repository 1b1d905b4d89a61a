//! The transport for files and standard input. Several files are read at once, each on a thread.

use std::cell::RefCell;
use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::PathBuf;
use std::sync::Arc;

use futures_util::StreamExt;
use futures_util::future::join;
use prowlens::known::Rules;
use prowlens::prow::{Failure, FailureKind, FetchError, Request, Transport};
use prowlens::{Source, limits};

use crate::pool::Pool;
use crate::stream::{self, Stream};

pub enum Place {
    File(PathBuf),
    /// What can be opened only once, such as a pipe.
    Stream(Stream),
    /// All that a stream gave.
    Memory(Arc<Vec<u8>>),
}

#[derive(Default)]
pub struct Disk {
    places: RefCell<HashMap<String, Place>>,
    pool: Pool,
}

impl Disk {
    pub fn add(&mut self, name: String, place: Place) {
        self.places.get_mut().insert(name, place);
    }

    /// Reads each stream to its end, so that it can be read more than once.
    pub fn keep_streams(&mut self) -> Result<(), Failure> {
        for (name, place) in self.places.get_mut() {
            if let Place::Stream(stream) = place {
                let mut bytes = Vec::new();
                stream
                    .take(limits::SOURCE_BYTES + 1)
                    .read_to_end(&mut bytes)
                    .map_err(|error| unreadable(name, &error))?;
                *place = Place::Memory(bytes.into());
            }
        }
        Ok(())
    }

    /// A stream leaves an empty one behind.
    fn take(&self, name: &str) -> Result<Place, FetchError> {
        match self.places.borrow_mut().get_mut(name).ok_or(FetchError::Status(404))? {
            Place::File(path) => Ok(Place::File(path.clone())),
            Place::Memory(bytes) => Ok(Place::Memory(bytes.clone())),
            Place::Stream(stream) => Ok(Place::Stream(std::mem::replace(stream, Box::new(io::empty())))),
        }
    }

    /// Puts back what it has taken, so that a look at the start of a pipe loses nothing.
    fn peek(&self, name: &str, mut stream: Stream, sink: &mut dyn FnMut(&[u8]) -> bool) -> io::Result<()> {
        let (mut taken, mut wants_more) = (Vec::new(), true);
        let result = stream::pump(&mut stream, &mut |bytes| {
            taken.extend_from_slice(bytes);
            wants_more = sink(bytes);
            wants_more
        });
        // A terminal signals its end only once.
        let rest = if wants_more && result.is_ok() { Box::new(io::empty()) } else { stream };
        self.places.borrow_mut().insert(name.into(), Place::Stream(Box::new(Cursor::new(taken).chain(rest))));
        result
    }
}

impl Transport for Disk {
    async fn get(&self, request: &Request<'_>, sink: &mut dyn FnMut(&[u8]) -> bool) -> Result<(), FetchError> {
        let name = request.artifact.unwrap_or_default();
        let result = match self.take(name)? {
            Place::File(path) => File::open(path).and_then(|file| stream::pump(file, sink)),
            Place::Memory(bytes) => stream::pump(&bytes[..], sink),
            Place::Stream(stream) => self.peek(name, stream, sink),
        };
        result.map_err(|error| FetchError::File(reason(&error)))
    }

    async fn read_source(
        &self,
        request: &Request<'_>,
        name: &str,
        rules: &Rules,
        on_bytes: &mut dyn FnMut(usize),
    ) -> Result<Source, FetchError> {
        let (place, name, rules) = (self.take(request.artifact.unwrap_or_default())?, name.to_owned(), rules.clone());
        let (counts, counted) = futures_channel::mpsc::unbounded();
        let read = move || {
            let tell = |count| counts.unbounded_send(count).unwrap_or_default();
            match place {
                Place::File(path) => stream::read(File::open(path)?, &name, &rules, &tell),
                Place::Memory(bytes) => stream::read(&bytes[..], &name, &rules, &tell),
                Place::Stream(stream) => stream::read(stream, &name, &rules, &tell),
            }
        };
        let progress = counted.for_each(|count| {
            on_bytes(count);
            std::future::ready(())
        });
        let (source, ()) = join(self.pool.run(read), progress).await;
        source.map_err(|error| FetchError::File(reason(&error)))
    }

    /// One file waits behind each thread, so that none idles between two.
    fn requests_at_once(&self) -> usize {
        2 * self.pool.threads()
    }

    async fn sleep(&self, _milliseconds: u32) {}
}

pub fn unreadable(name: &str, error: &io::Error) -> Failure {
    Failure::new(FailureKind::BadLink, format!("{name} could not be read: {}.", reason(error)), "")
}

pub fn reason(error: &io::Error) -> String {
    error.to_string().split(" (os error").next().unwrap_or_default().to_lowercase()
}
