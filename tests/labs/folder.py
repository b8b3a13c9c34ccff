"""The judge of the Yandex driver: a simulated folder, seen through `earmark sim yc`."""

from inventory import Inventory, Thing

NOUNS = {
    "network": "vpc network",
    "subnet": "vpc subnet",
    "security_group": "vpc security-group",
    "address": "vpc address",
    "disk": "compute disk",
    "instance": "compute instance",
    "snapshot": "compute snapshot",
    "image": "compute image",
    "target_group": "load-balancer target-group",
    "load_balancer": "load-balancer network-load-balancer",
}
GIB = 1 << 30


class Folder:
    def __init__(self, earmark):
        self.earmark = earmark
        # The defaults of stacks/portable.toml must do here.
        self.variables = {}

    def yc(self, line):
        return self.earmark.json(f"sim yc {line}")

    def inventory(self):
        def thing(kind, raw):
            implied = raw.get("default_for_network") or (kind == "address" and not raw.get("reserved"))
            return Thing(kind, raw["id"], raw.get("name"), raw.get("labels", {}), raw, bool(implied))

        return Inventory.holding(thing(kind, raw) for kind, noun in NOUNS.items() for raw in self.yc(f"{noun} list"))

    def create_foreign(self, kind, name):
        options = {"network": "", "disk": "--size 1 --zone ru-central1-a"}[kind]
        return self.yc(f"{NOUNS[kind]} create --name {name} {options}")["id"]

    def add_label(self, thing, key, value):
        self.yc(f"{NOUNS[thing.kind]} add-labels --id {thing.id} --labels {key}={value}")

    def console(self, instance):
        return self.yc(f"compute instance get-serial-port-output --id {instance.id}")["contents"]

    @staticmethod
    def extras(servers):
        """What stacks/portable.toml comes to here, beside what it does on every cloud."""
        return ["target_group.web"]

    @staticmethod
    def private_ip(instance, _):
        return instance["network_interfaces"][0]["primary_v4_address"]["address"]

    @staticmethod
    def public_ip(thing, _):
        if thing.kind == "address":
            return thing["external_ipv4_address"]["address"]
        if thing.kind == "load_balancer":
            return thing["listeners"][0]["address"] if thing["type"] == "EXTERNAL" else None
        return thing["network_interfaces"][0]["primary_v4_address"].get("one_to_one_nat", {}).get("address")

    def facts(self, thing, cloud):
        match thing.kind:
            case "subnet":
                return {"network": cloud[thing["network_id"]].address, "cidrs": thing["v4_cidr_blocks"]}
            case "security_group":
                return {"rules": {rule for raw in thing["rules"] for rule in rules(raw)}}
            case "disk":
                return {"size_gib": int(thing["size"]) / GIB, "from_image": "source_image_id" in thing.raw}
            case "snapshot":
                return {"disk": cloud[thing["source_disk_id"]].address}
            case "instance":
                (interface,) = thing["network_interfaces"]
                disks = [thing["boot_disk"], *thing["secondary_disks"]]
                return {
                    "running": thing["status"] == "RUNNING",
                    "cores": int(thing["resources"]["cores"]),
                    "memory_gib": int(thing["resources"]["memory"]) / GIB,
                    "disks": sorted(cloud[disk["disk_id"]].address for disk in disks),
                    "auto_delete": any(disk.get("auto_delete") for disk in disks),
                    "subnet": cloud[interface["subnet_id"]].address,
                    "groups": [cloud[id].address for id in interface["security_group_ids"]],
                }
            case "load_balancer":
                (attached,) = thing["attached_target_groups"]
                targets = sorted(target["address"] for target in cloud[attached["target_group_id"]]["targets"])
                forwards = {
                    int(it["port"]): [(ip, int(it["target_port"])) for ip in targets] for it in thing["listeners"]
                }
                return {"forwards": forwards, "checked": bool(attached["health_checks"])}
        return {}


def rules(raw):
    ports = raw.get("ports", {})
    span = (int(ports.get("from_port", 0)), int(ports.get("to_port", 65535)))
    for cidr in raw["cidr_blocks"]["v4_cidr_blocks"]:
        yield raw["direction"].lower(), raw["protocol_name"].lower(), None if span == (0, 65535) else span, cidr
