use super::Rule;
use crate::catalog::dependencies::Support;
use crate::catalog::operators::INSTALL_ORDER;
use crate::diagnose::advice::{self, say};
use crate::diagnose::draft::{Depth, Draft, Tier, culprit};
use crate::facts::{InstallStage, UNNAMED};
use crate::report::{Cause, Confidence, CulpritKind, Status, SubjectKind};
use crate::time::HOUR;
use crate::timeline::{Operator, Timeline};

pub const RULE: Rule = Rule {
    cause: Cause::InstallFailed,
    meaning: "The cluster never finished installing.",
    culprit: "operator, node or step",
    holds_when: "The installer or its step failed, or the cluster is failing on its first version, or its operators never reported one.",
    not_when: "A later attempt completed, or the install is simply still running.",
    check,
};

fn check(timeline: &Timeline) -> Vec<Draft> {
    let (job, update) = (&timeline.job, &timeline.update);
    let is_young = update.age_ms.is_some_and(|ms| ms < HOUR / 4);
    let is_unwell =
        update.is_troubled() || (!is_young && (update.age_ms > Some(2 * HOUR) || suspect(timeline).is_some()));
    let (stage, mut cites) = match &job.install_failure {
        // The installer was still at work when its step was ended.
        Some((InstallStage::Unknown, _)) if job.timed_out => return Vec::new(),
        Some((stage, cites)) => (*stage, cites.clone()),
        None if timeline.is_install() && is_unwell && job.installed.is_none() => (
            InstallStage::Operators,
            update
                .complaints
                .first()
                .map(|statement| &statement.cite)
                .into_iter()
                .chain(&update.proof)
                .cloned()
                .collect(),
        ),
        None => return Vec::new(),
    };
    let (what, reason) = describe(stage);
    let suspect = suspect(timeline).filter(|_| stage > InstallStage::Infrastructure);
    let name = suspect.map(|(name, _)| name);
    let lead = name
        .map(|name| format!(" Of the operators that had not come up, {name} is the one that the others need first."));
    let summary =
        format!("The cluster never finished installing: {what}. No upgrade began.{}", lead.unwrap_or_default());
    let shown = timeline.rows.iter().find(|row| {
        row.is_open
            && row.condition.is_unsettled()
            && row.condition.subject.name_as(SubjectKind::Operator).is_some_and(|own| Some(own) == name)
    });
    cites.splice(1.min(cites.len())..1.min(cites.len()), shown.map(|row| row.current().cite.clone()));
    let step = job.failed_step.as_ref().map(|step| &*step.name);
    let bundle = say("The log bundle has the journals of the bootstrap and control-plane machines.")
        .in_artifact("log-bundle-*.tar");
    let log = say("Read the installer's log from its first error.").in_artifact(".openshift_install*.log");
    let title = name
        .filter(|_| stage != InstallStage::Bootstrap)
        .map_or(format!("The install failed: {what}"), |name| format!("The install failed on operator {name}"));
    vec![Draft {
        culprit: culprit(CulpritKind::Operator, name).or(culprit(CulpritKind::Step, step)),
        state: "never came up",
        confidence: if job.install_failure.is_some() && name.is_none() { Confidence::High } else { Confidence::Medium },
        cites,
        steps: [log]
            .into_iter()
            .chain((stage == InstallStage::Bootstrap).then_some(bundle))
            .chain(name.into_iter().flat_map(advice::inspect_operator))
            .collect(),
        operator: name.filter(|_| stage != InstallStage::Bootstrap).map(Into::into),
        reason: Some(reason.into()),
        component: (name.is_none() || stage == InstallStage::Bootstrap)
            .then(|| "Installer / openshift-installer".into()),
        search_terms: vec![
            if stage == InstallStage::Bootstrap { "Bootstrap failed to complete" } else { "install should succeed" }
                .into(),
        ],
        victims: timeline
            .operators
            .iter()
            .filter(|(_, operator)| name.is_some() && operator.is_ailing())
            .map(|(name, _)| name.clone())
            .take(40)
            .collect(),
        ..Draft::new(RULE.cause, Tier::Setup, Depth::Symptom, title, summary)
    }]
}

/// The unwell operator that the others depend on.
fn suspect<'a>(timeline: &'a Timeline) -> Option<(&'a str, &'a Operator)> {
    let is_unwell = |operator: &Operator| operator.is_ailing() || operator.progressing == Some(Status::True);
    let is_victim = |operator: &Operator| {
        let is_down = |name: &str| timeline.operators.get(name).is_some_and(Operator::is_ailing);
        operator.leans_on.iter().any(|support| matches!(support, Support::Operator(name) if is_down(name)))
    };
    let unwell = timeline.operators.iter().filter(|(name, operator)| *name != UNNAMED && is_unwell(operator));
    let order = |name: &str| INSTALL_ORDER.iter().position(|known| *known == name).unwrap_or(usize::MAX);
    unwell
        .map(|(name, operator)| (&**name, operator))
        .min_by_key(|(name, operator)| (!operator.is_ailing(), is_victim(operator), order(name)))
}

fn describe(stage: InstallStage) -> (&'static str, &'static str) {
    match stage {
        InstallStage::Configuration => ("its configuration was refused", "Configuration"),
        InstallStage::Infrastructure => ("its infrastructure could not be created", "Infrastructure"),
        InstallStage::Bootstrap => ("bootstrap never completed", "Bootstrap"),
        InstallStage::Operators => ("its operators did not all come up", "ClusterCreation"),
        InstallStage::Stability => ("its operators never settled", "OperatorStability"),
        InstallStage::Unknown => ("the installer gave up", "Other"),
    }
}
