//! What a test's name says about the run.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::pattern::Pattern;
use super::text;
use crate::facts::{CaseResult, CiFault, CiPhase, Fact, Facts, InstallStage, JobFact, Milestone, OperatorFact, Stage};
use crate::facts::{TestFact, Topic, UpdateFact, shortened};
use crate::limits;

const INSTALL: &str = "install should succeed: ";
const WHOLE_UPGRADE: &str = "Cluster should remain functional during upgrade";

/// Parts of the upgrade test that report as cases of their own.
const STAGES: &[(&str, Stage, Option<Milestone>)] = &[
    ("Cluster version operator acknowledges upgrade", Stage::Acknowledgement, Some(Milestone::Acknowledged)),
    ("Cluster completes upgrade", Stage::ControlPlane, Some(Milestone::ControlPlaneDone)),
    ("Machine config pools complete upgrade", Stage::Pools, Some(Milestone::Complete)),
    ("ClusterOperators are available and not degraded after upgrade", Stage::Settling, None),
];

/// ci-operator's own work, which it reports as cases.
const CI_WORK: &[(&str, CiFault)] = &[
    ("Import the release payload", CiFault::Import),
    ("Create the release image", CiFault::Import),
    ("Find the input image", CiFault::Import),
    ("Find all of the input images", CiFault::Import),
    ("Clone the correct source code", CiFault::Build),
    ("Build image ", CiFault::Build),
    ("Store build results", CiFault::Build),
];

/// Tests with one result, so that one with the other too is known for a flake.
#[derive(Default, Serialize, Deserialize)]
pub struct NameSet {
    names: FxHashSet<Box<str>>,
    bytes: usize,
}

impl NameSet {
    /// What the set spends on a name beyond its text.
    const ENTRY_BYTES: usize = 48;

    pub fn contains(&self, name: &str) -> bool {
        self.names.contains(name)
    }

    pub fn in_order(&self) -> impl Iterator<Item = &str> {
        self.names.iter().map(|name| &**name).collect::<BTreeSet<_>>().into_iter()
    }

    pub fn insert(&mut self, name: &str, facts: &mut Facts) {
        if self.bytes >= limits::TEST_NAME_BYTES && !self.contains(name) {
            facts.add_problem("It names too many tests to remember, so a late flake may show as a failure.");
        } else if self.names.insert(name.into()) {
            self.bytes += Self::ENTRY_BYTES + name.len();
        }
    }
}

/// The fact that a passing case gives, for the few that tell how far the run got.
pub fn passed(name: &str) -> Option<Fact> {
    if text::holds(name, WHOLE_UPGRADE) {
        return Some(UpdateFact::Reached(Milestone::Complete).into());
    } else if let Some(operator) = name.strip_prefix("verify operator conditions ") {
        return Some(OperatorFact::Healthy(operator.into()).into());
    } else if name == "install should succeed: overall" {
        return Some(JobFact::Installed.into());
    }
    let milestone = STAGES.iter().find(|(words, ..)| name.ends_with(words)).and_then(|(.., milestone)| *milestone);
    milestone.map(|milestone| UpdateFact::Reached(milestone).into()).or_else(|| step(name, true).map(Fact::Job))
}

pub fn failed(name: &str, result: CaseResult, message: Option<&str>) -> Vec<Fact> {
    if let Some(fact) = step(name, false).or_else(|| install(name)) {
        let blamed = if let JobFact::PhaseEnded { phase, .. } = fact { blamed(phase, message) } else { None };
        return [fact].into_iter().chain(blamed).map(Fact::Job).collect();
    } else if let Some((_, fault)) = CI_WORK.iter().find(|(start, _)| name.starts_with(start)) {
        return vec![JobFact::CiFault(*fault).into()];
    }
    let counts = message.and_then(|message| aggregated(name, message));
    let message = message.map(|text| shortened(text, 300)).filter(|text| !text.is_empty());
    let case = |topic| TestFact::Case { name: name.into(), result, topic, message }.into();
    if let Some(counts) = counts {
        // An aggregated job has no cluster of its own whose state its tests could tell of.
        let topic = Some(topic(name)).filter(|topic| matches!(topic, Topic::Invariant(_) | Topic::Disruption(_)));
        return vec![case(topic.unwrap_or(Topic::Other)), counts.into()];
    }
    let stage = STAGES.iter().find(|(words, ..)| name.ends_with(words) && result == CaseResult::Failed);
    [case(topic(name))].into_iter().chain(stage.map(|(_, stage, _)| UpdateFact::GaveUp(*stage).into())).collect()
}

