//! What Octavia keeps below a balancer. Each of our listeners has one pool, with the same members and the same monitor.

use serde_json::Value as Json;

use super::api::Api;
use super::collection::{LISTENERS, MONITORS, POOLS};
use super::labelling::of_tags;
use super::wire::Fields as _;
use crate::driver::CloudError;
use crate::kinds::load_balancer::HealthCheck;

/// On each part that earmark made. Whose it is, its balancer tells.
pub const OURS: &str = "managed-by=earmark";
/// A pool's tags keep these, since it may have no member to tell them.
pub const TARGET_PORT: &str = "target_port";
pub const CHECK_PORT: &str = "check_port";

pub struct Tree {
    pub listeners: Vec<Json>,
    pub pools: Vec<Pool>,
}

pub struct Pool {
    pub json: Json,
    /// Ours are named for the ids of their ports.
    pub members: Vec<Json>,
    pub monitor: Option<Json>,
}

pub fn is_ours(part: &Json) -> bool {
    part["tags"].members().any(|tag| tag == OURS)
}

impl Tree {
    pub fn read(api: &Api<'_>, balancer: &Json) -> Result<Self, CloudError> {
        let parts = |key: &str, collection| -> Result<Vec<_>, _> {
            balancer[key].members().filter_map(|it| api.find(collection, it.text("id")).transpose()).collect()
        };
        let pool = |json: Json| {
            let has_members = json["members"].members().len() > 0;
            let members =
                if has_members { api.parts_of(POOLS, json.text("id"), "/members", "members")? } else { Vec::new() };
            let monitor = json.optional("healthmonitor_id").map(|id| api.find(MONITORS, id)).transpose()?.flatten();
            Ok(Pool { json, members, monitor })
        };
        let pools = parts("pools", POOLS)?.into_iter().map(pool).collect::<Result<_, CloudError>>()?;
        Ok(Self { listeners: parts("listeners", LISTENERS)?, pools })
    }

    pub fn own_listeners(&self) -> impl Iterator<Item = &Json> {
        self.listeners.iter().filter(|it| is_ours(it))
    }

    pub fn pool_of(&self, listener: &Json) -> Option<&Pool> {
        self.pools.iter().find(|pool| pool.json["id"] == listener["default_pool_id"] && is_ours(&pool.json))
    }

    /// Our pools that no listener and no policy uses.
    pub fn orphans(&self) -> impl Iterator<Item = &Pool> {
        self.pools.iter().filter(|pool| is_ours(&pool.json) && pool.json["listeners"].members().len() == 0)
    }

    /// The first part that someone else has added.
    pub fn stranger(&self) -> Option<String> {
        self.listeners.iter().find_map(stranger_at).or_else(|| self.pools.iter().find_map(Pool::stranger))
    }
}

/// The listener itself, or a policy that would go with it.
pub fn stranger_at(listener: &Json) -> Option<String> {
    let policy = listener["l7policies"].members().next().map(|it| format!("the L7 policy {}", it.text("id")));
    (!is_ours(listener)).then(|| format!("the listener {}", listener.text("id"))).or(policy)
}

impl Pool {
    pub fn stranger(&self) -> Option<String> {
        let parts = [("pool", &self.json)].into_iter().chain(self.members.iter().map(|it| ("member", it)));
        let mut parts = parts.chain(self.monitor.iter().map(|it| ("health monitor", it)));
        parts.find(|(_, part)| !is_ours(part)).map(|(noun, part)| format!("the {noun} {}", part.text("id")))
    }

    pub fn port(&self, key: &str) -> u64 {
        of_tags(&self.json).get(key).and_then(|port| port.parse().ok()).unwrap_or_default()
    }

    pub fn own_members(&self) -> impl Iterator<Item = &Json> {
        self.members.iter().filter(|it| is_ours(it))
    }

    pub fn has_its_ports(&self, member: &Json) -> bool {
        [member.number("protocol_port"), member.number("monitor_port")]
            == [self.port(TARGET_PORT), self.port(CHECK_PORT)]
    }

    pub fn check(&self) -> Option<HealthCheck> {
        self.monitor.as_ref().map(|it| HealthCheck {
            port: self.port(CHECK_PORT),
            path: it.optional("url_path").filter(|_| it["type"] == "HTTP").map(str::to_owned),
            interval: it.number("delay"),
            timeout: it.number("timeout"),
            healthy_threshold: it.number("max_retries"),
            unhealthy_threshold: it.number("max_retries_down"),
        })
    }
}
