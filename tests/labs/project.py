"""The judge of the OpenStack driver: a project of the lab, seen through the real client."""

import re

from client import eventually
from inventory import PARTS, Inventory, Thing

# The client's noun and its options for a listing, in an order in which the kinds can be deleted.
KINDS = {
    "load_balancer": ("loadbalancer", ""),
    "instance": ("server", "--no-name-lookup"),
    "address": ("floating ip", ""),
    "snapshot": ("volume snapshot", ""),
    "disk": ("volume", ""),
    "image": ("image", "--long"),
    "router": ("router", ""),
    "port": ("port", ""),
    "security_group": ("security group", ""),
    "subnet": ("subnet", "--long"),
    "network": ("network", "--long"),
}
NEUTRON = ("address", "router", "port", "security_group", "subnet", "network")
MARK = re.compile(r"earmark:1 ([^/ ]+)/([^/ ]+)/([^/ ]+)/([^/ ]+) op=([0-9a-f]{32})(?: |$)")


def labels(kind, raw):
    if kind in ("instance", "disk", "snapshot"):
        return raw["properties"]
    tags = raw["tags"].split("\n") if kind in ("load_balancer", *PARTS) else raw["tags"]
    found = dict(tag.partition("=")[::2] for tag in tags if tag)
    if kind in NEUTRON and (mark := MARK.match(raw["description"] or "")):
        keys = (f"earmark-{part}" for part in ("project", "stack", "owner", "resource", "operation"))
        found |= {"managed-by": "earmark", **dict(zip(keys, mark.groups(), strict=True))}
    return found


class Project:
    def __init__(self, client):
        self.client = client
        self.variables = {"zone": "", "image": "tiny"}
        self.start = self.inventory()

    def listing(self):
        for kind, (noun, options) in KINDS.items():
            for row in self.client.json(f"{noun} list {options}"):
                # Public networks and images are listed too.
                if row.get("Project", self.client.project) == self.client.project:
                    yield kind, row.get("ID") or row["id"]

    def show(self, kind, id):
        raw = self.client.json(f"{KINDS[kind][0]} show {id}")
        return Thing(kind, id, raw["name"], labels(kind, raw), raw)

    def parts(self, balancer):
        def part(kind, noun, ids):
            raw = self.client.json(f"loadbalancer {noun} show {ids}")
            # Its tag says only that earmark made it. For whom, the balancer says.
            is_marked = labels(kind, raw).get("managed-by") == "earmark"
            return Thing(kind, raw["id"], raw["name"], balancer.labels if is_marked else {}, raw)

        for id in balancer["listeners"].split():
            yield part("listener", "listener", id)
        for id in balancer["pools"].split():
            yield (pool := part("pool", "pool", id))
            for member in pool["members"].split():
                yield part("member", "member", f"{id} {member}")
            if pool["healthmonitor_id"]:
                yield part("monitor", "healthmonitor", pool["healthmonitor_id"])

    def inventory(self):
        things = [self.show(kind, id) for kind, id in self.listing()]
        return Inventory.holding(things + [p for it in things if it.kind == "load_balancer" for p in self.parts(it)])

    def added(self):
        return self.inventory().since(self.start)

    def is_as_it_began(self):
        now = self.inventory()
        assert (now.since(self.start), now.changes_from(self.start)) == ({}, {})

    def restore(self):
        """Deletes what has been added, without earmark, which may be what is broken."""

        def sweep():
            added = [(kind, id) for kind, id in self.listing() if id not in self.start]
            for kind, id in added:
                if kind == "router":
                    for interface in self.client.json(f"router show {id}")["interfaces_info"]:
                        self.client.attempt(f"router remove port {id} {interface['port_id']}")
                # What is refused now, as in use or busy, goes in a later round.
                self.client.attempt(f"{KINDS[kind][0]} delete {id} {'--cascade' * (kind == 'load_balancer')}")
            return not added

        eventually("the project to be as it began", sweep)

    def create_foreign(self, kind, name):
        if kind == "network":
            return self.client.create("network", name)
        id = self.client.create("volume", f"{name} --size 1")
        self.client.wait("volume", id, "available")
        return id

    def add_label(self, thing, key, value):
        option = "--property" if thing.kind in ("instance", "disk", "snapshot") else "--tag"
        self.client.run(f"{KINDS[thing.kind][0]} set {thing.id} {option} {key}={value}")
        if thing.kind == "load_balancer":
            self.client.wait("loadbalancer", thing.id, "ACTIVE", "provisioning_status")

    def console(self, instance):
        return self.client.run(f"console log show {instance.id}")

    @staticmethod
    def extras(servers):
        """What stacks/portable.toml comes to here, beside what it does on every cloud."""
        ports = [f"port.web-{number}-nic0" for number in range(servers)]
        return [*ports, "router.main", "port.main-router", "port.web-vip", "address.web-vip"]

    @staticmethod
    def port(thing, cloud):
        if thing.kind == "load_balancer":
            return cloud[thing["vip_port_id"]]
        (port,) = (port for port in cloud.all("port") if port["device_id"] == thing.id)
        return port

    def private_ip(self, instance, cloud):
        (fixed,) = self.port(instance, cloud)["fixed_ips"]
        return fixed["ip_address"]

    def public_ip(self, thing, cloud):
        if thing.kind == "address":
            return thing["floating_ip_address"]
        port = self.port(thing, cloud)
        return next((it["floating_ip_address"] for it in cloud.all("address") if it["port_id"] == port.id), None)

    def facts(self, thing, cloud):
        match thing.kind:
            case "subnet":
                return {"network": cloud[thing["network_id"]].address, "cidrs": [thing["cidr"]]}
            case "security_group":
                return {"rules": set(map(rule, thing["rules"]))}
            case "disk":
                return {"size_gib": thing["size"], "from_image": "volume_image_metadata" in thing.raw}
            case "snapshot":
                return {"disk": cloud[thing["volume_id"]].address}
            case "instance":
                port = self.port(thing, cloud)
                return {
                    "running": thing["status"] == "ACTIVE",
                    "cores": thing["flavor"]["vcpus"],
                    "memory_gib": thing["flavor"]["ram"] / 1024,
                    "disks": sorted(cloud[disk["id"]].address for disk in thing["volumes_attached"]),
                    "auto_delete": any(disk["delete_on_termination"] for disk in thing["volumes_attached"]),
                    "subnet": cloud[port["fixed_ips"][0]["subnet_id"]].address,
                    "groups": [cloud[id].address for id in port["security_group_ids"]],
                }
            case "load_balancer":
                listeners = [cloud[id] for id in thing["listeners"].split()]
                pools = {it["protocol_port"]: cloud.get(it["default_pool_id"]) for it in listeners}
                assert all(pools.values()), "a listener has no pool"
                assert {pool.id for pool in pools.values()} == set(thing["pools"].split()), "a pool has no listener"
                forwards = {
                    port: sorted((cloud[id]["address"], cloud[id]["protocol_port"]) for id in pool["members"].split())
                    for port, pool in pools.items()
                }
                return {"forwards": forwards, "checked": all(pool["healthmonitor_id"] for pool in pools.values())}
        return {}


def rule(raw):
    span = (raw["port_range_min"], raw["port_range_max"]) if raw["port_range_min"] else None
    anywhere = "0.0.0.0/0" if raw["ethertype"] == "IPv4" else "::/0"
    return (
        raw["direction"],
        raw["protocol"] or "any",
        span,
        raw["remote_group_id"] or raw["remote_ip_prefix"] or anywhere,
    )
