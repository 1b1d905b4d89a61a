//! Files, folders and standard input.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;

use prowlens::prow::{Artifact, Client, Depth, Failure, FailureKind, FetchError, Request, Run, Transport};
use prowlens::report::Report;
use prowlens::{Source, SourceReader, export};
use walkdir::WalkDir;

use crate::output;

/// Small enough to stay in the processor's cache between reading and parsing.
const CHUNK_BYTES: usize = 256 << 10;

pub enum Contents {
    Log(Rc<Source>),
    Saved(Box<Report>),
}

pub fn read_file(path: &Path, name: &str) -> Result<Contents, Failure> {
    read_stream(File::open(path).map_err(|error| unreadable(&path.to_string_lossy(), &error))?, name)
}

pub fn read_stream(mut stream: impl Read, name: &str) -> Result<Contents, Failure> {
    let unreadable = |error| unreadable(name, &error);
    let mut head = Vec::new();
    stream.by_ref().take(export::SAVED_HEAD_BYTES as u64).read_to_end(&mut head).map_err(unreadable)?;
    if export::looks_saved(&head) {
        stream.take(export::MAX_SAVED_BYTES as u64).read_to_end(&mut head).map_err(unreadable)?;
        let report = export::reopen(&head).map_err(|message| Failure::new(FailureKind::BadLink, message, ""))?;
        return Ok(Contents::Saved(Box::new(report)));
    }
    let mut reader = SourceReader::new(name);
    reader.push(&head);
    // A terminal signals its end only once.
    if head.len() == export::SAVED_HEAD_BYTES {
        let mut push = |bytes: &[u8]| {
            reader.push(bytes);
            reader.wants_more()
        };
        pump(stream, &mut push).map_err(unreadable)?;
    }
    Ok(Contents::Log(Rc::new(reader.finish())))
}

/// Source names are the paths within the folder, after `name_prefix`.
pub async fn read_folder(folder: &Path, name_prefix: &str, depth: Depth) -> Result<Vec<Rc<Source>>, Failure> {
    let (mut artifacts, mut sources) = (Vec::new(), Vec::new());
    let within = |path: &Path| slashed(path.strip_prefix(folder).unwrap_or(path));
    let walk = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
    for entry in walk.filter_entry(|entry| entry.depth() == 0 || entry.file_name() != ".git") {
        match entry.and_then(|entry| Ok((entry.metadata()?, entry))) {
            Ok((metadata, entry)) if metadata.is_file() => {
                artifacts.push(Artifact::new(within(entry.path()), metadata.len()));
            }
            Ok(_) => {}
            Err(error) if error.depth() == 0 => return Err(unreadable(&folder.to_string_lossy(), &error.into())),
            Err(error) => {
                let name = format!("{name_prefix}{}", error.path().map(within).unwrap_or_default());
                let reason = error.io_error().map_or("a link leads back to its own folder".into(), reason);
                sources.push(Rc::new(Source::unreadable(&name, &format!("It could not be read: {reason}."))));
            }
        }
    }
    if artifacts.is_empty() {
        let message = format!("{} holds no file.", folder.display());
        return Err(Failure::new(
            FailureKind::NotFound,
            message,
            "Give a folder of logs, or a run that you downloaded.",
        ));
    }
    let mut run = Run::of_folder(artifacts);
    run.name_prefix = name_prefix.into();
    let read = Client::new(Folder(folder.into()), None)?.gather(&run, depth, &|_| ()).await?;
    if depth == Depth::Full && read.len() < run.artifacts.len() {
        let (folder, read, all) = (folder.display(), read.len(), run.artifacts.len());
        output::note(&format!("{read} of the {all} files in {folder} were chosen. Name any other file to add it."));
    }
    sources.extend(read);
    Ok(sources)
}

/// A relative path as a source's name, the same on every system.
pub fn slashed(path: &Path) -> String {
    let names = path.components().filter(|component| !matches!(component, Component::RootDir | Component::CurDir));
    names.map(|component| component.as_os_str().to_string_lossy()).collect::<Vec<_>>().join("/")
}

pub fn unreadable(name: &str, error: &io::Error) -> Failure {
    Failure::new(FailureKind::BadLink, format!("{name} could not be read: {}.", reason(error)), "")
}

fn reason(error: &io::Error) -> String {
    error.to_string().split(" (os error").next().unwrap_or_default().to_lowercase()
}

struct Folder(PathBuf);

impl Transport for Folder {
    async fn get(&self, request: &Request<'_>, sink: &mut dyn FnMut(&[u8]) -> bool) -> Result<(), FetchError> {
        let file = File::open(self.0.join(request.artifact.unwrap_or_default()));
        file.and_then(|file| pump(file, sink)).map_err(|error| FetchError::File(reason(&error)))
    }

    async fn sleep(&self, _milliseconds: u32) {}
}

fn pump(mut stream: impl Read, sink: &mut dyn FnMut(&[u8]) -> bool) -> io::Result<()> {
    let mut buffer = vec![0; CHUNK_BYTES];
    loop {
        match stream.read(&mut buffer) {
            Ok(length) if length == 0 || !sink(&buffer[..length]) => return Ok(()),
            Err(error) if error.kind() != io::ErrorKind::Interrupted => return Err(error),
            _ => {}
        }
    }
}
