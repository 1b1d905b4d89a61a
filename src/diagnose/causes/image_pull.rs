use super::{Rule, pools};
use crate::catalog::operators;
use crate::diagnose::advice::{self, run, say};
use crate::diagnose::draft::{Depth, Draft, culprit};
use crate::diagnose::wording;
use crate::facts::{MachineFact, Pod, UpdateFact};
use crate::report::{Cause, CulpritKind, NextStep, SubjectKind};
use crate::timeline::{Timeline, Trouble};

pub const RULE: Rule = Rule {
    cause: Cause::ImagePull,
    meaning: "The cluster cannot pull an image.",
    culprit: "node or resource",
    holds_when: "A node's daemon, a kubelet or an operator reports a pull that failed, and nothing shows that it later worked.",
    not_when: "The image is a test's, must-gather's, a catalog's or CI's own, or the release image itself, which is `release-rejected`.",
    check,
};

fn check(timeline: &Timeline) -> Vec<Draft> {
    let pulls: Vec<_> = timeline
        .machines
        .troubles
        .iter()
        .filter(|trouble| matches!(trouble.fact, MachineFact::PullFailed { .. }))
        .collect();
    let is_release = timeline
        .update
        .complaints
        .iter()
        .any(|statement| matches!(statement.update(), Some(UpdateFact::ReleaseRefused(_))));
    let (node, others) = pools::nodes_of(&pulls);
    let Some(first) = pulls.iter().find(|trouble| trouble.node.as_deref() == node).filter(|_| !is_release) else {
        return Vec::new();
    };
    let image = pulls.iter().find_map(|trouble| details(trouble).0);
    let pod = pulls.iter().find_map(|trouble| details(trouble).1).filter(|_| node.is_none());
    let subject = pod.map_or_else(|| wording::named("node", node), |pod| format!("Pod {}", pod.path()));
    let summary = format!("{subject} cannot pull {}.{}", image.unwrap_or("an image"), wording::likewise(&others));

    let speakers = pulls.iter().filter_map(|trouble| trouble.speaker.as_ref()?.name_as(SubjectKind::Operator));
    let owner = pod.and_then(|pod| operators::owner_of_namespace(pod.namespace.as_deref()?)).map(|known| known.name);
    let mut victims: Vec<String> = speakers.chain(owner).map(Into::into).collect();
    if victims.is_empty() && node.is_none() {
        // With nothing to say whose image it is, it was pasted as the reason for whatever is held up.
        victims = timeline
            .operators
            .iter()
            .filter(|(_, operator)| operator.is_ailing())
            .map(|(name, _)| name.clone())
            .take(40)
            .collect();
    }
    let draft = Draft {
        culprit: culprit(CulpritKind::Node, node).or(culprit(CulpritKind::Resource, pod.map(Pod::path).as_deref())),
        state: "cannot pull an image",
        cites: vec![first.cite.clone()],
        steps: steps(node, pod, image),
        missing: (node.is_none() && pod.is_none()).then(advice::paste_nodes),
        operator: owner.map(Into::into),
        reason: Some("ImagePull".into()),
        search_terms: vec![if pod.is_some() { "ImagePullBackOff" } else { "initializing source docker" }.into()],
        victims,
        ..Draft::in_cluster(RULE.cause, timeline, Depth::Image, format!("{subject} cannot pull an image"), summary)
    };
    vec![if pod.is_some() { draft } else { pools::holding(pools::pool_of(node, timeline), timeline, draft) }]
}

fn details(trouble: &Trouble) -> (Option<&str>, Option<&Pod>) {
    if let MachineFact::PullFailed { image, pod } = &trouble.fact {
        (image.as_deref(), pod.as_ref())
    } else {
        (None, None)
    }
}

fn steps(node: Option<&str>, pod: Option<&Pod>, image: Option<&str>) -> Vec<NextStep> {
    let source = match pod.and_then(|pod| Some([&*pod.name, pod.namespace.as_deref()?])) {
        Some(names) => run("The pod's events give the registry's answer.", "oc describe pod/{} -n {}", &names),
        None => advice::read_daemon_log(node),
    };
    let exists = image.map(|image| {
        run("Check that the image exists, and that the pull secret may read it.", "oc image info {}", &[image])
    });
    let mirrors = run(
        "Check any mirror that stands in for the registry.",
        "oc get imagedigestmirrorsets,imagecontentsourcepolicies",
        &[],
    );
    [source]
        .into_iter()
        .chain(exists)
        .chain([mirrors, say("A timeout or a failed lookup points to the node's DNS, proxy or firewall.")])
        .collect()
}
