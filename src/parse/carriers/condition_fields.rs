//! Conditions as runs of `key: value`: in `oc describe`, and in YAML or JSON too mangled to parse.

use std::ops::Range;

use super::Carrier;
use crate::catalog::operators::is_known;
use crate::facts::{Condition, Fact, Form, OperatorFact, Subject, UNNAMED, UpdateFact};
use crate::parse::page::{Described, Page};
use crate::parse::pattern::Pattern;
use crate::parse::{messages, text};
use crate::report::SubjectKind;

pub const SUBJECT: Carrier = Carrier {
    anchors: &[
        "Namespace:",
        "Roles:  ",
        "Roles: m",
        "Roles: w",
        "Roles: c",
        "resourceVersion",
        "oc get co",
        "oc get cl",
        "oc get m",
        "oc get no",
        "oc describe",
        "diff {\"s",
    ],
    read: subject,
};
pub const CONDITION: Carrier = Carrier {
    anchors: &[
        "Last Transition Time",
        "astTransitionTime",
        "type: Degraded",
        "type: Available",
        "type: Failing",
        "type: Progressing",
        "\"type\": \"",
        "Type:   ",
        "Type: Degraded",
        "Type: Available",
    ],
    read: condition,
};
pub const NODE_ROW: Carrier =
    Carrier { anchors: &["NodeStatusUnknown", "KubeletNotReady", "KubeletReady"], read: node_row };

const CONDITION_BYTES: usize = 12 << 10;

