"""OpenStack lets these deletes through, and takes along or disturbs what is someone else's. earmark must not send them.

Each intrusion yields the foreign object and the resource that it entangles, and then withdraws.
"""

import pytest

from client import eventually
from pieces import DISK, GROUP, NETWORK, SERVER, SUBNET

ROUTED = SUBNET + "router = true\n"
BALANCER = f"""{SUBNET}
[target_group.web]
instances = []

[load_balancer.web]
subnet = "main"
listeners = [{{ port = 80 }}]
target_group = "web"
"""


def foreign_network(client):
    network = client.create("network", "theirs")
    return network, client.create("subnet", f"theirs --network {network} --subnet-range 10.99.0.0/24")


def subnet_in_our_network(project, ours):
    id = project.client.create("subnet", f"theirs --network {ours['network.main']} --subnet-range 10.99.0.0/24")
    yield id, "network.main"
    project.client.run(f"subnet delete {id}")


def rule_that_names_our_group(project, ours):
    id = project.client.create("security group", "theirs")
    rule = project.client.create("security group rule", f"{id} --remote-group {ours['security_group.web']}")
    yield id, "security_group.web"
    project.client.run(f"security group rule delete {rule}")


def snapshot_of_our_volume(project, ours):
    id = project.client.create("volume snapshot", f"theirs --volume {ours['disk.data']}")
    project.client.wait("volume snapshot", id, "available")
    yield id, "disk.data"
    project.client.run(f"volume snapshot delete {id}")
    eventually("the snapshot to be gone", lambda: not project.client.json("volume snapshot list"))


def interface_on_our_router(project, ours):
    network, subnet = foreign_network(project.client)
    id = project.client.create("port", f"theirs --network {network} --fixed-ip ip-address=10.99.0.1")
    project.client.run(f"router add port {ours['router.main']} {id}")
    yield id, "router.main"
    project.client.run(f"router remove subnet {ours['router.main']} {subnet}")


def our_address_on_their_port(project, ours):
    network, subnet = foreign_network(project.client)
    router = project.client.create("router", "theirs --external-gateway public")
    project.client.run(f"router add subnet {router} {subnet}")
    id = project.client.create("port", f"theirs --network {network}")
    project.client.run(f"floating ip set {ours['address.entry']} --port {id}")
    yield id, "address.entry"
    project.client.run(f"floating ip unset {ours['address.entry']} --port")


def volume_that_goes_with_our_server(project, ours):
    id = project.create_foreign("disk", "theirs")
    project.client.run(f"server add volume {ours['instance.web']} {id} --enable-delete-on-termination")
    project.client.wait("volume", id, "in-use")
    yield id, "instance.web"
    project.client.run(f"server remove volume {ours['instance.web']} {id}")
    project.client.wait("volume", id, "available")


def port_on_our_server(project, ours):
    network, _ = foreign_network(project.client)
    # Nova makes this port, and would delete it with the server.
    project.client.run(f"server add network {ours['instance.web']} {network}")
    (port,) = project.client.json(f"port list --network {network}")
    project.client.wait("port", port["ID"], "ACTIVE")
    yield port["ID"], "instance.web"
    project.client.run(f"server remove port {ours['instance.web']} {port['ID']}")
    eventually("the port to be gone", lambda: not project.client.json(f"port list --network {network}"))


def our_port_on_their_server(project, ours):
    client, port = project.client, ours["port.web-nic0"]
    client.run(f"server delete {ours['instance.web']}")
    eventually("our server to be gone", lambda: not client.json("server list --no-name-lookup"))
    id = client.create("server", f"theirs --flavor lab.tiny --image tiny --port {port}")
    client.wait("server", id, "ACTIVE")
    yield id, "port.web-nic0"
    client.run(f"server remove port {id} {port}")
    client.wait("port", port, "", "device_id")


def listener_on_our_balancer(project, ours):
    client, balancer = project.client, ours["load_balancer.web"]
    id = client.create("loadbalancer listener", f"{balancer} --protocol TCP --protocol-port 8443")
    client.wait("loadbalancer", balancer, "ACTIVE", "provisioning_status")
    yield id, "load_balancer.web"
    client.run(f"loadbalancer listener delete {id}")
    client.wait("loadbalancer", balancer, "ACTIVE", "provisioning_status")


# A server is slow to make, so its intrusions take turns.
CASES = {
    "network": (NETWORK, [subnet_in_our_network]),
    "group": (NETWORK + GROUP, [rule_that_names_our_group]),
    "disk": (DISK, [snapshot_of_our_volume]),
    "router": (ROUTED, [interface_on_our_router]),
    "address": ("[address.entry]", [our_address_on_their_port]),
    "server": (SERVER, [volume_that_goes_with_our_server, port_on_our_server, our_port_on_their_server]),
    "balancer": (BALANCER, [listener_on_our_balancer]),
}


def foreign(inventory):
    return inventory.where(lambda thing: not thing.identity)


@pytest.mark.parametrize(("stack", "intrusions"), CASES.values(), ids=CASES)
def test_destroy_is_refused_until_the_stranger_withdraws(earmark, project, stack, intrusions):
    earmark.stack(stack)
    ours = {step["resource"]: step["id"] for step in earmark.apply().exits(0).json["steps"]}
    for intrusion in intrusions:
        stranger = intrusion(project, ours)
        theirs, entangled = next(stranger)
        before = foreign(project.added())
        assert "is waiting" not in earmark.destroy().exits(1).says(entangled, theirs).stderr
        after = project.added()
        assert after.changes_from(before) == {}
        assert {theirs, ours[entangled]} <= set(after)
        next(stranger, None)

    left = foreign(project.added())
    earmark.destroy().exits(0)
    assert set(project.added()) == set(left)
