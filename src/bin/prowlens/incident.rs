//! Reads the inputs of one incident into a report.

use std::collections::HashSet;
use std::ffi::OsString;
use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use prowlens::Source;
use prowlens::prow::{Depth, Failure, FailureKind, Link, Run};
use prowlens::report::Report;

use crate::disk::{self, Contents};
use crate::progress::Progress;
use crate::{http, output};

#[derive(PartialEq)]
pub enum Input {
    Stdin,
    /// Absolute.
    Path(PathBuf),
    Link(Box<Link>),
}

impl Input {
    /// A file that exists wins over a link of the same spelling.
    pub fn parse(argument: &OsString) -> Result<Self, Failure> {
        let (path, text) = (Path::new(argument), argument.to_string_lossy());
        if argument == "-" {
            return Ok(Self::Stdin);
        }
        match (path.metadata().and_then(|_| std::path::absolute(path)), Link::parse(&text)) {
            (Ok(path), _) => Ok(Self::Path(path)),
            (_, Ok(link)) => Ok(Self::Link(Box::new(link))),
            (_, Err(failure)) if text.contains("://") => Err(failure),
            (Err(error), _) => Err(disk::unreadable(&text, &error)),
        }
    }
}

pub async fn analyze(arguments: &[OsString]) -> Result<Report, Failure> {
    let mut inputs = Vec::new();
    for input in arguments.iter().map(Input::parse).collect::<Result<Vec<_>, _>>()? {
        if !inputs.contains(&input) {
            inputs.push(input);
        }
    }
    // The process ends with its report, so freeing the facts one by one would only delay that.
    ManuallyDrop::new(gather(&inputs, Depth::Full).await?).report()
}

pub async fn read(inputs: &[Input], depth: Depth) -> Result<Report, Failure> {
    gather(inputs, depth).await?.report()
}

/// Sources are named by their paths beneath the deepest folder that holds them all, so a report tells nothing of
/// the machine it was made on.
async fn gather(inputs: &[Input], depth: Depth) -> Result<Incident, Failure> {
    let base = common_folder(inputs);
    let name_of = |path: &Path| disk::slashed(path.strip_prefix(&base).unwrap_or(path));
    let mut incident = Incident { is_alone: inputs.len() == 1, ..Default::default() };
    for input in inputs.iter().filter(|input| !matches!(input, Input::Link(_))) {
        let contents = match input {
            Input::Path(path) if path.is_dir() => {
                let prefix = format!("{}/", name_of(path));
                incident.add(disk::read_folder(path, prefix.trim_start_matches('/'), depth).await?);
                continue;
            }
            Input::Path(path) => disk::read_file(path, &name_of(path))?,
            _ => disk::read_stream(std::io::stdin().lock(), "(standard input)")?,
        };
        match contents {
            Contents::Log(source) => incident.add([source]),
            Contents::Saved(report) if incident.is_alone => incident.saved = Some(report),
            Contents::Saved(_) => {
                let advice = "Open it alone, or set it beside other runs with `prowlens runs`.";
                return Err(Failure::new(FailureKind::BadLink, "A saved report cannot be mixed with logs.", advice));
            }
        }
    }
    for input in inputs {
        if let Input::Link(link) = input {
            let which = if incident.is_alone { String::new() } else { format!("{}: ", link.label()) };
            let named = |failure: Failure| Failure { message: which + &failure.message, ..failure };
            incident.fetch(link, depth).await.map_err(named)?;
        }
    }
    Ok(incident)
}

#[derive(Default)]
struct Incident {
    is_alone: bool,
    saved: Option<Box<Report>>,
    sources: Vec<Rc<Source>>,
    names: HashSet<String>,
    runs: Vec<Run>,
}

impl Incident {
    /// A file that is named and also lies in a named folder counts once.
    fn add(&mut self, sources: impl IntoIterator<Item = Rc<Source>>) {
        self.sources.extend(sources.into_iter().filter(|source| self.names.insert(source.summary().name.clone())));
    }

    async fn fetch(&mut self, link: &Link, depth: Depth) -> Result<(), Failure> {
        let client = http::client()?;
        let progress = Progress::start(&link.label());
        let mut run = client.open(link).await?;
        progress.advance(|| ());
        if !self.is_alone {
            let name = run.info.as_ref().map_or(format!("link-{}", self.runs.len() + 1), |info| info.build_id.clone());
            run.name_prefix = format!("{name}/");
        }
        self.add(client.gather(&run, depth, &|event| progress.observe(&event)).await?);
        drop(progress);
        if run.info.as_ref().is_some_and(|info| info.aggregated) {
            output::note("This job aggregates other runs. Give its link to `prowlens runs` to analyse those.");
        }
        self.runs.push(run);
        Ok(())
    }

    fn report(&mut self) -> Result<Report, Failure> {
        if let Some(saved) = self.saved.take() {
            return Ok(*saved);
        }
        let sources = self.sources.iter().map(Rc::as_ref);
        let report = match self.runs.iter().find(|run| run.info.is_some()) {
            Some(run) => run.report(sources),
            None => prowlens::analyze(sources),
        };
        if report.has_text() {
            return Ok(report);
        }
        Err(Failure::new(FailureKind::BadLink, format!("{}.", report.verdict.title), report.verdict.summary))
    }
}

fn common_folder(inputs: &[Input]) -> PathBuf {
    let folders = inputs.iter().filter_map(|input| match input {
        Input::Path(path) if path.is_dir() => Some(path.clone()),
        Input::Path(path) => path.parent().map(PathBuf::from),
        _ => None,
    });
    let common = |a: PathBuf, b: PathBuf| a.iter().zip(&b).take_while(|(a, b)| a == b).map(|(name, _)| name).collect();
    folders.reduce(common).unwrap_or_default()
}
