"""What OpenStack has no match for is refused by name, before any change."""

import pytest

from pieces import GROUP, NETWORK, SUBNET, server

STACKS = {
    "platform": SUBNET + GROUP + server('platform = "standard-v3"'),
    "core_fraction": SUBNET + GROUP + server("core_fraction = 20"),
    "preemptible": SUBNET + GROUP + server("preemptible = true"),
    "service_account": SUBNET + GROUP + server('service_account = { id = "ajeexample0000000001" }'),
    "route_table": SUBNET + 'route_table = { id = "enpexample0000000001" }',
    "cidrs": NETWORK + '[subnet.main]\nnetwork = "main"\ncidrs = ["10.1.0.0/24", "10.2.0.0/24"]',
    "nat_gateway": NETWORK + "[nat_gateway.out]",
    "dns_zone": NETWORK + '[dns_zone.shop]\ndomain = "shop.example"\npublic = true',
}


@pytest.mark.parametrize("name", STACKS)
def test_it_is_refused_by_name(earmark, proxy, name):
    earmark.stack(STACKS[name])
    report = earmark.apply().exits(2).json
    # Not the whole output, whose excerpt of the file would hold the name whatever the complaint.
    complaints = [it["message"] for it in report.get("diagnostics", []) if it["severity"] == "error"] + report["errors"]
    assert any(name in str(it) and "openstack" in str(it).lower() for it in complaints), complaints
    assert proxy.mutations() == []
