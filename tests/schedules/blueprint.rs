//! Random stacks, as text for earmark and as plain facts to judge the cloud by.

use std::time::Duration;

use earmark::model::Stack;
use fastrand::Rng;

pub const TTL: Duration = Duration::from_secs(30 * 24 * 3600);

/// A kind, and a logical name.
pub type Name = (&'static str, String);

#[derive(Clone)]
pub struct Part {
    pub name: Name,
    pub uses: Vec<Name>,
    settings: String,
    pub tweak: Option<Tweak>,
}

/// A setting that one version of the file has, and where the cloud shows it.
#[derive(Clone, Copy)]
pub struct Tweak {
    setting: &'static str,
    pub pointer: &'static str,
    pub value: &'static str,
}

/// In place, with a stop, and by replacement.
pub const TWEAKS: [Tweak; 4] = [
    Tweak { setting: "labels.edition = 'two'", pointer: "/labels/edition", value: "two" },
    Tweak { setting: "memory_gib = 4", pointer: "/resources/memory", value: "4294967296" },
    Tweak { setting: "hostname = 'NAME.example'", pointer: "/fqdn", value: ".example" },
    Tweak { setting: "type = 'network-ssd'", pointer: "/type_id", value: "network-ssd" },
];

#[derive(Clone)]
pub struct Blueprint {
    /// Each comes after all that it uses.
    pub parts: Vec<Part>,
    pub has_ttl: bool,
}

impl Blueprint {
    pub fn random(rng: &mut Rng) -> Self {
        let mut blueprint = Self { parts: Vec::new(), has_ttl: rng.bool() };
        let network = blueprint.add(rng, "network", String::new(), Vec::new());
        for _ in 0..rng.usize(0..5) {
            let in_network = format!("network = \"{}\"\n", network.1);
            match rng.usize(0..12) {
                0 => blueprint.add(rng, "network", String::new(), Vec::new()),
                1 => blueprint.add(rng, "address", String::new(), Vec::new()),
                2 => blueprint.add(rng, "disk", "size_gib = 10\n".to_owned(), Vec::new()),
                3 => blueprint.add_group(rng, &network, in_network),
                4 => blueprint.add_subnet(rng, &network),
                5 => blueprint.add_routes(rng, &network, in_network),
                6 => blueprint.add_copies(rng),
                7 => blueprint.add_balancer(rng),
                8 => blueprint.add_record(rng),
                9 => blueprint.add(rng, "service_account", "roles = ['viewer', 'editor']\n".to_owned(), Vec::new()),
                _ => blueprint.add_instance(rng, &network),
            };
        }
        blueprint
    }

    /// Another version of the file.
    pub fn edited(&self, rng: &mut Rng) -> Self {
        let mut parts = self.parts[..rng.usize(1..=2 * self.parts.len()).min(self.parts.len())].to_vec();
        for part in parts.iter_mut().filter(|part| part.name.0 != "dns_record") {
            let fitting: &[usize] = match part.name.0 {
                "instance" => &[0, 1, 1, 2],
                "disk" => &[0, 0, 3],
                _ => &[0],
            };
            part.tweak = rng.choice(fitting).map(|&at| TWEAKS[at]).filter(|_| rng.bool());
        }
        Self { parts, has_ttl: rng.bool() }
    }

    fn add(&mut self, rng: &mut Rng, kind: &'static str, settings: String, uses: Vec<Name>) -> Name {
        let name = (kind, format!("{}{}", rng.lowercase(), self.parts.len()));
        self.parts.push(Part { name: name.clone(), uses, settings, tweak: None });
        name
    }

    fn last(&self, kind: &str) -> Option<Name> {
        self.parts.iter().rev().map(|part| part.name.clone()).find(|name| name.0 == kind)
    }

    fn add_subnet(&mut self, rng: &mut Rng, network: &Name) -> Name {
        let settings = format!("network = \"{}\"\ncidr = \"10.{}.0.0/24\"\n", network.1, self.parts.len());
        self.add(rng, "subnet", settings, vec![network.clone()])
    }

    fn add_group(&mut self, rng: &mut Rng, network: &Name, in_network: String) -> Name {
        let peer = self.last("security_group");
        let rule = peer.as_ref().map_or("peer = \"self\"".to_owned(), |group| format!("group = \"{}\"", group.1));
        let settings = format!("{in_network}ingress = [{{ protocol = \"tcp\", ports = [22, 80], {rule} }}]\n");
        self.add(rng, "security_group", settings, peer.into_iter().chain([network.clone()]).collect())
    }

    /// By way of an instance's address, which is known only after apply, or else of a gateway.
    fn add_routes(&mut self, rng: &mut Rng, network: &Name, in_network: String) -> Name {
        let via = self.last("instance").unwrap_or_else(|| self.add(rng, "nat_gateway", String::new(), Vec::new()));
        let hop = match via.0 {
            "instance" => format!("next_hop = '{{{{ instance.{}.private_ip }}}}'", via.1),
            _ => format!("nat_gateway = '{}'", via.1),
        };
        let settings = format!("{in_network}routes = [{{ destination = '0.0.0.0/0', {hop} }}]\n");
        self.add(rng, "route_table", settings, vec![network.clone(), via])
    }

    fn add_copies(&mut self, rng: &mut Rng) -> Name {
        let disk = self.last("disk").unwrap_or_else(|| self.add(rng, "disk", "size_gib = 10\n".to_owned(), Vec::new()));
        let snapshot = self.add(rng, "snapshot", format!("disk = '{}'\n", disk.1), Vec::new());
        self.add(rng, "image", format!("snapshot = '{}'\n", snapshot.1), Vec::new())
    }

    fn add_balancer(&mut self, rng: &mut Rng) -> Name {
        let instances: Vec<_> = self.last("instance").into_iter().collect();
        let names: Vec<_> = instances.iter().map(|(_, name)| name).collect();
        let group = self.add(rng, "target_group", format!("instances = {names:?}\n"), instances.clone());
        let settings = format!("target_group = '{}'\nlisteners = [{{ port = 80 }}]\n", group.1);
        self.add(rng, "load_balancer", settings, vec![group])
    }

    fn add_record(&mut self, rng: &mut Rng) -> Name {
        let settings = "domain = 'shop.example'\npublic = true\n".to_owned();
        let zone = self.last("dns_zone").unwrap_or_else(|| self.add(rng, "dns_zone", settings, Vec::new()));
        let settings = format!("dns_zone = '{}'\nname = 'host{}'\nvalue = '203.0.113.1'\n", zone.1, self.parts.len());
        self.add(rng, "dns_record", settings, Vec::new())
    }

    fn add_instance(&mut self, rng: &mut Rng, network: &Name) -> Name {
        let subnet = self.last("subnet").unwrap_or_else(|| self.add_subnet(rng, network));
        let boot = self.add(rng, "disk", "image_family = \"debian-12\"\n".to_owned(), Vec::new());
        let mut settings = format!("subnet = \"{}\"\nboot_disk = \"{}\"\n", subnet.1, boot.1);
        let mut uses = vec![subnet, boot];
        if let Some(group) = self.last("security_group") {
            settings += &format!("security_groups = [\"{}\"]\n", group.1);
            uses.push(group);
        }
        match rng.usize(0..4) {
            0 => settings += "public_ip = true\n",
            1 => settings += "metadata = { role = \"worker\" }\n",
            2 => {
                let address = self.add(rng, "address", String::new(), Vec::new());
                settings += &format!("address = \"{}\"\n", address.1);
                uses.push(address);
            }
            _ => {}
        }
        self.add(rng, "instance", settings, uses)
    }

    pub fn text(&self) -> String {
        let mut text = "[stack]\nproject = \"shop\"\nname = \"pr\"\nzone = \"ru-central1-a\"\n".to_owned();
        text.extend(self.has_ttl.then(|| format!("ttl = \"{}s\"\n", TTL.as_secs())));
        let table = |Part { name: (kind, name), settings, tweak, .. }: &Part| {
            format!("[{kind}.{name}]\n{settings}{}\n", tweak.map_or("", |it| it.setting).replace("NAME", name))
        };
        text + &self.parts.iter().map(table).collect::<String>()
    }

    pub fn load(&self) -> Stack {
        load(&self.text())
    }
}

pub fn load(text: &str) -> Stack {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    let (loaded, findings) = earmark::stack::load(file.path(), &Default::default());
    loaded.unwrap_or_else(|| panic!("{}\n{text}", earmark::report::Validation(&[findings]).excerpts())).1
}
