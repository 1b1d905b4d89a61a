//! One report: the verdict first, the detail beneath it.

use prowlens::export::words;
use prowlens::report::{Evidence, Finding, NextStep, OperatorUpdate, PhaseState, Report, TestResult};

use super::page::Page;
use super::{BAD, BOLD, CODE, DIM, NOTABLE, PLAIN, conditions, style_of};

const MAX_LISTED: usize = 8;

pub fn report(report: &Report, unabridged: bool) -> String {
    let (mut page, verdict) = (Page::new(unabridged), &report.verdict);
    let outcome = format!("{}  ", verdict.outcome.id().replace('-', " ").to_uppercase());
    page.paragraph((style_of(verdict.outcome), &outcome), BOLD, &verdict.title);
    page.gap();
    page.paragraph((PLAIN, ""), PLAIN, &verdict.summary);
    facts(&mut page, report);

    let chain = report.findings.first().map(words::chain).filter(|chain| chain.len() > 1).unwrap_or_default();
    let mut lead = "  ";
    section(&mut page, "From cause to symptom", &chain, |page, link| {
        page.paragraph((DIM, std::mem::replace(&mut lead, "  → ")), PLAIN, link);
    });
    section(&mut page, "Evidence", &verdict.evidence, evidence);
    section(&mut page, "Next steps", &verdict.next_steps, next_step);
    section(&mut page, "Missing evidence", verdict.missing.as_slice(), next_step);
    section(&mut page, "Also found", report.findings.get(1..).unwrap_or_default(), other_finding);
    section(&mut page, "Warnings", &report.warnings, |page, warning| {
        page.paragraph((NOTABLE, "  ! "), PLAIN, &warning.summary);
    });
    tests(&mut page, report);
    conditions::table(&mut page, &report.conditions);
    sources(&mut page, report);
    page.finish()
}

fn section<T>(page: &mut Page, heading: &str, items: &[T], mut draw: impl FnMut(&mut Page, &T)) {
    if items.is_empty() {
        return;
    }
    page.heading(heading);
    let shown = if page.unabridged { items.len() } else { items.len().min(MAX_LISTED) };
    items[..shown].iter().for_each(|item| draw(page, item));
    if shown < items.len() {
        page.line((PLAIN, "  "), DIM, &format!("and {} more, which --all shows", items.len() - shown));
    }
}

fn facts(page: &mut Page, report: &Report) {
    let phases = report.progress.phases.iter().filter_map(|phase| match phase.state {
        PhaseState::Done => Some(format!("{} ✓", phase.name)),
        PhaseState::Failed => Some(format!("{} ✗", phase.name)),
        PhaseState::Running => Some(format!("{} …", phase.name)),
        PhaseState::NotReached | PhaseState::Unknown => None,
    });
    let awaited = report.progress.operators.iter().filter(|operator| operator.update == OperatorUpdate::Awaited);
    let progress = [
        ("Phases", phases.collect::<Vec<_>>().join(" ")),
        ("Waiting on", awaited.map(|operator| operator.name.as_str()).collect::<Vec<_>>().join(", ")),
        ("Link", report.job.url.clone().unwrap_or_default()),
    ];
    let mut facts = report.findings.first().map(words::particulars).unwrap_or_default();
    facts.extend(words::overview(report));
    facts.extend(progress.into_iter().filter(|(_, value)| !value.is_empty()));
    let Some(width) = facts.iter().map(|(label, _)| label.len()).max() else { return };
    page.gap();
    for (label, value) in facts {
        page.paragraph((DIM, &format!("  {label:width$}  ")), PLAIN, &value);
    }
}

fn evidence(page: &mut Page, evidence: &Evidence) {
    page.paragraph((PLAIN, "  "), CODE, &format!("{}:{}", evidence.source, evidence.line));
    page.quote(&evidence.quote);
}

fn next_step(page: &mut Page, step: &NextStep) {
    page.paragraph((DIM, "  - "), PLAIN, &step.text);
    if let Some(command) = &step.command {
        page.line((DIM, "      $ "), CODE, &command.replace('\n', " "));
    }
    if let Some(artifact) = &step.artifact {
        page.paragraph((DIM, "      in a Prow run: "), PLAIN, artifact);
    }
}

fn other_finding(page: &mut Page, finding: &Finding) {
    page.paragraph((DIM, "  - "), BOLD, &finding.title);
    page.paragraph((PLAIN, "    "), PLAIN, &finding.summary);
    for item in finding.evidence.iter().take(if page.unabridged { usize::MAX } else { 1 }) {
        page.detail("    ", &format!("{}:{}: {}", item.source, item.line, item.quote));
    }
}

fn tests(page: &mut Page, report: &Report) {
    let (failed, harmless): (Vec<_>, Vec<_>) = report.tests.iter().partition(|test| test.result == TestResult::Failed);
    section(page, "Failed tests", &failed, |page, test| page.paragraph((BAD, "  ✗ "), PLAIN, &test.name));
    if page.unabridged {
        section(page, "Flakes and informing tests", &harmless, |page, test| {
            page.paragraph((DIM, "  - "), PLAIN, &format!("{} ({})", test.name, test.result));
        });
    }
}

fn sources(page: &mut Page, report: &Report) {
    section(page, "Not read in full", &words::gaps(report), |page, problem| {
        page.paragraph((NOTABLE, "  ! "), PLAIN, problem);
    });
    let read = report.sources.iter().filter(|source| source.bytes > 0);
    let lines = read.clone().map(|source| source.lines as usize).sum();
    page.gap();
    page.line(
        (PLAIN, ""),
        DIM,
        &format!("Read {} in {}.", words::count(lines, "line"), words::count(read.count(), "source")),
    );
}
