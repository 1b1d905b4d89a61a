//! Finds each draft's victims, drops the drafts that another explains, and puts the rest in order.

use super::causes::RULES;
use super::draft::{Depth, Draft, Tier};
use crate::catalog::dependencies::Support;
use crate::catalog::operators::{self, run_level};
use crate::limits;
use crate::order::{Order, distinct};
use crate::report::{Cause, Confidence, CulpritKind};
use crate::timeline::Timeline;

pub fn ranked(timeline: &Timeline) -> Vec<Draft> {
    if timeline.job.passed() {
        return Vec::new();
    }
    let mut drafts: Vec<_> =
        RULES.iter().flat_map(|rule| (rule.check)(timeline).into_iter().take(limits::FINDINGS_OF_A_CAUSE)).collect();
    if timeline.is_install() {
        // Half the operators of an unfinished install are unwell. The install's own finding picks among them.
        drafts.retain(|draft| !matches!(draft.tier, Tier::Update | Tier::Standing | Tier::Hint));
    }
    let is_anything_named = timeline.operators.values().any(|operator| operator.blocks_update)
        || drafts.iter().any(|draft| draft.blocks_update);
    for draft in &mut drafts {
        add_victims(draft, timeline);
        let blocks = |name: &str| timeline.operators.get(name).is_some_and(|operator| operator.blocks_update);
        let is_named = draft.culprit_named(CulpritKind::Operator).is_some_and(blocks)
            || draft.victims.iter().any(|victim| blocks(victim));
        if is_named
            && draft.tier == Tier::Update
            && draft.depth < Depth::Pool
            && draft.confidence == Confidence::Medium
            && draft.culprit.is_some()
        {
            draft.confidence = Confidence::High;
        }
        draft.blocks_update |= is_named || !is_anything_named;
    }
    drafts.order_by_key(|draft| {
        let level = draft.culprit_named(CulpritKind::Operator).map(run_level);
        (
            draft.tier,
            !(draft.blocks_update && draft.tier == Tier::Update),
            draft.depth,
            level,
            draft.cause == Cause::OperatorDegraded,
        )
    });
    let explained: Vec<_> = drafts.iter().map(|draft| drafts.iter().any(|other| explains(other, draft))).collect();
    let mut kept: Vec<_> =
        drafts.into_iter().zip(explained).filter(|(_, explained)| !explained).map(|(draft, _)| draft).collect();
    // A failed step is how every other failure shows in the job.
    if kept.iter().any(|draft| draft.tier < Tier::Step) || timeline.update.is_troubled() {
        kept.retain(|draft| draft.cause != Cause::StepFailed && draft.tier != Tier::Hint);
    }
    kept
}

/// Operators that lean on what it undermines, and those that lean on them.
fn add_victims(draft: &mut Draft, timeline: &Timeline) {
    let support_of = |name: &String| operators::find(name).map(|known| Support::Operator(known.name));
    let mut victims: Vec<String> = draft
        .victims
        .drain(..)
        .filter(|name| timeline.operators.get(name).is_some_and(|operator| operator.is_ailing()))
        .collect();
    let mut lost: Vec<_> = draft.undermines.iter().copied().chain(victims.iter().filter_map(support_of)).collect();
    while let Some(support) = lost.pop() {
        for known in operators::OPERATORS {
            if timeline.operators.get(known.name).is_some_and(|operator| operator.leans_on.contains(&support))
                && !victims.iter().any(|victim| victim == known.name)
            {
                victims.push(known.name.into());
                lost.push(Support::Operator(known.name));
            }
        }
    }
    victims.retain(|victim| draft.culprit_named(CulpritKind::Operator) != Some(victim));
    draft.victims = distinct(victims);
    draft.victims.order_by_key(|name| run_level(name));
}

fn explains(deeper: &Draft, draft: &Draft) -> bool {
    if std::ptr::eq(deeper, draft) || deeper.tier > draft.tier {
        return false;
    }
    let same_pool = || match (&deeper.holds_pool, &draft.holds_pool) {
        (Some(Some(one)), Some(Some(other))) => one == other,
        (one, other) => one.is_some() && other.is_some(),
    };
    let same_node = || {
        deeper.culprit_named(CulpritKind::Node).is_some_and(|node| draft.culprit_named(CulpritKind::Node) == Some(node))
    };
    match draft.cause {
        Cause::OperatorDegraded | Cause::OperatorUnavailable | Cause::OperatorStuck => {
            draft.culprit.as_ref().is_some_and(|culprit| {
                deeper.victims.contains(&culprit.name)
                    || (deeper.depth < draft.depth
                        && deeper.culprit.as_ref() == Some(culprit)
                        && deeper.tier == draft.tier)
            })
        }
        Cause::PoolTimeout => deeper.depth < draft.depth && same_pool(),
        Cause::PoolDegraded => {
            deeper.depth < draft.depth
                && deeper.cause != Cause::NodeNotReady
                && (same_node() || (draft.culprit_named(CulpritKind::Node).is_none() && same_pool()))
        }
        _ => false,
    }
}
