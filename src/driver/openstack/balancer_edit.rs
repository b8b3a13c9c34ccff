//! Brings a balancer's parts in line. Octavia takes one change at a time, and each call follows from what is then there.

use serde_json::{Value as Json, json};
use ureq::http::Method;

use super::api::{Api, Request};
use super::balancer_tree::{CHECK_PORT, OURS, Pool, TARGET_PORT, Tree, is_ours, stranger_at};
use super::codec::{Live, failed};
use super::collection::{BALANCERS, LISTENERS, MONITORS, POOLS, PORTS};
use super::load_balancer::{self, MEMBERS, status};
use super::port;
use super::wire::{Fields as _, escape};
use crate::driver::creation::unsendable;
use crate::driver::{Amendment, CloudError};
use crate::kinds::load_balancer::HealthCheck;
use crate::model::{Fields, Status, Value};

pub fn amend(api: &Api<'_>, live: &Live, amendment: &Amendment<'_>) -> Result<(), CloudError> {
    let (id, fields) = (&live.object.id, &live.object.fields.after(amendment.changes));
    let goal = Goal {
        api,
        balancer: id,
        listeners: fields.members(load_balancer::LISTENERS).filter_map(Value::record).collect(),
        ports: fields.members(MEMBERS).filter_map(Value::word).collect(),
        check: HealthCheck::from_fields(fields),
    };
    let (mut balancer, mut previous) = (live.json.clone(), None);
    while let Some(request) = goal.next_call(&Tree::read(api, &balancer)?)? {
        let call = (request.method.clone(), request.path.clone(), request.body.clone());
        if previous.replace(call.clone()) == Some(call) {
            return Err(failed(format!("Octavia took {} {}, and then failed it", request.method, request.path)));
        }
        api.send(&request)?;
        balancer = api.wait_for("the balancer's change", || {
            Ok(Some(api.require(BALANCERS, id)?).filter(|it| !status(it).is_in_motion()))
        })?;
    }
    Ok(())
}

struct Goal<'a> {
    api: &'a Api<'a>,
    balancer: &'a str,
    listeners: Vec<&'a Fields>,
    ports: Vec<&'a str>,
    check: Option<HealthCheck>,
}

fn number(fields: &Fields, name: &str) -> u64 {
    fields.integer(name).unwrap_or_default()
}

fn protocol(wanted: &Fields) -> String {
    wanted.text("protocol").unwrap_or_default().to_ascii_uppercase()
}

fn stands_for(listener: &Json, wanted: &Fields) -> bool {
    listener["protocol"] == protocol(wanted) && listener["protocol_port"] == number(wanted, "port")
}

fn spare(stranger: Option<String>) -> Result<(), CloudError> {
    stranger.map_or(Ok(()), |it| {
        Err(unsendable(format!("the change would delete {it}, which earmark did not make"))
            .with_remedy("delete that part first"))
    })
}

