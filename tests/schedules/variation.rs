//! Random stacks of every kind and setting, in families: a variation keeps most of its parent's choices.

use std::collections::BTreeMap;
use std::fmt::Write;

use fastrand::Rng;

const ZONES: [&str; 2] = ["ru-central1-a", "ru-central1-b"];

#[derive(Clone)]
pub struct Variation {
    rng: Rng,
    choices: BTreeMap<String, usize>,
    /// For each table: the name that it has, and the one that it had in the parent.
    names: BTreeMap<String, String>,
    former_names: BTreeMap<String, String>,
    /// What one user alone may have.
    taken: Vec<String>,
    table: String,
    pub text: String,
}

/// A resource's logical name, its network and its zone.
#[derive(Clone)]
struct Placed(String, String, &'static str);

impl Variation {
    pub fn random(seed: u64) -> Self {
        Self::build(Rng::with_seed(seed), BTreeMap::new(), BTreeMap::new())
    }

    pub fn varied(&self) -> Self {
        let (mut rng, mut choices) = (self.rng.clone(), self.choices.clone());
        let forgotten = rng.choice([2, 5, 10, 25, 100]).unwrap();
        choices.retain(|_, _| rng.usize(0..100) >= forgotten);
        Self::build(rng, choices, self.names.clone())
    }

    fn build(rng: Rng, choices: BTreeMap<String, usize>, former_names: BTreeMap<String, String>) -> Self {
        let (names, taken, table) = Default::default();
        let text = "[stack]\nproject = 'shop'\nname = 'pr'\n".to_owned();
        let mut stack = Self { rng, choices, names, former_names, taken, table, text };
        stack.write_all();
        stack
    }

    fn roll(&mut self, what: &str, sides: usize) -> usize {
        *self.choices.entry(format!("{}.{what}", self.table)).or_insert_with(|| self.rng.usize(..5040)) % sides
    }

    fn pick<T: Clone>(&mut self, what: &str, options: &[T]) -> Option<T> {
        options.get(self.roll(what, options.len().max(1))).cloned()
    }

    fn some<T: Clone>(&mut self, what: &str, options: &[T]) -> Vec<T> {
        let chosen = options.iter().enumerate().filter(|(at, _)| self.roll(&format!("{what}{at}"), 2) == 0);
        chosen.map(|(_, option)| option.clone()).collect()
    }

    /// One that nobody has yet, in one of `odds` cases.
    fn take(&mut self, what: &str, odds: usize, options: &[String]) -> Option<String> {
        let start = self.roll(what, options.len().max(1));
        let is_wanted = self.roll(&format!("has {what}"), odds) == 0;
        let mut free = options[start..].iter().chain(options).filter(|it| is_wanted && !self.taken.contains(it));
        free.next().cloned().inspect(|it| self.taken.push(it.clone()))
    }

    fn set(&mut self, key: &str, value: Option<impl AsRef<str>>) {
        value.into_iter().for_each(|value| writeln!(self.text, "{key} = '{}'", value.as_ref()).unwrap());
    }

    /// Each option is a line, or empty.
    fn one_of(&mut self, what: &str, options: &[&str]) {
        let line = self.pick(what, options).unwrap();
        writeln!(self.text, "{line}").unwrap();
    }

    /// The logical name, unless the table is left out.
    fn name(&mut self, kind: &str, slot: usize, odds_of_absence: usize) -> Option<String> {
        self.table = format!("{kind}{slot}").replace('_', "");
        let name = self.table.clone() + if self.roll("alias", 4) == 0 { "b" } else { "" };
        (odds_of_absence == 0 || self.roll("absent", odds_of_absence) > 0).then_some(name)
    }

    fn open(&mut self, kind: &str, slot: usize, odds_of_absence: usize) -> Option<String> {
        let name = self.name(kind, slot, odds_of_absence)?;
        writeln!(self.text, "[{kind}.{name}]").unwrap();
        self.names.insert(self.table.clone(), name.clone());
        let former = self.former_names.get(&self.table).cloned().filter(|former| *former != name);
        let is_told = self.rng.usize(0..4) > 0;
        self.set("renamed_from", former.filter(|_| is_told));
        if kind != "dns_record" {
            let cloud_name = self.take("name", 2, &["one", "two"].map(|it| format!("{}-{it}", kind.replace('_', "-"))));
            self.set("name", cloud_name);
            self.one_of("description", &["", "", "description = 'Red'", "description = '-Blue, too'"]);
            self.one_of("labels", &["", "", "labels = { a = 'x' }", "labels = { a = 'y', b = '' }", "labels.c = 'z'"]);
        }
        Some(name)
    }

    fn zone(&mut self) -> &'static str {
        let zone = ZONES[usize::from(self.roll("zone", 7) == 0)];
        self.set("zone", Some(zone));
        zone
    }

    fn each<T>(&mut self, kind: &str, count: usize, mut write: impl FnMut(&mut Self, String) -> T) -> Vec<T> {
        (0..count).filter_map(|slot| self.open(kind, slot, 4).map(|name| write(self, name))).collect()
    }

    fn write_all(&mut self) {
        let networks: Vec<_> =
            [(0, 0), (1, 2)].iter().filter_map(|&(slot, odds)| self.open("network", slot, odds)).collect();
        let network = |it: &mut Self| networks[usize::from(it.roll("network", 5) == 0) % networks.len()].clone();
        let gateways = self.each("nat_gateway", 2, |_, name| name);
        let tables = self.each("route_table", 2, |it, name| {
            let (network, gateway) = (network(it), it.pick("gateway", &gateways));
            let routes = gateway.map(|it| format!("{{ destination = '0.0.0.0/0', nat_gateway = '{it}' }}"));
            let routes: Vec<_> =
                routes.into_iter().chain(["{ destination = '8.8.8.8/32', next_hop = '10.99.0.9' }".into()]).collect();
            let routes = it.some("routes", &routes).join(", ");
            writeln!(it.text, "network = '{network}'\nroutes = [{routes}]").unwrap();
            Placed(name, network, "")
        });
        let ranges: Vec<_> = (1..7).map(|block| format!("10.{block}.0")).collect();
        let subnets = self.each("subnet", 3, |it, name| {
            let (network, zone) = (network(it), it.zone());
            let blocks: Vec<_> =
                [1, 4].iter().filter_map(|&odds| it.take(&format!("range{odds}"), odds, &ranges)).collect();
            let length = if it.roll("length", 6) == 0 { 23 } else { 24 };
            let cidrs: Vec<_> = blocks.iter().map(|block| format!("{block}.0/{length}")).collect();
            writeln!(it.text, "network = '{network}'\ncidrs = {cidrs:?}").unwrap();
            let table = it.some("table", &within(&tables, |table| table.1 == network)).pop();
            it.set("route_table", table);
            (Placed(name, network, zone), blocks[0].clone())
        });
        let peers: Vec<_> =
            (0..3).filter_map(|slot| Some(Placed(self.name("security_group", slot, 4)?, network(self), ""))).collect();
        let groups = self.each("security_group", 3, |it, name| {
            let network = network(it);
            let rules = within(&peers, |peer| peer.1 == network)
                .into_iter()
                .map(|peer| format!("{{ protocol = 'tcp', group = '{peer}' }}"));
            let plain = [
                "{ protocol = 'udp', ports = [53, '70-80'], cidrs = ['0.0.0.0/0'] }",
                "{ protocol = 'icmp', peer = 'health_checks', description = 'Hi' }",
            ];
            let rules: Vec<_> = plain.map(str::to_owned).into_iter().chain(rules).collect();
            let [ingress, egress] = ["in", "out"].map(|what| it.some(what, &rules).join(", "));
            writeln!(it.text, "network = '{network}'\ningress = [{ingress}]\negress = [{egress}]").unwrap();
            Placed(name, network, "")
        });
        let addresses = self.each("address", 3, |it, name| Placed(name, String::new(), it.zone()));
        let disks = self.each("disk", 6, |it, name| {
            it.one_of("size", &["size_gib = 20", "size_gib = 20", "size_gib = 30"]);
            it.one_of("type", &["", "", "", "", "type = 'network-ssd'", "image_family = 'debian-12'"]);
            Placed(name, String::new(), it.zone())
        });
        let accounts = self.each("service_account", 2, |it, name| {
            it.one_of("roles", &["", "roles = ['viewer']", "roles = ['viewer', 'editor']"]);
            name
        });
        let instances = self.each("instance", if subnets.is_empty() { 0 } else { 3 }, |it, name| {
            let first = it.pick("subnet", &subnets).unwrap();
            let near = |all: &[Placed]| within(all, |it| it.2 == first.0.2);
            let second = subnets
                .iter()
                .find(|it| it.0.2 == first.0.2 && it.0.0 != first.0.0)
                .filter(|_| it.roll("second", 4) == 0);
            let boot = it.take("boot", 3, &near(&disks)).map(|disk| format!("boot_disk = '{disk}'"));
            it.one_of(
                "boot disk",
                &[boot.as_deref().unwrap_or("boot_disk = { image_family = 'debian-12', size_gib = 20 }")],
            );
            for device in ["a", "b", "c", "d"] {
                let disk = it.take(device, 4, &near(&disks));
                it.set(&format!("disks.{device}.disk"), disk);
            }
            it.one_of("inline", &["", "", "disks.e = { size_gib = 10 }"]);
            it.one_of(
                "shape",
                &[
                    "",
                    "",
                    "cores = 4\nmemory_gib = 8",
                    "platform = 'standard-v2'\ncore_fraction = 5",
                    "preemptible = true",
                ],
            );
            it.one_of("metadata", &["", "metadata = { a = '1' }", "metadata = { a = '2', b = 'x,y' }"]);
            let (host, account) =
                (it.take("host", 6, &["h1", "h2"].map(str::to_owned)), it.some("account", &accounts).pop());
            let is_stopped = it.roll("stopped", 6) == 0;
            [("hostname", host), ("service_account", account), ("state", is_stopped.then(|| "stopped".into()))]
                .into_iter()
                .for_each(|(key, value)| it.set(key, value));
            let mut is_public = false;
            for (at, (Placed(subnet, network, _), block)) in [&first].into_iter().chain(second).enumerate() {
                let groups = it.some(&format!("groups{at}"), &within(&groups, |group| group.1 == *network));
                writeln!(it.text, "[[instance.{name}.interfaces]]\nsubnet = '{subnet}'\nsecurity_groups = {groups:?}")
                    .unwrap();
                let ip = it.take(&format!("ip{at}"), 3, &[100, 101].map(|host| format!("{block}.{host}")));
                let address = it.take(&format!("address{at}"), 3, &near(&addresses));
                let is_dynamic = address.is_none() && it.roll(&format!("public{at}"), 2) == 0;
                is_public |= at == 0 && (address.is_some() || (is_dynamic && !is_stopped));
                [("private_ip", ip), ("address", address), ("public_ip", is_dynamic.then(|| "{{ true }}".into()))]
                    .into_iter()
                    .for_each(|(key, value)| it.set(key, value));
            }
            (name, is_public)
        });
        self.write_followers(&instances, &within(&disks, |_| true), &networks);
        let targets = self.each("target_group", 2, |it, name| {
            let members = it.some("members", &instances.iter().map(|it| &it.0).collect::<Vec<_>>());
            writeln!(it.text, "instances = {members:?}").unwrap();
            name
        });
        self.each("load_balancer", 1, |it, _| {
            let (groups, subnet) =
                (it.some("groups", &targets), it.pick("subnet", &subnets).filter(|_| it.roll("inner", 3) == 0));
            writeln!(it.text, "target_groups = {groups:?}").unwrap();
            let address = if subnet.is_none() { it.take("address", 2, &within(&addresses, |_| true)) } else { None };
            [("subnet", subnet.map(|it| it.0.0)), ("address", address)]
                .into_iter()
                .for_each(|(key, value)| it.set(key, value));
            it.one_of(
                "listeners",
                &[
                    "listeners = [{ port = 80 }]",
                    "listeners = [{ port = 80, target_port = 81 }, { port = 53, protocol = 'udp' }]",
                ],
            );
            it.one_of("check", &["", "health_check = { path = '/up', interval = '5s' }"]);
        });
    }

    /// What is made from disks, and what names the addresses of instances.
    fn write_followers(&mut self, instances: &[(String, bool)], disks: &[String], networks: &[String]) {
        let snapshots = self.each("snapshot", disks.len().min(1), |it, name| {
            let disk = it.pick("disk", disks);
            it.set("disk", disk);
            name
        });
        self.each("image", snapshots.len(), |it, _| it.set("snapshot", snapshots.first()));
        let zones = self.each("dns_zone", 1, |it, name| {
            let seen_in = it.some("networks", networks);
            let is_public = seen_in.is_empty() || it.roll("public", 4) > 0;
            writeln!(it.text, "networks = {seen_in:?}\npublic = {is_public}").unwrap();
            it.one_of("domain", &["domain = 'a.example'", "domain = 'a.example'", "domain = 'b.example'"]);
            name
        });
        self.each("dns_record", 2 * zones.len(), |it, _| {
            let value = it.pick("instance", instances).map_or("203.0.113.1".to_owned(), |(name, is_public)| {
                format!("{{{{ instance.{name}.{}_ip }}}}", if is_public { "public" } else { "private" })
            });
            let name = it.take("name", 1, &["www", "api", "*"].map(str::to_owned));
            [("dns_zone", zones.first().cloned()), ("name", name), ("value", Some(value))]
                .into_iter()
                .for_each(|(key, value)| it.set(key, value));
            it.one_of("ttl", &["", "ttl = 60"]);
        });
    }
}

fn within(all: &[Placed], is_near: impl Fn(&Placed) -> bool) -> Vec<String> {
    all.iter().filter(|it| is_near(it)).map(|it| it.0.clone()).collect()
}
