use super::Rule;
use crate::catalog::operators::{self, VERSION_COMPONENT};
use crate::diagnose::advice::{self, run, say};
use crate::diagnose::draft::{Depth, Draft, culprit};
use crate::facts::{ManifestTrouble, UpdateFact};
use crate::report::{Cause, Confidence, CulpritKind};
use crate::timeline::Timeline;

pub const RULE: Rule = Rule {
    cause: Cause::ManifestRejected,
    meaning: "The cluster-version operator cannot apply a resource.",
    culprit: "resource",
    holds_when: "Its last word is that it could not update a resource, or that one of its workloads cannot roll out.",
    not_when: "It went on afterwards, as it does many times in a healthy update, or the error is another operator's own.",
    check,
};

fn check(timeline: &Timeline) -> Vec<Draft> {
    let failures = timeline.update.complaints.iter().filter_map(|statement| match statement.update()? {
        UpdateFact::ManifestFailed(manifest) => Some((manifest, &statement.cite)),
        _ => None,
    });
    let Some((manifest, cite)) = failures.min_by_key(|(manifest, _)| (manifest.name.is_none(), manifest.trouble))
    else {
        return Vec::new();
    };
    let (kind, path) = (manifest.kind.as_deref().unwrap_or("resource"), manifest.name.as_deref());
    let what = path.map_or("a resource".into(), |path| format!("{kind} {path}"));
    let (why, reason, advice) = describe(manifest.trouble);
    let is_passing = manifest.trouble >= ManifestTrouble::ServerDown;
    let located =
        path.map(|path| path.split_once('/').map_or((None, path), |(namespace, name)| (Some(namespace), name)));
    let owner = located.and_then(|(namespace, _)| operators::owner_of_namespace(namespace?));
    let read = located.map(|located| match located {
        (Some(namespace), name) => {
            run("Read the resource as it stands.", "oc get {} -n {} -o yaml", &[&format!("{kind}/{name}"), namespace])
        }
        (None, name) => run("Read the resource as it stands.", "oc get {} -o yaml", &[&format!("{kind}/{name}")]),
    });
    let summary = format!("The cluster-version operator cannot apply {what}: {why}.");
    let depth = if is_passing { Depth::Symptom } else { Depth::Manifest };
    vec![Draft {
        culprit: culprit(CulpritKind::Resource, path),
        state: "cannot be applied",
        confidence: match path {
            _ if is_passing => Confidence::Low,
            Some(_) if timeline.update.gave_up.is_some() && manifest.trouble < ManifestTrouble::Failed => {
                Confidence::High
            }
            _ => Confidence::Medium,
        },
        cites: vec![cite.clone()],
        steps: [advice::read_version_operator_log()].into_iter().chain(read).chain([say(advice)]).collect(),
        missing: (path.is_none() || is_passing).then(|| {
            run(
                "Paste the cluster version's conditions and every operator's.",
                "oc get clusterversion,clusteroperators -o yaml",
                &[],
            )
        }),
        operator: owner.map(|known| known.name.into()),
        reason: Some(format!("{reason}/{kind}")),
        component: owner.is_none().then(|| VERSION_COMPONENT.into()),
        search_terms: [format!("Could not update {kind}")].into_iter().chain(path.map(Into::into)).collect(),
        victims: owner.filter(|_| !is_passing).map(|known| known.name.into()).into_iter().collect(),
        blocks_update: !is_passing,
        ..Draft::in_cluster(RULE.cause, timeline, depth, format!("The update cannot apply {what}"), summary)
    }]
}

/// Why, the cluster-version operator's own reason, and what to look for.
fn describe(trouble: ManifestTrouble) -> (&'static str, &'static str, &'static str) {
    const API: &str = "Check the API servers, and any admission webhook whose service is down.";
    match trouble {
        ManifestTrouble::Invalid => (
            "the API server finds it invalid",
            "UpdatePayloadResourceInvalid",
            "Look for a field that was changed by hand, or one that cannot be changed in place.",
        ),
        ManifestTrouble::Forbidden => (
            "the API server forbids the change",
            "UpdatePayloadResourceForbidden",
            "Look for an admission webhook, a quota or a terminating namespace.",
        ),
        ManifestTrouble::TypeMissing => (
            "the API server does not know its kind",
            "UpdatePayloadResourceTypeMissing",
            "Check the operator that should provide that kind.",
        ),
        ManifestTrouble::NotFound => (
            "it, or its namespace, is missing",
            "UpdatePayloadResourceNotFound",
            "Check that its namespace and its kind exist.",
        ),
        ManifestTrouble::Conflict => (
            "something else keeps changing it",
            "UpdatePayloadResourceConflict",
            "Its managedFields show who else writes to it.",
        ),
        ManifestTrouble::WorkloadNotProgressing => (
            "its new pods cannot be rolled out",
            "WorkloadNotProgressing",
            "Its conditions and its ReplicaSet's events say why no new pod runs.",
        ),
        ManifestTrouble::WorkloadNotAvailable => {
            ("it has too few pods available", "WorkloadNotAvailable", "Look for its pods that are pending or crashing.")
        }
        ManifestTrouble::ServerDown => {
            ("the API server that serves it does not answer", "UpdatePayloadClusterDown", API)
        }
        ManifestTrouble::Failed => ("the request failed, and its message does not say why", "UpdatePayloadFailed", API),
    }
}
