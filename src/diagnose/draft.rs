//! A finding while it is still being weighed against the others.

use super::wording;
use crate::catalog::dependencies::Support;
use crate::catalog::operators::{self, UNKNOWN_COMPONENT};
use crate::facts::{Cite, Topic, UNNAMED};
use crate::order::Order;
use crate::report::{Cause, ChainLink, Confidence, Culprit, CulpritKind, Evidence, Finding, LinkKind, NextStep};
use crate::timeline::Timeline;

const MOST_QUOTES: usize = 5;

/// Which part of the run a finding is about. An earlier one goes first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tier {
    /// There never was a working cluster.
    Setup,
    /// The update is in trouble, and this may be why.
    Update,
    Timeout,
    /// A test's own verdict on an operator or node.
    Invariant,
    /// Something is wrong with the cluster, but no update is known to be held up.
    Standing,
    Test,
    Step,
    /// Our own check, which no line confirms as a failure.
    Hint,
}

/// Within a tier, the deepest goes first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Depth {
    Root,
    ControlPlaneNode,
    Image,
    Drain,
    NodeConfig,
    WorkerNode,
    Pool,
    Manifest,
    PoolWait,
    Operator,
    OperatorWait,
    Symptom,
}

pub struct Draft {
    pub cause: Cause,
    pub culprit: Option<Culprit>,
    pub tier: Tier,
    pub depth: Depth,
    pub confidence: Confidence,
    pub title: String,
    pub summary: String,
    /// What befell the culprit, for the first link of the chain.
    pub state: &'static str,
    pub cites: Vec<Cite>,
    pub steps: Vec<NextStep>,
    pub missing: Option<NextStep>,
    /// The operator and reason of the signature. The operator's component owns it, unless another is given.
    pub operator: Option<String>,
    pub reason: Option<String>,
    pub component: Option<String>,
    pub search_terms: Vec<String>,
    /// What it takes away from operators.
    pub undermines: Vec<Support>,
    /// The pool that it holds up. `Some(None)` is any pool.
    pub holds_pool: Option<Option<String>>,
    /// Operators that suffer from it. The ranking adds those that follow from `undermines`.
    pub victims: Vec<String>,
    /// Whether it is what the update is waiting for. The ranking also infers this from the victims.
    pub blocks_update: bool,
}

impl Draft {
    pub fn new(cause: Cause, tier: Tier, depth: Depth, title: String, summary: String) -> Self {
        Self {
            cause,
            culprit: None,
            tier,
            depth,
            confidence: Confidence::Medium,
            title,
            summary,
            state: "failed",
            cites: Vec::new(),
            steps: Vec::new(),
            missing: None,
            operator: None,
            reason: None,
            component: None,
            search_terms: Vec::new(),
            undermines: Vec::new(),
            holds_pool: None,
            victims: Vec::new(),
            blocks_update: false,
        }
    }

    /// A problem within the cluster.
    pub fn in_cluster(cause: Cause, timeline: &Timeline, depth: Depth, title: String, summary: String) -> Self {
        Self::new(
            cause,
            if timeline.update.is_troubled() { Tier::Update } else { Tier::Standing },
            depth,
            title,
            summary,
        )
    }

    pub fn culprit_named(&self, kind: CulpritKind) -> Option<&str> {
        self.culprit.as_ref().filter(|culprit| culprit.kind == kind).map(|culprit| &*culprit.name)
    }

    pub fn finding(&self, timeline: &Timeline) -> Finding {
        let signature =
            [Some(self.cause.id()), self.operator.as_deref(), self.reason.as_deref()].map(Option::unwrap_or_default);
        let component = self.component.as_deref().or(self.operator.as_deref().map(operators::component));
        Finding {
            cause: self.cause,
            culprit: self.culprit.clone(),
            confidence: self.confidence,
            title: self.title.clone(),
            summary: format!("{}{}", self.summary, self.consequences(timeline)),
            evidence: self.evidence(timeline),
            chain: self.chain(timeline),
            victims: self.victims.iter().filter_map(|name| culprit(CulpritKind::Operator, Some(name))).collect(),
            next_steps: self.steps.clone(),
            component: component.unwrap_or(UNKNOWN_COMPONENT).into(),
            signature: signature.join(":").trim_end_matches(':').into(),
            search_terms: self.search_terms.clone(),
        }
    }

    fn holds_up_update(&self) -> bool {
        self.tier == Tier::Update && self.blocks_update
    }

    fn consequences(&self, timeline: &Timeline) -> String {
        let victims = match &self.victims[..] {
            [] => String::new(),
            _ if self.tier == Tier::Setup => String::new(),
            [victim] => format!(" {victim} is its victim, not the cause."),
            victims => format!(" {} are its victims.", wording::list(victims)),
        };
        let gave_up = timeline.update.gave_up.is_some() && self.holds_up_update() && self.cause != Cause::TestFailed;
        victims + if gave_up { " The upgrade test gave up waiting." } else { "" }
    }

