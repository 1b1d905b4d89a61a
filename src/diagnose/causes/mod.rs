//! One file a cause: when it holds, how it is put, and what to do about it.

mod ci_infrastructure;
mod disruption;
mod drain_blocked;
mod image_pull;
mod install_failed;
mod job_timeout;
mod manifest_rejected;
mod node_filter_ignored;
mod node_not_ready;
mod operator_degraded;
mod operator_fault;
mod operator_flapped;
mod operator_stuck;
mod operator_unavailable;
mod playbook_failed;
mod pool_degraded;
mod pool_timeout;
mod pools;
mod release_rejected;
mod step_failed;
mod test_failed;
#[cfg(test)]
mod tests;

use super::draft::Draft;
use crate::report::Cause;
use crate::timeline::Timeline;

/// All but `check` is documentation, from which a test writes docs/causes.md.
#[cfg_attr(not(test), expect(dead_code, reason = "only tests read the documentation"))]
pub struct Rule {
    pub cause: Cause,
    pub meaning: &'static str,
    pub culprit: &'static str,
    pub holds_when: &'static str,
    pub not_when: &'static str,
    pub check: fn(&Timeline) -> Vec<Draft>,
}

pub const RULES: &[Rule] = &[
    ci_infrastructure::RULE,
    install_failed::RULE,
    release_rejected::RULE,
    node_not_ready::RULE,
    image_pull::RULE,
    drain_blocked::RULE,
    pool_degraded::RULE,
    pool_timeout::RULE,
    manifest_rejected::RULE,
    operator_unavailable::RULE,
    operator_degraded::RULE,
    operator_stuck::RULE,
    job_timeout::RULE,
    operator_flapped::RULE,
    disruption::RULE,
    test_failed::RULE,
    step_failed::RULE,
    playbook_failed::RULE,
    node_filter_ignored::RULE,
];