/// The failure of a phase starts with the first of its steps that failed.
fn blamed(phase: CiPhase, message: Option<&str>) -> Option<JobFact> {
    static POD: Pattern = Pattern::new(r#"\A\W*%n" pod "(%n)""#);
    Some(JobFact::Blamed { step: POD.find(message?)?.owned(1)?, phase: Some(phase) })
}

fn aggregated(name: &str, summary: &str) -> Option<TestFact> {
    static COUNTS: Pattern = Pattern::new(r"\A\W*(?:Failed: )?Passed (\d+) times, failed (\d+) times");
    static NEEDED: Pattern =
        Pattern::new(r"required number of passes is (\d+)|requiredPasses=(\d+)|at least (one) pass");
    let counts = COUNTS.find(summary)?;
    let needed =
        NEEDED.find(summary).and_then(|found| found.number(1).or(found.number(2)).or(found.has(3).then_some(1)));
    Some(TestFact::Aggregated { name: name.into(), passed: counts.number(1)?, failed: counts.number(2)?, needed })
}

/// Whether ci-operator made the case, of a step or of its own work.
pub fn is_of_ci(name: &str) -> bool {
    step(name, false).is_some() || CI_WORK.iter().any(|(start, _)| name.starts_with(start))
}

/// The step whose container a case is of.
pub fn step_named(name: &str) -> Option<String> {
    if let JobFact::StepEnded { step, .. } = step(name, false)? { Some(step) } else { None }
}

/// Whether a failure's own text shows that it does not count, for an excerpt that lacks the passing twin.
pub fn tells_of_flake(failure: &str) -> bool {
    static EXCUSED: Pattern = Pattern::new(r"\A\s*(?:0 (?:\(out of \d+\) )?unexpected clusteroperator|flake:)");
    EXCUSED.is_in(failure)
}

/// Whether a failure's own text marks its test as informing.
pub fn tells_of_informing(failure: &str) -> bool {
    failure.trim_start().starts_with("*** NON-BLOCKING FAILURE:")
}

/// The operator that a case checks the health of.
pub fn operator_checked(name: &str) -> Option<&str> {
    static CHECK: Pattern = Pattern::new(r"(?:[Oo]perator (?:upgrade|install|conditions)) (%o)\s*\z");
    CHECK.find_in(name, text::position(name, "perator ")?.saturating_sub(1)..name.len())?.get(1)
}

fn step(name: &str, passed: bool) -> Option<JobFact> {
    static STEP: Pattern = Pattern::new(r"\A(?:(pre|test|post) phase\z|%n - (%n) container (\w+)|(%n)\z)");
    let rest = ["Run multi-stage test ", "Run multi-stage step ", "Run template ", "Run test "]
        .iter()
        .find_map(|start| name.strip_prefix(start))?;
    let found = STEP.find(rest)?;
    match (found.get(1), found.get(3)) {
        (Some(phase), _) => Some(JobFact::PhaseEnded { phase: CiPhase::parse(phase)?, passed }),
        (_, Some("setup")) => {
            Some(if passed { JobFact::Installed } else { JobFact::InstallFailed(InstallStage::Unknown) })
        }
        _ => Some(JobFact::StepEnded { step: found.owned(2).or(found.owned(4))?, passed, ms: None }),
    }
}

fn install(name: &str) -> Option<JobFact> {
    if name.starts_with("hosted cluster version rollout") {
        return Some(JobFact::InstallFailed(InstallStage::Operators));
    }
    let stage = match &name[text::position(name, INSTALL)? + INSTALL.len()..] {
        "configuration" | "pre configuration" => InstallStage::Configuration,
        "infrastructure" => InstallStage::Infrastructure,
        "cluster bootstrap" => InstallStage::Bootstrap,
        "cluster creation" => InstallStage::Operators,
        "cluster operator stability" => InstallStage::Stability,
        _ => InstallStage::Unknown,
    };
    Some(JobFact::InstallFailed(stage))
}

fn topic(name: &str) -> Topic {
    static INVARIANT: Pattern =
        Pattern::new(r"clusteroperator/(%o) should (?:not change condition|stay Progressing=False)");
    static DISRUPTION: Pattern = Pattern::new(
        r"disruption/(%n)|remains? available|should be available throughout|connections should be available|is not disrupted|disruption P\d+|mean disruption",
    );
    let has = |phrases: &[&str]| phrases.iter().any(|words| text::holds(name, words));
    if let Some(operator) = has(&["clusteroperator/"]).then(|| INVARIANT.find(name)?.owned(1)).flatten() {
        Topic::Invariant(operator)
    } else if let Some(operator) = operator_checked(name) {
        Topic::Operator(operator.into())
    } else if has(&[WHOLE_UPGRADE, "upgradeable after finishing", "must complete version change", "cluster-upgrade"])
        || STAGES.iter().any(|(words, ..)| name.ends_with(words))
    {
        Topic::Upgrade
    } else if has(&[
        "all nodes should be ready",
        "All nodes should be in ready state",
        "unexpected not ready node",
        "detects unreachable state",
    ]) {
        Topic::NodesReady
    } else if has(&[
        "Monitor cluster while tests execute",
        "verify the cluster readiness",
        "should not be mass test failures",
    ]) {
        Topic::Catchall
    } else {
        DISRUPTION.find(name).map_or(Topic::Other, |found| Topic::Disruption(found.owned(1)))
    }
}