    fn evidence(&self, timeline: &Timeline) -> Vec<Evidence> {
        let mut victims: Vec<_> = self.victims.iter().filter_map(|name| timeline.operators.get(name)).collect();
        victims.order_by_key(|operator| !operator.blocks_update);
        let of_victim = victims.first().into_iter().flat_map(|operator| {
            [operator.fault.as_ref().map(|fault| &fault.cite), operator.complaint.as_ref().map(|(_, cite)| cite)]
        });
        let gave_up = timeline.update.gave_up.as_ref().filter(|_| self.holds_up_update()).map(|(_, cite)| cite);
        quotes(self.cites.iter().take(MOST_QUOTES - 2).chain(of_victim.chain([gave_up]).flatten()).chain(&self.cites))
    }

    fn chain(&self, timeline: &Timeline) -> Vec<ChainLink> {
        let link = |kind, name: &str, state: &str| ChainLink { kind, name: name.into(), state: state.into() };
        let mut chain: Vec<_> =
            self.culprit.iter().map(|culprit| link(link_kind(culprit.kind), &culprit.name, self.state)).collect();
        if let Some(Some(pool)) = self.holds_pool.as_ref().filter(|_| self.culprit_named(CulpritKind::Pool).is_none())
            && timeline
                .machines
                .pools
                .get(pool)
                .is_some_and(|pool| pool.state.updating == Some(true) || pool.state.degraded == Some(true))
        {
            chain.push(link(LinkKind::Pool, pool, "cannot finish"));
        }
        let victims = self.victims.iter().filter_map(|name| timeline.operators.get_key_value(name));
        if let Some((name, operator)) = victims.min_by_key(|(_, operator)| !operator.blocks_update) {
            let state = operator
                .fault
                .as_ref()
                .map_or("cannot finish", |fault| if fault.unavailable { "unavailable" } else { "degraded" });
            chain.push(link(LinkKind::Operator, name, state));
        }
        if self.holds_up_update() {
            let state = if self.cause == Cause::ReleaseRejected {
                "refused"
            } else if timeline.update.is_running() {
                "stuck"
            } else {
                "failing"
            };
            chain.push(link(LinkKind::Update, timeline.update.to.as_deref().unwrap_or("version"), state));
        }
        let is_symptom = |topic: &Topic| match topic {
            Topic::Upgrade => self.holds_up_update(),
            Topic::Invariant(operator) => {
                self.cause == Cause::OperatorFlapped && self.operator.as_ref() == Some(operator)
            }
            Topic::NodesReady => self.cause == Cause::NodeNotReady,
            Topic::Disruption(_) => self.cause == Cause::Disruption,
            _ => false,
        };
        let test = timeline
            .tests
            .blocking()
            .filter(|case| is_symptom(&case.topic))
            .min_by_key(|case| case.name.contains("[Late]"));
        chain.extend(
            test.filter(|_| self.culprit_named(CulpritKind::Test).is_none())
                .map(|case| link(LinkKind::Test, &case.name, "failed")),
        );
        chain
    }
}

pub fn culprit(kind: CulpritKind, name: Option<&str>) -> Option<Culprit> {
    name.filter(|name| *name != UNNAMED).map(|name| Culprit { kind, name: name.into() })
}

/// The first few, keeping the fuller of two that share their words.
pub fn quotes<'a>(cites: impl IntoIterator<Item = &'a Cite>) -> Vec<Evidence> {
    let mut evidence: Vec<Evidence> = Vec::new();
    for next in cites.into_iter().take(4 * MOST_QUOTES).map(Cite::evidence) {
        let holds = |whole: &Evidence, part: &Evidence| whole.quote.contains(part.quote.trim_end_matches(['…', ' ']));
        match evidence.iter().position(|known| holds(known, &next) || holds(&next, known)) {
            Some(index) if next.quote.len() > evidence[index].quote.len() => evidence[index] = next,
            None if evidence.len() < MOST_QUOTES => evidence.push(next),
            _ => {}
        }
    }
    evidence
}

fn link_kind(kind: CulpritKind) -> LinkKind {
    match kind {
        CulpritKind::Operator => LinkKind::Operator,
        CulpritKind::Node => LinkKind::Node,
        CulpritKind::Pool => LinkKind::Pool,
        CulpritKind::Resource => LinkKind::Resource,
        CulpritKind::Step => LinkKind::Step,
        CulpritKind::Task => LinkKind::Task,
        CulpritKind::Test => LinkKind::Test,
    }
}