impl Goal<'_> {
    fn next_call(&self, tree: &Tree) -> Result<Option<Request>, CloudError> {
        for wanted in &self.listeners {
            if let Some(request) = self.for_listener(tree, wanted)? {
                return Ok(Some(request));
            }
        }
        if let Some(old) = tree.own_listeners().find(|it| !self.listeners.iter().any(|wanted| stands_for(it, wanted))) {
            spare(stranger_at(old).or_else(|| tree.pool_of(old)?.stranger()))?;
            return Ok(Some(LISTENERS.delete(old.text("id"))));
        }
        tree.orphans()
            .next()
            .map(|pool| spare(pool.stranger()).map(|()| POOLS.delete(pool.json.text("id"))))
            .transpose()
    }

    fn for_listener(&self, tree: &Tree, wanted: &Fields) -> Result<Option<Request>, CloudError> {
        let name = wanted.text("name").unwrap_or_default();
        let Some(listener) = tree.own_listeners().find(|it| stands_for(it, wanted)) else {
            let (protocol, port) = (protocol(wanted), number(wanted, "port"));
            let body = json!({ "loadbalancer_id": self.balancer, "name": name, "protocol": protocol, "protocol_port": port, "tags": [OURS] });
            return Ok(Some(LISTENERS.post(body)));
        };
        if listener["name"] != name {
            return Ok(Some(LISTENERS.put(listener.text("id"), json!({ "name": name }))));
        }
        let ports = [number(wanted, TARGET_PORT), self.check.as_ref().map_or(0, |check| check.port)];
        let tags = [OURS.to_owned(), format!("{TARGET_PORT}={}", ports[0]), format!("{CHECK_PORT}={}", ports[1])];
        let Some(pool) = tree.pool_of(listener) else {
            let body = json!({ "listener_id": listener["id"], "name": name, "protocol": protocol(wanted), "lb_algorithm": "ROUND_ROBIN", "tags": tags });
            return Ok(Some(POOLS.post(body)));
        };
        if [pool.port(TARGET_PORT), pool.port(CHECK_PORT)] != ports {
            let others = pool
                .json
                .words("tags")
                .into_iter()
                .filter(|tag| ![OURS, TARGET_PORT, CHECK_PORT].iter().any(|it| tag.starts_with(it)));
            return Ok(Some(
                POOLS.put(pool.json.text("id"), json!({ "tags": others.chain(tags).collect::<Vec<_>>() })),
            ));
        }
        self.for_monitor(pool)?.map_or_else(|| self.for_members(pool), |request| Ok(Some(request)))
    }

    fn for_monitor(&self, pool: &Pool) -> Result<Option<Request>, CloudError> {
        let Some(check) = self.check.as_ref().filter(|check| pool.check().as_ref() != Some(check)) else {
            return Ok(None);
        };
        let kind = if check.path.is_some() { "HTTP" } else { "TCP" };
        let mut body = json!({
            "delay": check.interval,
            "timeout": check.timeout,
            "max_retries": check.healthy_threshold,
            "max_retries_down": check.unhealthy_threshold,
        });
        check.path.iter().for_each(|path| body["url_path"] = json!(path));
        Ok(Some(match &pool.monitor {
            Some(monitor) if !is_ours(monitor) => {
                return spare(Some(format!("the health monitor {}", monitor.text("id")))).map(|()| None);
            }
            Some(monitor) if monitor["type"] == kind => MONITORS.put(monitor.text("id"), body),
            Some(monitor) => MONITORS.delete(monitor.text("id")),
            None => {
                (body["pool_id"], body["type"], body["tags"]) = (pool.json["id"].clone(), json!(kind), json!([OURS]));
                MONITORS.post(body)
            }
        }))
    }

    /// New members come before old ones go, unless an old one may have the address that a new one needs.
    fn for_members(&self, pool: &Pool) -> Result<Option<Request>, CloudError> {
        let id = pool.json.text("id");
        let remove = |member: &Json| {
            POOLS.below(id, Method::DELETE, &format!("/members/{}", escape(member.text("id"))), Json::Null)
        };
        let is_right = |it: &&Json| self.ports.contains(&it.text("name")) && pool.has_its_ports(it);
        if let Some(wreck) = pool.own_members().find(|it| status(it) == Status::Failed) {
            return Ok(Some(remove(wreck)));
        }
        let mut new = Vec::new();
        for port in self.ports.iter().filter(|port| !pool.own_members().filter(is_right).any(|it| it["name"] == **port))
        {
            let port = self.api.require(PORTS, port)?;
            let fixed = port::first_ipv4(&port).ok_or_else(|| unsendable("a member's port has no IPv4 address"))?;
            let is_in_the_way =
                |it: &&Json| it["address"] == fixed["ip_address"] && it["protocol_port"] == pool.port(TARGET_PORT);
            if let Some(old) = pool.members.iter().find(is_in_the_way) {
                spare((!is_ours(old)).then(|| format!("the member {}", old.text("id"))))?;
                return Ok(Some(remove(old)));
            }
            new.push(json!({
                "name": port["id"],
                "address": fixed["ip_address"],
                "subnet_id": fixed["subnet_id"],
                "protocol_port": pool.port(TARGET_PORT),
                "monitor_port": pool.port(CHECK_PORT),
                "tags": [OURS],
            }));
        }
        Ok(match new.is_empty() {
            true => pool.own_members().find(|it| !is_right(it)).map(remove),
            false => Some(POOLS.below(id, Method::PUT, "/members?additive_only=true", json!({ MEMBERS: new }))),
        })
    }
}
