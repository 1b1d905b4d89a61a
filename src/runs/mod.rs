//! Many runs side by side.

mod compare;
mod markdown;
mod row;
mod summary;

use futures_util::{StreamExt, stream};

pub use compare::{ComparedCondition, Comparison, SlowerOperator, compare};
pub use markdown::markdown;
pub use row::RunRow;
pub use summary::{RunGroup, RunSummary, Trend, summarize};

use crate::prow::{Client, Depth, Failure, Link, Transport};
use crate::report::Report;

/// How many of a history's latest runs are read unless told otherwise.
pub const DEFAULT_LIMIT: usize = 20;
/// Each fetches two files at a time, which makes the six connections that a browser gives a host.
const RUNS_IN_FLIGHT: usize = 3;

/// Analyses each run by its small artifacts, and hands over each result as it comes. Nothing is kept.
pub async fn survey<T: Transport>(
    client: &Client<T>,
    links: &[String],
    on_result: &mut dyn FnMut(&str, Result<Report, Failure>),
) {
    let analyze = async |link: &str| {
        let run = client.open(&Link::parse(link)?).await?;
        let sources = client.gather(&run, Depth::Small, &|_| ()).await?;
        Ok(run.report(sources.iter().map(AsRef::as_ref)))
    };
    let analyze = &analyze;
    let mut results =
        stream::iter(links).map(|link| async move { (link, analyze(link).await) }).buffer_unordered(RUNS_IN_FLIGHT);
    while let Some((link, result)) = results.next().await {
        on_result(link, result);
    }
}
