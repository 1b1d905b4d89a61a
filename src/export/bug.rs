//! A bug report about one finding.

use super::links::{search_links, spyglass_link};
use super::markup::{Markup, document};
use super::words;
use crate::report::{Evidence, Finding, NextStep, Report};

const MAX_LISTED: usize = 10;

pub fn render(report: &Report, finding_index: usize, link: Option<&str>, markup: Markup) -> String {
    let (verdict, finding) = (&report.verdict, report.findings.get(finding_index));
    let (title, summary, evidence, next_steps) = match finding {
        Some(finding) if finding_index > 0 => {
            (&finding.title, &finding.summary, &finding.evidence, &finding.next_steps)
        }
        _ => (&verdict.title, &verdict.summary, &verdict.evidence, &verdict.next_steps),
    };
    let list = |lines: Vec<String>| {
        let rest = lines.len().checked_sub(MAX_LISTED).filter(|&rest| rest > 0).map(|rest| format!("and {rest} more"));
        vec![markup.list(lines.into_iter().take(MAX_LISTED).chain(rest).map(|line| markup.text(&line)))]
    };
    let others = report.findings.iter().enumerate().filter(|&(index, _)| index != finding_index);
    let searches = finding.map(search_links).unwrap_or_default();
    let sections = [
        ("From cause to symptom", list(finding.map(words::chain).filter(|chain| chain.len() > 1).unwrap_or_default())),
        ("Evidence", evidence.iter().flat_map(|item| quotation(report, item, markup)).collect()),
        ("Next steps", next_steps.iter().flat_map(|step| instruction(step, markup)).collect()),
        ("Missing evidence", verdict.missing.iter().flat_map(|step| instruction(step, markup)).collect()),
        ("Also found", list(others.map(|(_, other)| format!("{} ({})", other.title, other.component)).collect())),
        ("Warnings", list(report.warnings.iter().map(|warning| warning.summary.clone()).collect())),
        ("Not read in full", list(words::gaps(report))),
        ("Similar failures", vec![markup.list(searches.iter().map(|search| markup.link(&search.label, &search.url)))]),
    ];

    let mut blocks = vec![markup.heading(2, title), markup.text(summary), facts(report, finding, link, markup)];
    for (heading, body) in sections {
        if body.iter().any(|block| !block.is_empty()) {
            blocks.push(markup.heading(3, heading));
            blocks.extend(body);
        }
    }
    document(blocks)
}

fn facts(report: &Report, finding: Option<&Finding>, link: Option<&str>, markup: Markup) -> String {
    let outcome = ("Outcome", report.verdict.outcome.id().replace('-', " "));
    let facts = [vec![outcome], words::overview(report), finding.map(words::particulars).unwrap_or_default()];
    let facts = facts.into_iter().flatten().map(|(label, value)| markup.labelled(label, &markup.text(&value)));
    let links = [("Prow", "the run", report.job.url.as_deref()), ("prowlens", "the analysis", link)];
    let links =
        links.into_iter().filter_map(|(label, text, url)| Some(markup.labelled(label, &markup.link(text, url?))));
    markup.list(facts.chain(links))
}

fn quotation(report: &Report, evidence: &Evidence, markup: Markup) -> [String; 2] {
    let place = format!("{}, line {}", evidence.source, evidence.line);
    let url = spyglass_link(&report.job, &evidence.source, evidence.line);
    [format!("{}:", markup.link(&place, &url.unwrap_or_default())), markup.quote(&evidence.quote)]
}

fn instruction(step: &NextStep, markup: Markup) -> [String; 2] {
    let artifact = step.artifact.as_ref().map(|artifact| format!(" In a Prow run: {artifact}")).unwrap_or_default();
    let command = step.command.as_deref().map(|command| markup.quote(command));
    [markup.text(&format!("{}{artifact}", step.text)), command.unwrap_or_default()]
}
