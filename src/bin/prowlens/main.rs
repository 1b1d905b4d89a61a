//! The `prowlens` command.

mod args;
mod batch;
mod disk;
mod helpers;
mod http;
mod inputs;
mod listing;
mod output;
mod pool;
mod progress;
mod rules;
mod stream;
mod survey;
mod text;

use std::mem::ManuallyDrop;
use std::process::ExitCode;

use clap::Parser;
use prowlens::export::{self, Format, masked};
use prowlens::incident::Incident;
use prowlens::prow::{Depth, Link};
use prowlens::report::Outcome;

use args::{Analyze, Arguments, Command, Compare, ComparisonFormat, ReportFormat, RulesCommand};
use output::Error;

fn main() -> ExitCode {
    let command = async {
        match Arguments::parse().command {
            Command::Analyze(arguments) => analyze(&arguments).await,
            Command::Runs(arguments) => survey::runs(&arguments).await,
            Command::Compare(arguments) => compare(&arguments).await,
            Command::Rules(RulesCommand::Check { files }) => rules::check(&files),
        }
    };
    futures_executor::block_on(command).unwrap_or_else(|error| {
        error.print();
        ExitCode::from(2)
    })
}

async fn analyze(arguments: &Analyze) -> Result<ExitCode, Error> {
    let incident = Incident::new(Depth::Full).with_rules(&rules::load(&arguments.known.rules)?);
    // Freeing the facts and a large report row by row would only delay the exit.
    let (incident, is_html) = (&*ManuallyDrop::new(incident), matches!(arguments.format, ReportFormat::Html));
    let files = inputs::read(&inputs::parse(&arguments.inputs)?, incident, is_html).await?;
    let report = &*ManuallyDrop::new(inputs::report(incident)?);
    let link = arguments.site.as_ref().zip(report.job.url.as_ref()).map(|(site, run)| export::site_link(site, run));
    let mut options = export::Options { secrets: arguments.masking.secrets(), link, ..Default::default() };
    if is_html {
        options.surroundings = incident.surroundings(&files, http::client().ok().as_ref(), report).await;
    }
    let export = |format| output::pieces(export::render_in_pieces(report, format, &options));
    match arguments.format {
        _ if arguments.explain => {
            let refusal = || Error::new("A saved report cannot be explained.", "Give its run or its logs instead.");
            output::data(&export::words::printable(&masked(
                &incident.explanation().ok_or_else(refusal)?,
                options.secrets,
            )))
        }
        ReportFormat::Text => output::styled(&text::report(&masked(report, options.secrets), arguments.all)),
        ReportFormat::Json => export(Format::Json),
        ReportFormat::Markdown => export(Format::Markdown),
        ReportFormat::Jira => export(Format::Jira),
        ReportFormat::Csv => export(Format::Csv),
        ReportFormat::Html => export(Format::Html),
        ReportFormat::Rule => export(Format::Rule),
    }?;
    Ok(ExitCode::from(u8::from(arguments.check && report.verdict.outcome == Outcome::Failed)))
}

async fn compare(arguments: &Compare) -> Result<ExitCode, Error> {
    let incident = inputs::incident(std::slice::from_ref(&arguments.failed), Incident::new(Depth::Full)).await?;
    let failed = inputs::report(&incident)?;
    let passing_input = match &arguments.passing {
        Some(input) => input.clone(),
        None => {
            let history = failed.job.url.as_deref().and_then(|url| Link::parse(url).ok()?.history());
            let history =
                history.ok_or_else(|| Error::new("The failed run names no job.", "Name a passing run too."))?;
            http::client()?.latest_passing_run(&history).await?.into()
        }
    };
    let baseline = inputs::incident(std::slice::from_ref(&passing_input), incident.baseline()).await?;
    let passing = inputs::report(&baseline)?;
    let passing_name = passing_input.to_string_lossy().into_owned();
    if passing.verdict.outcome == Outcome::Failed {
        output::note(&format!("{passing_name} failed too, so what it shares may not be routine."));
    }
    let (comparison, secrets) = (baseline.compare(&failed, &passing)?, arguments.masking.secrets());
    match arguments.format {
        ComparisonFormat::Text => {
            output::styled(&text::comparison(&masked(&comparison, secrets), &masked(&passing_name, secrets)))
        }
        ComparisonFormat::Json => {
            let mut json = serde_json::json!(comparison);
            json["passing"] = passing_name.into();
            output::data(&export::json_line(&json, secrets))
        }
    }?;
    Ok(ExitCode::SUCCESS)
}
