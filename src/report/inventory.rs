//! A stack's guests, as Ansible reads them.

use serde_json::{Value as Json, json};

use super::{Place, Report, Rows, markdown};
use crate::guest::{Host, Inventory};
use crate::model::Identity;

pub struct InventoryReport<'a> {
    pub identity: &'a Identity,
    pub place: &'a Place,
    pub inventory: &'a Inventory,
}

fn jump(host: &Host) -> Option<String> {
    host.route.jump.as_ref().map(|jump| jump.destination.to_string())
}

impl Report for InventoryReport<'_> {
    fn text(&self) -> String {
        self.inventory.to_yaml()
    }

    fn markdown(&self) -> String {
        markdown::block("yaml", &self.text())
    }

    fn json(&self) -> Json {
        let host = |host: &Host| {
            let destination = &host.route.target.destination;
            json!({
                "name": host.name,
                "resource": host.key.to_string(),
                "host": destination.host,
                "port": destination.port,
                "user": destination.user,
                "jump": jump(host),
                "groups": host.groups,
                "vars": host.variables,
            })
        };
        let left_out = self.inventory.left_out.iter();
        json!({
            "stack": self.place.stack_json(self.identity),
            "searched": self.place.kind_names(),
            "hosts": self.inventory.hosts.iter().map(host).collect::<Json>(),
            "groups": self.inventory.groups,
            "left_out": left_out.map(|(key, why)| json!({ "resource": key.to_string(), "why": why.to_string() })).collect::<Json>(),
        })
    }

    fn rows(&self) -> Rows {
        let row = |host: &Host| {
            let destination = &host.route.target.destination;
            let [port, user, jump] = [destination.port.map(|it| it.to_string()), destination.user.clone(), jump(host)]
                .map(Option::unwrap_or_default);
            vec![host.name.clone(), destination.host.clone(), port, user, jump, host.groups.join(" ")]
        };
        Rows {
            header: &["name", "host", "port", "user", "jump", "groups"],
            cells: self.inventory.hosts.iter().map(row).collect(),
        }
    }
}
