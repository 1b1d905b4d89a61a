//! What the causes that hold up a pool share.

use crate::catalog::dependencies::Support;
use crate::catalog::operators::MACHINE_CONFIG;
use crate::diagnose::draft::Draft;
use crate::facts::Stage;
use crate::timeline::{Timeline, Trouble};

/// The pool that a node is in. Custom pools take their nodes from the workers', so only a master's is certain.
pub fn pool_of(node: Option<&str>, timeline: &Timeline) -> Option<String> {
    let is_master = timeline.machines.nodes.get(node?)?.is_control_plane()?;
    let mut others = timeline.machines.pools.keys().filter(|pool| *pool != "master");
    if is_master { Some("master".into()) } else { others.all(|pool| pool == "worker").then(|| "worker".into()) }
}

/// Marks a draft as one that keeps a pool, and so machine-config, from finishing.
pub fn holding(pool: Option<String>, timeline: &Timeline, draft: Draft) -> Draft {
    let gave_up_on_pools = matches!(timeline.update.gave_up, Some((Stage::Pools, _)));
    Draft {
        operator: Some(MACHINE_CONFIG.into()),
        undermines: vec![Support::NodeUpdates],
        holds_pool: Some(pool),
        blocks_update: gave_up_on_pools,
        ..draft
    }
}

/// The first node that the troubles name, and the others.
pub fn nodes_of<'a>(troubles: &[&'a Trouble]) -> (Option<&'a str>, Vec<&'a str>) {
    let mut nodes: Vec<&str> = Vec::new();
    for node in troubles.iter().filter_map(|trouble| trouble.node.as_deref()) {
        if !nodes.contains(&node) {
            nodes.push(node);
        }
    }
    (nodes.first().copied(), nodes.into_iter().skip(1).collect())
}
