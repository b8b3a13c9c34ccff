"""F-Layer was written against the real `yc`, so what it accepts is evidence that the simulator behaves like that."""

import sys
from pathlib import Path

PLAN = Path(__file__).with_name("f-layer-plan.toml")


def f_layer(cloud, action, state):
    options = ["--config", PLAN, "--state", state, "--yc-profile", "default", "--format", "json"]
    consent = ["--allow-mutation", "--scope-confirm", cloud.folder]
    cloud.run(sys.executable, "-m", "flayer", "lifecycle", action, *options, *consent)


def test_f_layer_creates_and_destroys_a_stack(cloud, tmp_path):
    before = cloud.inventory()

    f_layer(cloud, "create", tmp_path / "state.json")

    named = {item.get("name"): item for items in cloud.inventory().values() for item in items}
    instance = named["judge-instance"]
    (interface,) = instance["network_interfaces"]
    reserved_ip = named["judge-address"]["external_ipv4_address"]["address"]
    assert instance["status"] == "RUNNING"
    assert instance["boot_disk"]["disk_id"] == named["judge-disk"]["id"]
    assert interface["subnet_id"] == named["judge-subnet"]["id"]
    assert interface["security_group_ids"] == [named["judge-group"]["id"]]
    assert interface["primary_v4_address"]["one_to_one_nat"]["address"] == reserved_ip
    assert named["judge-subnet"]["network_id"] == named["judge-network"]["id"]

    f_layer(cloud, "destroy", tmp_path / "state.json")

    assert cloud.inventory() == before


def test_each_tool_leaves_the_other_stack_alone(cloud, tmp_path):
    f_layer(cloud, "create", tmp_path / "state.json")
    theirs = cloud.inventory()
    cloud.earmark("apply", "stacks/gateway.toml")
    assert len(cloud.inventory()["instance"]) == 2

    cloud.earmark("destroy", "stacks/gateway.toml")

    assert cloud.inventory() == theirs
