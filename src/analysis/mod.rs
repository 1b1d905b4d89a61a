//! Sources to facts, to a cluster, to symptoms, to an explanation, to a report.

mod gathers;
mod listing;
mod risks;

use std::cmp::Reverse;

use crate::cluster::{Cluster, Excerpt, Incident, Job, Statements, incidents};
use crate::explanation::Explanation;
use crate::facts::{Facts, JobFact};
use crate::inventory::{self, Inventory};
use crate::layout::Place;
use crate::prow::RunInfo;
use crate::report::Report;
use crate::runs::StepOutput;
use crate::symptoms::Symptoms;
use crate::{Source, limits, secrets, verdict};

/// Diagnoses the sources as one incident. Their order makes no difference, and a name only by its place in a gather.
pub fn analyze<'a>(sources: impl IntoIterator<Item = &'a Source>) -> Report {
    analyze_run(sources, None)
}

/// Likewise, with what a run's link and listing tell of the job.
pub fn analyze_run<'a>(sources: impl IntoIterator<Item = &'a Source>, run: Option<&RunInfo>) -> Report {
    analyze_chosen(sources.into_iter().collect(), run, 0)
}

/// Likewise, where so many files of a folder were not chosen.
pub(crate) fn analyze_chosen(inputs: Vec<&Source>, run: Option<&RunInfo>, skipped: usize) -> Report {
    let Files { files, edges, left_out } = files_of(&inputs);
    let (counted, gathers) = gathers::settle(&files);
    let excerpts = excerpts(counted, &gathers);
    let incidents = incidents(&excerpts);
    let left_out = left_out.as_ref().map(Source::summary);
    let sample: Vec<_> = listing::sample(&files).into_iter().chain(left_out.cloned()).collect();
    let report = |incident| with_explanation(incident, run, |explanation| verdict::report(explanation, sample.clone()));
    let mut report = verdict::merge(&incidents, incidents.iter().map(report).collect());
    risks::add(&mut report, &files, &edges);
    let files = listing::with_edges(files, edges, &report);
    listing::complete(&mut report, &files, skipped + inputs.iter().map(|input| input.skipped().len()).sum::<usize>());
    report.sources.extend(left_out.cloned());
    report
}

/// The objects, symptoms and edges behind the report, and why each candidate lost. Its layout may change.
pub fn explain<'a>(sources: impl IntoIterator<Item = &'a Source>, run: Option<&RunInfo>) -> String {
    let files = files_of(&sources.into_iter().collect::<Vec<_>>()).files;
    let (counted, gathers) = gathers::settle(&files);
    let excerpts = excerpts(counted, &gathers);
    let incidents = incidents(&excerpts);
    let texts = incidents.iter().map(|incident| with_explanation(incident, run, |explanation| explanation.to_string()));
    texts.collect::<Vec<_>>().join("Another incident\n\n")
}

/// The objects of the first cluster that the sources tell of.
pub fn inventory<'a>(sources: impl IntoIterator<Item = &'a Source>, run: Option<&RunInfo>) -> Inventory {
    let files = files_of(&sources.into_iter().collect::<Vec<_>>()).files;
    let (counted, gathers) = gathers::settle(&files);
    let excerpts = excerpts(counted, &gathers);
    let incidents = incidents(&excerpts);
    let cluster = Cluster::new(&incidents[0].excerpts, run);
    inventory::collect(&cluster, &Symptoms::find(&cluster))
}

/// Whether there is anything for an [`inventory`] to list.
pub fn lists_objects<'a>(sources: impl IntoIterator<Item = &'a Source>) -> bool {
    sources.into_iter().flat_map(Source::files).any(|file| inventory::lists_objects(&file.facts))
}

/// The end of what the step that failed the job printed.
pub(crate) fn failed_output<'a>(
    sources: impl Iterator<Item = &'a Source>,
    run: Option<&RunInfo>,
) -> Option<StepOutput> {
    let files = files_of(&sources.collect::<Vec<_>>()).files;
    let mut statements = Statements::default();
    let of_job = files.iter().flat_map(|file| file.facts.statements.iter()).filter(|said| said.job().is_some());
    of_job.for_each(|statement| statements.add(statement.clone()));
    let job = Job::new(&statements, run);
    let outputs = statements.job.iter().filter_map(|statement| match statement.job()? {
        JobFact::Output { step, surroundings, own } if job.is_of_failed_step(step.as_deref()) => {
            Some((surroundings, own, &statement.cite))
        }
        _ => None,
    });
    let (surroundings, own, cite) = outputs.max_by_key(|(_, own, _)| own.len())?;
    let text = secrets::excerpt(surroundings, surroundings[own.clone()].into());
    Some(StepOutput { step: job.failed_step.map(|step| step.name), cite: cite.clone(), text })
}

fn with_explanation<T>(incident: &Incident, run: Option<&RunInfo>, give: impl FnOnce(&Explanation) -> T) -> T {
    let cluster = Cluster::new(&incident.excerpts, run);
    let symptoms = Symptoms::find(&cluster);
    give(&Explanation::new(&cluster, &symptoms))
}

struct Files<'a> {
    files: Vec<&'a Source>,
    /// Of the update graph.
    edges: Vec<&'a Source>,
    /// Stands for any past the limit.
    left_out: Option<Source>,
}

/// With each archive's members in its place, in order of name.
fn files_of<'a>(inputs: &[&'a Source]) -> Files<'a> {
    let mut files: Vec<_> = inputs.iter().flat_map(|input| input.files()).collect();
    files
        .sort_by(|one, other| one.summary().name.cmp(&other.summary().name).then_with(|| compare_contents(one, other)));
    let edges = risks::take_edges(&mut files);
    let left_out = files.split_off(files.len().min(limits::SOURCES));
    let note = left_out.first().map(|first| {
        let (others, limit) = (left_out.len() - 1, limits::SOURCES);
        let problem = format!("It and {others} more were left out, as an incident has at most {limit} sources.");
        Source::unreadable(&first.summary().name, &problem)
    });
    Files { files, edges, left_out: note }
}

/// Each different source once, in an order that follows from what they hold.
fn excerpts<'a>(mut sources: Vec<&'a Source>, gathers: &'a Facts) -> Vec<Excerpt<'a>> {
    sources.sort_by(|one, other| compare_contents(one, other));
    // In a gather, the same words may well be of two objects.
    let is_placed = |source: &Source| Place::of(&source.summary().name).is_some_and(|place| place.layout.is_some());
    let is_copy = |one: &Source| one.summary().facts == 0 || !is_placed(one);
    sources.dedup_by(|one, other| compare_contents(one, other).is_eq() && is_copy(one));
    let excerpts = sources.into_iter().map(|source| Excerpt::whole(&source.facts, source.summary().lines));
    excerpts.chain((gathers.count() > 0).then(|| Excerpt::whole(gathers, 0))).collect()
}

/// The fuller first.
fn compare_contents(one: &Source, other: &Source) -> std::cmp::Ordering {
    fn quotes(Source { facts, .. }: &Source) -> impl Iterator<Item = &str> {
        let of_conditions = facts.conditions.iter().map(|condition| &*condition.cite.text);
        of_conditions.chain(facts.statements.iter().map(|statement| &*statement.cite.text))
    }
    let size = |source: &Source| Reverse(source.summary().facts);
    size(one).cmp(&size(other)).then_with(|| quotes(one).cmp(quotes(other)))
}
