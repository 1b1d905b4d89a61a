//! Whose condition it is, where the text around it has to tell.

use std::cell::LazyCell;
use std::ops::Range;

use super::Carrier;
use crate::catalog::operators::{MACHINE_CONFIG, is_known};
use crate::facts::{Fact, Kind, MachineFact, ObjectId, OperatorFact, POOL_FAULTS, UpdateFact};
use crate::parse::page::{Described, Page};
use crate::parse::pattern::Pattern;
use crate::parse::{messages, text};

pub const HEADING: Carrier = Carrier {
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

/// Notes which object the text goes on to show.
fn subject(page: &mut Page, anchor: &Range<usize>) -> Option<usize> {
    static COMMAND: Pattern = Pattern::new(
        r"oc (?:get|describe) (?:-o ?\w+ )?([a-z]+)[\w.]*(?:(?:/|[ \t]+)([a-z0-9][\w.-]*))?|clusteroperator/(%o) diff \{..",
    );
    static NAME: Pattern =
        Pattern::new(r#"\bName: (%n) (?:(Roles)|Namespace):|\bname"?: "?(%n)"?,? "?resourceVersion"#);
    static KIND: Pattern = Pattern::new(r"\bKind: (\w+)");
    let described = if let Some(found) = page.find(&COMMAND, anchor, 80, 120) {
        let kind = if found.has(3) { Some(Kind::Operator) } else { kind_named(found.get(1)?) };
        match (kind, found.get(2).or(found.get(3))) {
            (Some(Kind::Version), _) => Described::Object(ObjectId::version()),
            (Some(kind), Some(name)) => Described::Object(ObjectId::named(kind, name)),
            (Some(_), None) => Described::Nothing,
            (None, _) => Described::Other,
        }
    } else {
        let found = page.find(&NAME, anchor, 200, 10)?;
        let name = found.get(1).or(found.get(3))?;
        page.spend(2000);
        let kind = match KIND.find(found.after(2000)).filter(|_| found.has(1)) {
            _ if found.has(2) => Some(Kind::Node),
            Some(kind) => kind_named(&kind.get(1)?.to_ascii_lowercase()),
            // A related object also has a name and a namespace.
            None if found.before(200).contains("Group:") => return None,
            None if is_known(name) => Some(Kind::Operator),
            None if name == "version" => Some(Kind::Version),
            None if name == "master" || name == "worker" => Some(Kind::Pool),
            None => None,
        };
        kind.map_or(Described::Other, |kind| Described::Object(ObjectId::named(kind, name)))
    };
    page.context.described = described;
    None
}

fn kind_named(word: &str) -> Option<Kind> {
    Some(match word.trim_end_matches('s') {
        "co" | "clusteroperator" => Kind::Operator,
        "clusterversion" => Kind::Version,
        "mcp" | "machineconfigpool" => Kind::Pool,
        "no" | "node" => Kind::Node,
        _ => return None,
    })
}

/// Whose condition this is, by its type, the last heading, its wording or its neighbours. None if it is not ours.
pub fn guess_subject(page: &Page, range: Range<usize>, r#type: &str, message: &str) -> Option<ObjectId> {
    const NEAR_BYTES: usize = 1500;
    static VERSION_ONLY: Pattern =
        Pattern::new(r"RetrievedUpdates|ReleaseAccepted|Done applying|ImplicitlyEnabled|\bFailing\b");
    static WORKLOAD_ONLY: Pattern =
        Pattern::new(r"astUpdateTime|Last Update Time|astProbeTime|\AReplicaSet |\ADeployment (?:has|does)");
    static LOGGED_NODE: Pattern = Pattern::new(r#"node="(%n)" condition=\{?"?\z"#);
    let described = if let Described::Object(subject) = &page.context.described { Some(subject) } else { None };
    let of_kind = |kind| described.filter(|subject| subject.kind == kind).cloned();
    let unnamed = |kind| of_kind(kind).unwrap_or_else(|| ObjectId::unnamed(kind));
    let neighbours = LazyCell::new(|| {
        // There the condition is only claimed, whoever's it is.
        if page.context.is_gathered_log() {
            return ["", ""];
        }
        page.spend(2 * NEAR_BYTES);
        [text::before(page.text, range.start, NEAR_BYTES), text::after(page.text, range.end, NEAR_BYTES)]
    });
    let logged_node = || LOGGED_NODE.find(text::before(page.text, range.start, 300))?.get(1);
    page.spend(message.len());
    match r#type {
        "RetrievedUpdates" | "ReleaseAccepted" | "ImplicitlyEnabledCapabilities" | "Invalid" => {
            Some(ObjectId::version())
        }
        "Failing" => of_kind(Kind::Operator)
            .filter(|_| {
                !message.contains("luster operator") && subject_by_wording(message) != Some(ObjectId::version())
            })
            .or(Some(ObjectId::version())),
        "Updated" | "Updating" => Some(unnamed(Kind::Pool)),
        _ if POOL_FAULTS.contains(&r#type) => Some(unnamed(Kind::Pool)),
        // The kubelet logs the condition that it sets.
        "Ready" if logged_node().is_some() => Some(ObjectId::named(Kind::Node, logged_node()?)),
        "Ready" if message.contains("ubelet") || message.contains("container runtime") => Some(unnamed(Kind::Node)),
        "Ready" | "MemoryPressure" | "DiskPressure" | "PIDPressure" | "NetworkUnavailable" => of_kind(Kind::Node),
        _ if WORKLOAD_ONLY.is_in(message)
            || WORKLOAD_ONLY.is_in(text::after(
                page.text,
                range.start - text::before(page.text, range.start, 60).len(),
                range.len() + 60,
            )) =>
        {
            None
        }
        "Degraded"
            if neighbours.iter().any(|near| near.contains("NodeDegraded")) && of_kind(Kind::Operator).is_none() =>
        {
            Some(unnamed(Kind::Pool))
        }
        _ if described.is_some_and(|subject| subject.kind != Kind::Version) => described.cloned(),
        // `oc get clusterversion` heads most reports, and an operator's conditions often follow with no heading.
        "Available" | "Progressing" | "Upgradeable" if described.is_some() && !is_operators(message) => {
            described.cloned()
        }
        "Available" | "Progressing" | "Degraded" | "Upgradeable" => subject_by_wording(message).or_else(|| {
            if r#type != "Degraded" && neighbours.iter().any(|near| VERSION_ONLY.is_in(near)) {
                return Some(ObjectId::version());
            }
            let by_neighbours =
                || neighbours.into_iter().filter_map(subject_by_wording).find(|subject| subject.kind == Kind::Operator);
            (page.context.described != Described::Other)
                .then(|| by_neighbours().unwrap_or_else(|| ObjectId::unnamed(Kind::Operator)))
        }),
        _ => None,
    }
}

pub fn subject_by_wording(message: &str) -> Option<ObjectId> {
    messages::facts_in(message).into_iter().find_map(|(fact, _)| match fact {
        Fact::Operator(OperatorFact::Error { name, .. }) => Some(ObjectId::operator(&name)),
        Fact::Machine(MachineFact::PoolAwaited { .. }) if message.contains("syncRequired") => {
            Some(ObjectId::operator(MACHINE_CONFIG))
        }
        Fact::Update(UpdateFact::Operators { .. } | UpdateFact::ManifestFailed(_) | UpdateFact::Applied(_))
        | Fact::Update(UpdateFact::Working { percent: Some(_), .. } | UpdateFact::ReleaseRefused(_)) => {
            Some(ObjectId::version())
        }
        _ => None,
    })
}

fn is_operators(message: &str) -> bool {
    subject_by_wording(message).is_some_and(|subject| subject.kind == Kind::Operator)
}
