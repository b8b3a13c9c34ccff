"""stacks/portable.toml, and what any cloud must hold once it is applied."""

import shlex
import tomllib

from program import ROOT

TEXT = (ROOT / "stacks/portable.toml").read_text()
DEFAULTS = tomllib.loads(TEXT)["variables"]


class Portable:
    def __init__(self, cloud, **variables):
        self.cloud, self.given = cloud, variables
        self.values = DEFAULTS | variables
        self.identity = f"demo/portable/{self.values['owner']}"
        self.options = shlex.join(f"--var={key}={value}" for key, value in (cloud.variables | variables).items())

    def but(self, **variables):
        return Portable(self.cloud, **self.given | variables)

    def wanted(self, private_ips):
        values = self.values
        rules = {
            ("ingress", "tcp", (8080, 8080), "0.0.0.0/0"),
            ("ingress", "tcp", (22, 22), values["admins"]),
            ("egress", "any", None, "0.0.0.0/0"),
        }
        facts = {
            "network.main": {},
            "subnet.main": {"network": "network.main", "cidrs": ["10.10.0.0/24"]},
            "security_group.web": {"rules": rules},
            "address.entry": {},
            "load_balancer.web": {
                "forwards": {values["port"]: [(ip, 8080) for ip in sorted(private_ips)]},
                "checked": True,
            },
        }
        if values["backup"]:
            facts["snapshot.data"] = {"disk": "disk.web-0-data"}
        for number in range(values["servers"]):
            boot, data = f"disk.web-{number}-boot", f"disk.web-{number}-data"
            facts[boot] = {"size_gib": 10, "from_image": True}
            facts[data] = {"size_gib": values["data_gib"], "from_image": False}
            facts[f"instance.web-{number}"] = {
                "running": True,
                "cores": 2,
                "memory_gib": values["memory_gib"],
                "disks": [boot, data],
                "auto_delete": False,
                "subnet": "subnet.main",
                "groups": ["security_group.web"],
            }
        return facts

    def stands_in(self, now, others):
        """Beside `others`, the inventory has one marked object for each resource, as the file asks, and no more."""
        cloud, ours = self.cloud, now.owned(self.identity)
        assert now.since(others).where(lambda it: it.identity != self.identity and not it.implied) == {}
        wanted = self.wanted([cloud.private_ip(instance, now) for instance in ours.all("instance")])
        assert ours.addresses() == sorted([*wanted, *cloud.extras(self.values["servers"])])
        assert {address: cloud.facts(ours.the(address), now) for address in wanted} == wanted
        releases = {address: ours.the(address).labels.get("release") for address in wanted}
        assert releases == dict.fromkeys(wanted, self.values["release"])

        entry = cloud.public_ip(ours.the("address.entry"), now)
        reached = {it.address: ip for it in ours.all("instance") if (ip := cloud.public_ip(it, now))}
        assert reached == {"instance.web-0": entry}
        assert cloud.public_ip(ours.the("load_balancer.web"), now) not in (None, entry)

    def outputs(self, now):
        cloud, ours = self.cloud, now.owned(self.identity)
        servers = [ours.the(f"instance.web-{number}") for number in range(self.values["servers"])]
        return {
            "entry_ip": cloud.public_ip(ours.the("address.entry"), now),
            "private_ips": [cloud.private_ip(server, now) for server in servers],
            "url": f"http://{cloud.public_ip(ours.the('load_balancer.web'), now)}:{self.values['port']}/",
        }
