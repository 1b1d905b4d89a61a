//! From the timeline to the report: which cause, which victims, and how sure.

mod advice;
mod causes;
mod draft;
mod history;
mod invariants;
mod progress;
mod ranking;
mod verdict;
mod warnings;
mod wording;

use crate::report::{Report, SCHEMA_VERSION, SourceSummary};
use crate::timeline::Timeline;

pub fn report(timeline: &Timeline, sources: Vec<SourceSummary>) -> Report {
    let drafts = ranking::ranked(timeline);
    let findings: Vec<_> = drafts.iter().map(|draft| draft.finding(timeline)).collect();
    let verdict = verdict::verdict(timeline, &drafts, &findings, &sources);
    let (conditions, axis) = history::conditions_and_spans(timeline, &drafts);
    Report {
        schema: SCHEMA_VERSION,
        warnings: warnings::warnings(timeline),
        job: progress::job(timeline),
        progress: progress::progress(timeline, &verdict),
        tests: progress::tests(timeline),
        verdict,
        findings,
        conditions,
        timeline: axis,
        sources,
    }
}
