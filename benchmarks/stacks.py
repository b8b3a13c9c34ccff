"""One stack in each tool's notation: a network, a subnet and a group, and per machine an address, a disk and an instance."""

import json
from typing import Any

from lab import FOLDER, SERVICES

ZONE = "ru-central1-a"
RANGE = "10.10.0.0/16"
ADMINS = "203.0.113.0/24"
IMAGE = "fd8image00000000001a"
KEY = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIFSf9Yt0+dcQB6N0C2Au815u5iimuEEBPECTIfCmXgKQ"


def for_earmark(machines: int) -> str:
    shared = f"""
[stack]
project = "bench"
name = "fleet"
zone = "{ZONE}"
[network.main]
[subnet.main]
network = "main"
cidr = "{RANGE}"
[security_group.main]
network = "main"
ingress = [{{ protocol = "tcp", ports = 22, cidrs = ["{ADMINS}"] }}]
"""
    machine = f"""
[address.NAME]
name = "NAME"
[disk.NAME]
name = "NAME"
image_id = "{IMAGE}"
size_gib = 20
[instance.NAME]
name = "NAME"
cores = 2
memory_gib = 2
boot_disk = "NAME"
subnet = "main"
security_groups = ["main"]
address = "NAME"
ssh_username = "yc-user"
ssh_public_key = "{KEY}"
"""
    return shared + "".join(machine.replace("NAME", f"machine-{number}") for number in range(machines))


def for_f_layer(machines: int) -> str:
    def resource(name: str, kind: str, *parameters: str, **links: str) -> str:
        head = [f'logical_id = "{name}"', f'kind = "{kind}"', f'name = "bench-{name}"']
        uses = f"dependencies = {json.dumps(list(links.values()))}"
        linked = [f'{role}_dependency = "{used}"' for role, used in links.items()]
        return "\n".join(["[[resources]]", *head, uses, "[resources.parameters]", *parameters, *linked, ""])

    zone = f'zone_id = "{ZONE}"'
    rule = f'{{ direction = "ingress", protocol = "tcp", cidr = "{ADMINS}", from_port = 22, to_port = 22 }}'
    tables = [
        'schema_version = 1\n[identity]\nproject = "bench"\nstack = "fleet"\nprovider = "yandex-cloud"\n',
        f'scope_id = "{FOLDER}"\nowner_id = "bench"\n',
        resource("network", "network"),
        resource("subnet", "subnet", zone, f'ipv4_cidr = "{RANGE}"', network="network"),
        resource("group", "security-group", f"rules = [{rule}]", network="network"),
    ]
    for number in range(machines):
        address, disk = f"address-{number}", f"disk-{number}"
        shape = [zone, "cores = 2", "memory_gib = 2", f'ssh_public_key = "{KEY}"']
        links = {"boot_disk": disk, "subnet": "subnet", "security_group": "group", "address": address}
        tables += [
            resource(address, "address", zone),
            resource(disk, "disk", zone, f'image_id = "{IMAGE}"', "size_gib = 20"),
            resource(f"instance-{number}", "instance", *shape, **links),
        ]
    return "".join(tables)


def for_opentofu(machines: int) -> str:
    """One call makes a resource and one deletes it. A provisioner returns nothing, so replies go through files."""

    def reply(name: str, field: str = "id") -> str:
        return f"""$(/bin/sed -n '/"{field}"/{{s/.*: "//;s/".*//p;q}}' {name}.json)"""

    resources: dict[str, Any] = {}

    def add(name: str, noun: str, flags: str, *uses: str) -> None:
        yc = f"yc {SERVICES[noun]} {noun}"
        create = {"command": f"{yc} create --name {name} {flags} --format json >{name}.json"}
        delete = {"command": f"{yc} delete --id {reply(name)}", "when": "destroy"}
        resources[name] = {
            "depends_on": [f"terraform_data.{used}" for used in uses],
            "provisioner": [{"local-exec": create}, {"local-exec": delete}],
        }

    within = f"--network-id {reply('network')}"
    add("network", "network", "")
    add("subnet", "subnet", f"{within} --zone {ZONE} --range {RANGE}", "network")
    add(
        "group",
        "security-group",
        f"{within} --rule direction=ingress,protocol=tcp,port=22,v4-cidrs={ADMINS}",
        "network",
    )
    for number in range(machines):
        address, disk = f"address-{number}", f"disk-{number}"
        interface = (
            f"subnet-id={reply('subnet')},security-group-ids={reply('group')},nat-address={reply(address, 'address')}"
        )
        flags = (
            f"--zone {ZONE} --cores 2 --memory 2 --network-interface {interface} --use-boot-disk disk-id={reply(disk)}"
        )
        add(address, "address", f"--external-ipv4 zone={ZONE}")
        add(disk, "disk", f"--zone {ZONE} --size 20 --source-image-id {IMAGE}")
        add(f"instance-{number}", "instance", flags, "subnet", "group", address, disk)
    return json.dumps({"resource": {"terraform_data": resources}})
