"""VLAN ids come from the provider's ranges and from what is live. Only an admin may set or see them."""

import pytest

from client import eventually
from program import clouds_yaml
from proxy import Proxy, meeting_at

VLAN = 'physical_network = "physnet1"\n'
# Marks the networks to clear up, since the admin's project is not the tests' own.
PREFIX = "proof-"


def vlans(admin):
    rows = admin.json(f"network list --project {admin.project}")
    networks = [admin.json(f"network show {row['ID']}") for row in rows if row["Name"].startswith(PREFIX)]
    assert all(
        (it["provider:network_type"], it["provider:physical_network"]) == ("vlan", "physnet1") for it in networks
    )
    return {network["id"]: network["provider:segmentation_id"] for network in networks}


@pytest.fixture
def proxy(admin, earmark):
    def sweep():
        rows = admin.json(f"network list --project {admin.project}")
        return not [admin.attempt(f"network delete {row['ID']}") for row in rows if row["Name"].startswith(PREFIX)]

    with Proxy(admin, earmark.kill) as proxy:
        login = earmark.write("admin.yaml", clouds_yaml(proxy.login(admin.login)))
        earmark.use_provider(driver="openstack", credentials={"file": str(login)}, vlan_ranges={"physnet1": "170-172"})
        yield proxy
    earmark.kill()
    eventually("the networks to be gone", sweep)


def hold(admin, vlan):
    """Someone else's network, on that id."""
    provider = f"--provider-network-type vlan --provider-physical-network physnet1 --provider-segment {vlan}"
    return admin.create("network", f"{PREFIX}by-hand {provider}")


def test_free_ids_are_taken_and_kept(earmark, admin, proxy):
    foreign = hold(admin, 170)
    earmark.stack(f"[network.a]\n{VLAN}[network.b]\n{VLAN}")
    earmark.apply().exits(0)
    assert sorted(vlans(admin).values()) == [170, 171, 172]
    admin.run(f"network delete {foreign}")
    earmark.has_nothing_to_do()
    earmark.destroy().exits(0)
    assert vlans(admin) == {}


def test_two_stacks_that_choose_one_id_end_with_two(earmark, admin, proxy):
    proxy.rule = meeting_at("networks")
    for name in ("one", "two"):
        earmark.stack(f"[network.main]\n{VLAN}", f"{name}.toml", f'[stack]\nproject = "proof"\nname = "{name}"\n')
    for racer in [earmark.start(f"apply {name}.toml --yes") for name in ("one", "two")]:
        racer.finish().exits(0)
    assert sorted(call.status for call in proxy.mutations()) == [201, 201, 409]
    assert [vlan in (170, 171, 172) for vlan in vlans(admin).values()] == [True, True]


def test_a_full_range_fails_and_takes_no_id_outside_it(earmark, admin, proxy):
    held = {hold(admin, vlan): vlan for vlan in (170, 171, 172)}
    earmark.stack(f"[network.main]\n{VLAN}")
    earmark.apply().exits(1).says("physnet1")
    assert vlans(admin) == held


def test_a_pinned_id_is_that_or_nothing(earmark, admin, proxy):
    foreign = hold(admin, 180)
    earmark.stack(f"[network.main]\n{VLAN}vlan_id = 180")
    earmark.apply().exits(1).says("180", foreign)
    assert vlans(admin) == {foreign: 180}
    admin.run(f"network delete {foreign}")
    earmark.apply().exits(0)
    assert list(vlans(admin).values()) == [180]


def test_a_member_is_refused_a_vlan(earmark, project):
    earmark.use_provider(driver="openstack", credentials={"cloud": "lab"}, vlan_ranges={"physnet1": "170-172"})
    earmark.stack(f"[network.main]\n{VLAN}")
    assert earmark.apply().exits(1).steps("failed") == ["network.main"]
    assert project.added() == {}
