//! Nodes and pools, as they were last listed.

use std::collections::BTreeMap;

use super::Row;
use crate::catalog::exceptions::Topology;
use crate::catalog::platforms;
use crate::facts::{Cite, Kind, MachineFact, NodeEvent, Origin, Outage, POOL_FAULTS, Statement};
use crate::parse::messages;
use crate::report::{NodeState, PoolState, Status};
use crate::time::Time;

#[derive(Default)]
pub struct Machines {
    /// Whether one is ready is for its symptoms to say. Here `ready` only tells that something was said of it.
    pub nodes: BTreeMap<String, NodeState>,
    pub pools: BTreeMap<String, Pool>,
    /// Whether nodes were listed, and not only mentioned.
    pub are_nodes_listed: bool,
    pub platform: Option<&'static str>,
}

#[derive(Default)]
pub struct Pool {
    pub state: PoolState,
    pub updating_since: Option<Time>,
    pub cite: Option<Cite>,
}

impl NodeState {
    /// Whether it is on its way through an update, in which a reboot is due.
    pub(crate) fn is_updating(&self) -> bool {
        self.cordoned == Some(true) || self.config_state.as_deref() == Some("Working")
    }
}

impl Machines {
    pub fn new(rows: &[Row], statements: &[Statement]) -> Self {
        let mut machines = Self::default();
        let (listed, logged): (Vec<_>, Vec<_>) = statements.iter().partition(|said| said.origin == Origin::Listed);
        logged.into_iter().chain(listed).for_each(|statement| machines.read(statement));
        rows.iter().filter(|row| row.is_last).for_each(|row| machines.read_row(row));
        machines
    }

    /// By its roles, where those are given. Else by the name that the installer would give it, which is only good for
    /// linking and ranking: the report states no role that the input does not.
    pub fn seems_control_plane(&self, node: &str) -> Option<bool> {
        let host = format!("-{}", node.split('.').next()?);
        let unnumbered = host.trim_end_matches(|c: char| c.is_ascii_digit()).trim_end_matches('-');
        let is_worker = ["-worker", "-compute-", "-infra"].iter().any(|role| host.contains(role));
        let is_master = unnumbered.ends_with("-master") || unnumbered.ends_with("-control-plane");
        self.nodes.get(node).and_then(|state| state.control_plane).or((is_master || is_worker).then_some(is_master))
    }

    /// Custom pools take their nodes from the workers', so only a master's is certain.
    pub fn pool_of(&self, node: &str) -> Option<&'static str> {
        let has_custom_pools = self.pools.keys().any(|pool| pool != "master" && pool != "worker");
        if self.seems_control_plane(node)? { Some("master") } else { (!has_custom_pools).then_some("worker") }
    }

    /// A listing that shows just one or two nodes may have been filtered, so they must do the workers' job too.
    pub fn topology(&self, statements: &[Statement]) -> Topology {
        let is_also_worker = |statement: &Statement| {
            let is_master = |node: &NodeState| node.control_plane == Some(true);
            matches!(statement.machine(), Some(MachineFact::Node(node)) if is_master(node))
                && statement.cite.text.contains(",worker")
        };
        let masters = self.nodes.values().filter(|node| node.control_plane == Some(true)).count();
        let by_nodes = statements.iter().any(is_also_worker).then_some(masters);
        match self.pools.get("master").and_then(|pool| pool.state.machines).map(|count| count as usize).or(by_nodes) {
            Some(1) => Topology::SingleNode,
            Some(2) => Topology::TwoNodes,
            _ => Topology::HighlyAvailable,
        }
    }

    fn node(&mut self, name: &str) -> &mut NodeState {
        self.nodes.entry(name.into()).or_insert_with(|| NodeState { name: name.into(), ..Default::default() })
    }

    fn pool(&mut self, name: &str) -> &mut Pool {
        let new = || Pool { state: PoolState { name: name.into(), ..Default::default() }, ..Pool::default() };
        self.pools.entry(name.into()).or_insert_with(new)
    }

    fn read(&mut self, statement: &Statement) {
        match statement.machine() {
            Some(MachineFact::Node(listed)) => self.list_node(listed),
            Some(MachineFact::Pool(listed)) => self.list_pool(listed, &statement.cite),
            Some(MachineFact::Platform(platform)) => self.platform = platforms::named(platform),
            Some(MachineFact::NodeDown { node: Some(name), how }) => {
                let node = self.node(name);
                node.ready = Some(true);
                node.control_plane = node.control_plane.or(match how {
                    Outage::ControlPlane => Some(true),
                    Outage::AfterCordon { control_plane } => Some(*control_plane),
                    _ => None,
                });
            }
            Some(MachineFact::NodeEvent { node, event: NodeEvent::Ready | NodeEvent::UpdateDone }) => {
                self.node(node).ready = Some(true);
            }
            Some(MachineFact::NodeRole { node, control_plane }) => self.node(node).control_plane = Some(*control_plane),
            _ => {}
        }
    }

    fn list_node(&mut self, listed: &NodeState) {
        self.are_nodes_listed = true;
        let state = self.node(&listed.name);
        state.control_plane = listed.control_plane.or(state.control_plane);
        state.cordoned = listed.cordoned.or(state.cordoned);
        state.version = listed.version.clone().or(state.version.take());
        state.config_state = listed.config_state.clone().or(state.config_state.take());
        state.ready = listed.ready.or(state.ready);
    }

    fn list_pool(&mut self, listed: &PoolState, cite: &Cite) {
        let pool = self.pool(&listed.name);
        let known = &pool.state;
        pool.state = PoolState {
            name: listed.name.clone(),
            machines: listed.machines.or(known.machines),
            updated_machines: listed.updated_machines.or(known.updated_machines),
            updating: listed.updating.or(known.updating),
            degraded: listed.degraded.or(known.degraded),
            paused: listed.paused,
        };
        pool.cite = Some(cite.clone());
    }

    fn read_row(&mut self, row: &Row) {
        let condition = row.current();
        let Some(name) = condition.subject.name.as_deref() else { return };
        let is_true = condition.status == Status::True && row.is_open;
        match (condition.subject.kind, &*condition.r#type) {
            (Kind::Node, "Ready") => self.node(name).ready = Some(true),
            (Kind::Pool, "Updating") => {
                let is_pause =
                    |statement: &Statement| matches!(statement.machine(), Some(MachineFact::Pool(pool)) if pool.paused);
                let pool = self.pool(name);
                (pool.state.updating, pool.updating_since) = (Some(is_true), row.time.filter(|_| is_true));
                if messages::of_condition(condition, None, Origin::Listed).iter().any(is_pause) {
                    (pool.state.paused, pool.cite) = (true, Some(condition.cite.clone()));
                }
            }
            (Kind::Pool, r#type) if r#type == "Degraded" || POOL_FAULTS.contains(&r#type) => {
                let pool = self.pool(name);
                pool.state.degraded = pool.state.degraded.max(Some(is_true));
            }
            _ => {}
        }
    }
}
