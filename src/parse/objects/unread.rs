//! What nothing reads of a gather's objects, which is most of their lines.

use crate::facts::Kind;

/// Of a pod or of what runs pods. Their state is elsewhere.
const OF_WORKLOADS: &[&str] = &[
    "affinity",
    "annotations",
    "containers",
    "customresourcedefinitions",
    "initContainers",
    "install",
    "managedFields",
    "projected",
    "securityContext",
    "template",
    "tolerations",
];

/// Of normal events that every healthy pod and rollout has.
const ROUTINE_REASONS: &[&str] = &[
    "AddedInterface",
    "ConfigMapCreated",
    "ConfigMapUpdated",
    "Created",
    "LeaderElection",
    "Pulled",
    "Pulling",
    "ScalingReplicaSet",
    "SecretCreated",
    "Started",
    "SuccessfulCreate",
    "SuccessfulDelete",
];

/// The keys, at any depth, whose contents are passed over.
pub fn fields_of(kind: Option<Kind>) -> &'static [&'static str] {
    let runs_pods = kind.is_some_and(|kind| matches!(kind, Kind::Pod | Kind::Csv) || kind.is_workload());
    if runs_pods { OF_WORKLOADS } else { &["managedFields"] }
}

/// Takes an item of a list, as `oc` indents it.
pub fn is_routine_event(item: &str) -> bool {
    let reason = || item.rsplit('\n').find_map(|line| line.strip_prefix("  reason: "));
    item.ends_with("\n  type: Normal") && reason().is_some_and(|reason| ROUTINE_REASONS.contains(&reason))
}

#[cfg(test)]
mod tests {
    use crate::Source;

    #[test]
    fn a_routine_event_would_give_no_fact_if_it_were_read() {
        let facts = |reason: &str| {
            let event = format!(
                "involvedObject:\n  kind: Pod\n  name: dns-1\n  namespace: openshift-dns\nkind: Event\n\
                 message: Successfully assigned openshift-dns/dns-1 to worker-a\nreason: {reason}\ntype: Normal\n"
            );
            Source::from_bytes("paste", event.as_bytes()).summary().facts
        };
        assert_eq!(facts("Scheduled"), 1);
        assert_eq!(super::ROUTINE_REASONS.iter().find(|reason| facts(reason) > 0), None);
    }
}
