//! Reads a page's files and links into an incident, and keeps what the page asks about later.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use js_sys::{Function, Map};
use rustc_hash::FxHashMap;
use serde::Serialize;
use wasm_bindgen::JsValue;
use web_sys::Blob;

use super::helpers::Helpers;
use super::members;
use super::stream::read_blob;
use super::transport::{BrowserTransport, Origin};
use crate::Source;
use crate::export::Surroundings;
use crate::incident::{Entry, Incident};
use crate::prow::{Artifact, ArtifactProgress, Client, Failure, Link, Run, RunInfo};
use crate::report::Report;

/// The files that the page was given.
pub struct Files {
    entries: Vec<Entry>,
    blobs: FxHashMap<String, Blob>,
}

impl Files {
    /// The lists run side by side. `in_folder` is 1 for a file that came with a folder.
    pub fn new(names: Vec<String>, blobs: Vec<Blob>, in_folder: Vec<u8>) -> Self {
        let entries = names.iter().zip(&blobs).zip(in_folder).map(|((name, blob), in_folder)| Entry {
            name: name.clone(),
            size: blob.size() as u64,
            in_folder: in_folder == 1,
        });
        Self { entries: entries.collect(), blobs: names.into_iter().zip(blobs).collect() }
    }
}

/// A way to a run's files through the page on which the bookmarklet was clicked.
pub struct Relay {
    pub known_paths: Vec<String>,
    pub ask: Function,
}

/// What has happened since it was last taken. Paths are the names of the sources.
#[derive(Default, Serialize)]
pub struct Changes {
    run: Option<RunInfo>,
    reopened: bool,
    listed: Vec<Artifact>,
    progress: FxHashMap<String, ArtifactProgress>,
}

/// A run, and the way to its bytes.
#[derive(Clone)]
struct Part {
    client: Rc<Client<BrowserTransport>>,
    run: Rc<Run>,
}

pub struct Reading {
    pub incident: Incident,
    storage: Option<String>,
    keeps_text: bool,
    pub helpers: Option<Helpers>,
    parts: RefCell<Vec<Part>>,
    changes: RefCell<Changes>,
}

impl Reading {
    pub fn new(storage: Option<String>, incident: Incident, keeps_text: bool, helpers: Option<Helpers>) -> Self {
        let (parts, changes) = Default::default();
        Self { incident, storage, keeps_text, helpers, parts, changes }
    }

    /// Reads an incident of which nothing but the report is wanted.
    pub async fn report_of(
        storage: Option<String>,
        incident: Incident,
        files: Files,
        links: &[String],
    ) -> Result<Report, Failure> {
        let reading = Self::new(storage, incident, false, None);
        reading.gather(files, links, None).await?;
        Ok(reading.incident.report())
    }

    /// An input that fails becomes a source that says so, unless they all do.
    pub async fn gather(&self, files: Files, links: &[String], relay: Option<Relay>) -> Result<(), Failure> {
        let local = Rc::new(Client::new(self.transport(Origin::Files(files.blobs)), None)?);
        let runs = self.incident.open(local.transport(), files.entries, links.len()).await?;
        let inputs = runs.len() + links.len();
        let mut failures = Vec::new();
        for run in runs {
            failures.extend(self.read(Part { client: local.clone(), run }).await.err());
        }
        for (number, text) in (1..).zip(links) {
            let link = Link::parse(text);
            let label = link.as_ref().map_or(format!("link {number}"), Link::label);
            let read = async {
                let (client, run) = self.open(&link?, relay.as_ref()).await?;
                self.read(Part { client: Rc::new(client), run: self.incident.add_link(run, number) }).await
            };
            if let Err(failure) = read.await {
                self.incident.add_source(Rc::new(Source::unreadable(&label, &failure.message)));
                failures.push(failure);
            }
        }
        if failures.len() < inputs { Ok(()) } else { failures.into_iter().next().map_or(Ok(()), Err) }
    }

