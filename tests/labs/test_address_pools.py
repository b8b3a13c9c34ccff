"""A subnet that asks only for a size gets a free range of the provider's pool, and keeps it."""

from ipaddress import ip_network
from itertools import combinations

import pytest

from folder import Folder
from pieces import NETWORK

POOL = "10.64.0.0/22"


@pytest.fixture(params=["sim", "openstack"])
def cloud(request, earmark):
    if request.param == "sim":
        earmark.use_provider(driver="sim", address_pool=[POOL])
        return Folder(earmark)
    project = request.getfixturevalue("project")
    earmark.use_provider(driver="openstack", credentials={"cloud": "lab"}, address_pool=[POOL])
    return project


def apply(earmark, cloud, **lengths):
    zone = 'zone = "ru-central1-a"\n' * isinstance(cloud, Folder)
    subnets = (f'[subnet.{name}]\nnetwork = "main"\nprefix_length = {bits}\n{zone}' for name, bits in lengths.items())
    earmark.stack(NETWORK + "".join(subnets))
    return earmark.apply()


def ranges(cloud):
    now = cloud.inventory()
    return {it.address: (it.id, ip_network(*cloud.facts(it, now)["cidrs"])) for it in now.all("subnet")}


def test_ranges_are_apart_and_stay_as_others_come_and_go(earmark, cloud):
    apply(earmark, cloud, a=24, b=24, c=25).exits(0)
    first = ranges(cloud)
    earmark.has_nothing_to_do()
    apply(earmark, cloud, b=24, c=25, d=26).exits(0)
    second = ranges(cloud)
    earmark.has_nothing_to_do()

    for found, lengths in [(first, [24, 24, 25]), (second, [24, 25, 26])]:
        cidrs = [cidr for _, (_, cidr) in sorted(found.items())]
        assert [cidr.prefixlen for cidr in cidrs] == lengths
        assert all(cidr.subnet_of(ip_network(POOL)) for cidr in cidrs)
        assert not any(one.overlaps(other) for one, other in combinations(cidrs, 2))
    assert (second["subnet.b"], second["subnet.c"]) == (first["subnet.b"], first["subnet.c"])


def test_a_full_pool_gives_no_range(earmark, cloud):
    apply(earmark, cloud, a=22).exits(0)
    before = ranges(cloud)
    apply(earmark, cloud, a=22, b=24).exits(1).says("subnet.b", "pool")
    assert ranges(cloud) == before