/// Notes which object the text goes on to show.
fn subject(page: &mut Page, anchor: &Range<usize>) -> Option<usize> {
    static COMMAND: Pattern = Pattern::new(
        r"oc (?:get|describe) (?:-o ?\w+ )?([a-z]+)[\w.]*(?:(?:/|[ \t]+)([a-z0-9][\w.-]*))?|clusteroperator/(%o) diff \{..",
    );
    static HEADING: Pattern =
        Pattern::new(r#"\bName: (%n) (?:(Roles)|Namespace):|\bname"?: "?(%n)"?,? "?resourceVersion"#);
    static KIND: Pattern = Pattern::new(r"\bKind: (\w+)");
    let described = if let Some(found) = page.find(&COMMAND, anchor, 80, 120) {
        let kind = if found.has(3) { Some(SubjectKind::Operator) } else { kind_named(found.get(1)?) };
        match (kind, found.get(2).or(found.get(3))) {
            (Some(SubjectKind::ClusterVersion), _) => Described::Subject(Subject::cluster_version()),
            (Some(kind), Some(name)) => Described::Subject(Subject::new(kind, name)),
            (Some(_), None) => Described::Nothing,
            (None, _) => Described::Other,
        }
    } else {
        let found = page.find(&HEADING, anchor, 200, 10)?;
        let name = found.get(1).or(found.get(3))?;
        page.spend(2000);
        let kind = match KIND.find(found.after(2000)).filter(|_| found.has(1)) {
            _ if found.has(2) => Some(SubjectKind::Node),
            Some(kind) => kind_named(&kind.get(1)?.to_ascii_lowercase()),
            // A related object also has a name and a namespace.
            None if found.before(200).contains("Group:") => return None,
            None if is_known(name) => Some(SubjectKind::Operator),
            None if name == "version" => Some(SubjectKind::ClusterVersion),
            None if name == "master" || name == "worker" => Some(SubjectKind::Pool),
            None => None,
        };
        kind.map_or(Described::Other, |kind| Described::Subject(Subject::new(kind, name)))
    };
    page.context.described = described;
    None
}

fn kind_named(word: &str) -> Option<SubjectKind> {
    Some(match word.trim_end_matches('s') {
        "co" | "clusteroperator" => SubjectKind::Operator,
        "clusterversion" => SubjectKind::ClusterVersion,
        "mcp" | "machineconfigpool" => SubjectKind::Pool,
        "no" | "node" => SubjectKind::Node,
        _ => return None,
    })
}

fn condition(page: &mut Page, anchor: &Range<usize>) -> Option<usize> {
    // kubectl sorts the keys, so `type` ends a condition.
    static SORTED: Pattern = Pattern::new(concat!(
        r#"(?:(?:[Ll]astTransitionTime|Last Transition Time)"?:\s*["']?(%t)[\\"',\s]*)?"#,
        r#"(?:\b[Mm]essage"?:[ \t]*((?s:.*?))[,\s]*"?)??(?:\b[Rr]eason"?:[ \t]*"?([\w: ]*?)[\\"',\s]*)?"#,
        r#"\b[Ss]tatus"?:\s*[\\"']*(%s)[\\"',\s]*[Tt]ype"?:\s*"?(\w+)"#,
    ));
    static TYPE_FIRST: Pattern = Pattern::new(concat!(
        r#"\btype"?:\s*"?(\w+)[\\"',\s]*status"?:\s*[\\"']*(%s)[\\"',\s]*(?:lastTransitionTime"?:\s*[\\"']*(%t)[\\"',\s]*)?"#,
        r#"(?:reason"?:\s*"?([\w:]*)[\\"',\s]*)?(?:message"?:\s*("(?:[^\x22\\]|\\.)*"?|[>|]-?\s.*|.*))?"#,
    ));
    static NEXT: Pattern = Pattern::new(r"astTransitionTime|Last Transition Time");
    let reach = anchor.end..page.text.len().min(anchor.end + CONDITION_BYTES);
    let after = NEXT.find_in(page.text, reach.clone()).map_or(reach.len(), |next| next.start() - anchor.end);
    let starts_condition = NEXT.is_in(&page.text[anchor.clone()]);
    let sorted =
        if starts_condition { page.find(&SORTED, anchor, 2, after) } else { page.find(&SORTED, anchor, 1500, 60) };
    let (found, [time, message, reason, status, r#type]) = match sorted {
        Some(found) => (found, [1, 2, 3, 4, 5]),
        None => (page.find(&TYPE_FIRST, anchor, 100, 3000)?, [3, 5, 4, 2, 1]),
    };
    let said = scalar(found.get(message).unwrap_or_default());
    let subject = guess_subject(page, found.range(), found.get(r#type)?, &said)?;
    let condition = Condition::sighted(subject, found.get(r#type)?, found.status(status)?, page.cite(found.range()));
    let form = if found.time(time).is_some() { Form::State } else { condition.form };
    page.add(Condition { time: found.time(time), form, ..condition.because(found.get(reason), Some(&said)) });
    Some(found.end())
}

/// The text of a value, whichever way it was quoted.
fn scalar(raw: &str) -> String {
    let raw = raw.trim().trim_start_matches(['|', '>']).trim_start_matches('-').trim_end_matches(',');
    let quote = raw.chars().next().filter(|first| matches!(first, '"' | '\''));
    let bare = quote.map_or(raw, |quote| raw[1..].strip_suffix(quote).unwrap_or(&raw[1..]));
    text::unindent(&text::unescape(bare))
}

/// A row of the table of conditions in `oc describe node`.
fn node_row(page: &mut Page, anchor: &Range<usize>) -> Option<usize> {
    static ROW: Pattern =
        Pattern::new(r"\bReady%g(%s)%g\w{3}, [\w :+,-]+?%g(NodeStatusUnknown|KubeletNotReady|KubeletReady)%g(.*)");
    let found = page.find(&ROW, anchor, 140, 400)?;
    let subject = guess_subject(page, found.range(), "Ready", "kubelet")?;
    let condition = Condition::sighted(subject, "Ready", found.status(1)?, page.cite(found.range()));
    page.add(condition.because(found.get(2), found.get(3)));
    Some(anchor.end)
}

/// Whose condition this is, by its type, the last heading, its wording or its neighbours. None if it is not ours.
pub fn guess_subject(page: &Page, range: Range<usize>, r#type: &str, message: &str) -> Option<Subject> {
    static VERSION_ONLY: Pattern =
        Pattern::new(r"RetrievedUpdates|ReleaseAccepted|Done applying|ImplicitlyEnabled|\bFailing\b");
    static WORKLOAD_ONLY: Pattern =
        Pattern::new(r"astUpdateTime|Last Update Time|astProbeTime|\AReplicaSet |\ADeployment (?:has|does)");
    let described = if let Described::Subject(subject) = &page.context.described { Some(subject) } else { None };
    let of_kind = |kind| described.filter(|subject| subject.kind == kind).cloned();
    let unnamed = |kind| of_kind(kind).unwrap_or_else(|| Subject::new(kind, UNNAMED));
    let neighbours = [text::before(page.text, range.start, 1500), text::after(page.text, range.end, 1500)];
    page.spend(3000 + message.len());
    match r#type {
        "RetrievedUpdates" | "ReleaseAccepted" | "ImplicitlyEnabledCapabilities" | "Invalid" => {
            Some(Subject::cluster_version())
        }
        "Failing" => of_kind(SubjectKind::Operator)
            .filter(|_| !message.contains("luster operator"))
            .or(Some(Subject::cluster_version())),
        "Updated" | "Updating" | "NodeDegraded" | "RenderDegraded" => Some(unnamed(SubjectKind::Pool)),
        "Ready" if message.contains("ubelet") || message.contains("container runtime") => {
            Some(unnamed(SubjectKind::Node))
        }
        "Ready" | "MemoryPressure" | "DiskPressure" | "PIDPressure" | "NetworkUnavailable" => {
            of_kind(SubjectKind::Node)
        }
        _ if WORKLOAD_ONLY.is_in(message) || WORKLOAD_ONLY.is_in(&page.text[range.clone()]) => None,
        "Degraded"
            if neighbours.iter().any(|near| near.contains("NodeDegraded"))
                && of_kind(SubjectKind::Operator).is_none() =>
        {
            Some(unnamed(SubjectKind::Pool))
        }
        _ if described.is_some_and(|subject| r#type != "Degraded" || subject.kind != SubjectKind::ClusterVersion) => {
            described.cloned()
        }
        "Available" | "Progressing" | "Degraded" | "Upgradeable" => subject_by_wording(message).or_else(|| {
            if r#type != "Degraded" && neighbours.iter().any(|near| VERSION_ONLY.is_in(near)) {
                return Some(Subject::cluster_version());
            }
            let by_neighbours = || {
                neighbours
                    .into_iter()
                    .filter_map(subject_by_wording)
                    .find(|subject| subject.kind == SubjectKind::Operator)
            };
            (page.context.described != Described::Other)
                .then(|| by_neighbours().unwrap_or_else(|| Subject::operator(UNNAMED)))
        }),
        _ => None,
    }
}

fn subject_by_wording(message: &str) -> Option<Subject> {
    messages::facts_in(message).into_iter().find_map(|(fact, _)| match fact {
        Fact::Operator(OperatorFact::Error { name, .. }) => Some(Subject::operator(name)),
        Fact::Machine(crate::facts::MachineFact::PoolAwaited { .. }) if message.contains("syncRequired") => {
            Some(Subject::operator("machine-config"))
        }
        Fact::Update(UpdateFact::Operators { .. } | UpdateFact::ManifestFailed(_) | UpdateFact::Applied(_))
        | Fact::Update(UpdateFact::Working { percent: Some(_), .. } | UpdateFact::ReleaseRefused(_)) => {
            Some(Subject::cluster_version())
        }
        _ => None,
    })
}