    fn transport(&self, origin: Origin) -> BrowserTransport {
        BrowserTransport::new(origin, self.keeps_text).helped_by(self.helpers.clone())
    }

    /// Public storage comes first, because it lists every file and wraps none in markup.
    async fn open(&self, link: &Link, relay: Option<&Relay>) -> Result<(Client<BrowserTransport>, Run), Failure> {
        let client_of = |origin| Client::new(self.transport(origin), self.storage.as_deref());
        let client = client_of(Origin::Network)?;
        let opened = client.open(link).await;
        let Some(relay) = relay else { return Ok((client, opened?)) };
        if opened.as_ref().is_ok_and(|run| run.info.is_some()) {
            return Ok((client, opened?));
        }
        let client = client_of(Origin::Page(relay.ask.clone()))?;
        let run = match (client.open_unlisted(link, &relay.known_paths).await, &relay.known_paths[..]) {
            (Ok(run), _) => run,
            (Err(_), [only]) => Run::loose(vec![Artifact { path: only.clone(), size: None, compressed: false }]),
            (Err(failure), _) => return Err(opened.err().unwrap_or(failure)),
        };
        Ok((client, run))
    }

    async fn read(&self, part: Part) -> Result<(), Failure> {
        self.parts.borrow_mut().push(part.clone());
        let named = |artifact: &Artifact| Artifact { path: part.run.name_of(&artifact.path), ..*artifact };
        self.changes.borrow_mut().listed.extend(part.run.artifacts.iter().map(named));
        self.incident.read(&part.client, &part.run, &|progress| self.observe(progress)).await
    }

    /// Reads one more of the listed artifacts.
    pub async fn load(&self, name: &str) {
        let holds = |part: &&Part| {
            let path = part.run.path_of(name);
            part.run.artifacts.iter().any(|artifact| Some(artifact.path.as_str()) == path)
        };
        // A guessed artifact is in no listing, and is then of the only part there is.
        let parts = self.parts.borrow().clone();
        if let Some(Part { client, run }) = parts.iter().find(holds).or(parts.first()) {
            let path = run.path_of(name).unwrap_or(name);
            self.incident.read_artifact(client, run, path, &|progress| self.observe(progress)).await;
        }
    }

    fn observe(&self, progress: ArtifactProgress) {
        self.changes.borrow_mut().progress.insert(progress.path.clone(), progress);
    }

    pub fn take_changes(&self) -> Changes {
        Changes { run: self.incident.run_info(), reopened: self.incident.is_reopened(), ..self.changes.take() }
    }

    /// The bytes of each of these files that is held, by name. Each archive is read once for all its members.
    pub async fn blobs(&self, names: Vec<String>) -> Result<Map, JsValue> {
        let (found, mut archives) = (Map::new(), BTreeMap::<_, Vec<_>>::new());
        for name in &names {
            let mut holders = name.rmatch_indices('/').map(|(slash, _)| &name[..slash]);
            if let Some(blob) = self.blob(name) {
                found.set(&name.into(), &blob);
            } else if let Some(archive) = holders.find(|holder| self.blob(holder).is_some()) {
                archives.entry(archive).or_default().push(name.clone());
            }
        }
        for (archive, names) in archives {
            let Some(blob) = self.blob(archive) else { continue };
            members::extract(archive, &blob, names, &found).await?;
        }
        Ok(found)
    }

    /// A quote whose file is not held, or has changed on disk, stands alone.
    pub async fn read_surroundings(&self, surroundings: &mut Surroundings) {
        for source in self.incident.sources() {
            let name = &source.summary().name;
            if let Some(mut reader) = surroundings.reader(name)
                && let Some(blob) = self.blob(name)
                && read_blob(&blob, &mut |bytes| reader.push(bytes)).await.is_ok()
            {
                surroundings.add(reader);
            }
        }
    }

    /// The bytes of an input, as they came.
    pub fn blob(&self, name: &str) -> Option<Blob> {
        self.parts.borrow().iter().find_map(|part| part.client.transport().blob(part.run.path_of(name)?))
    }
}
