"""What every full driver must do, on stacks/portable.toml, judged by the cloud's own client.

One stack lives through all the stages, since a server is slow to make. Each stage keeps its evidence, so any test can
run by itself.
"""

import re
from types import SimpleNamespace as Evidence

import pytest

from folder import Folder
from portable import TEXT, Portable
from program import Earmark

CONSENT = "--allow-restart --allow-data-loss"
# The same project, stack and resource names as the stack under test.
NEIGHBOUR = """
[stack]
project = "demo"
name = "portable"
owner = "neighbour"
zone = "{zone}"

[network.main]

[subnet.main]
network = "main"
cidr = "10.10.0.0/24"

[security_group.web]
network = "main"
egress = [{{ protocol = "any", cidrs = ["0.0.0.0/0"] }}]

[address.entry]

[disk.web-1-data]
size_gib = 1

[snapshot.data]
disk = "web-1-data"
"""


@pytest.fixture(scope="module", params=["yandex", "openstack"])
def driver(request, tmp_path_factory):
    earmark = Earmark(tmp_path_factory.mktemp(request.param))
    if request.param == "yandex":
        earmark.environment["EARMARK_PROVIDER"] = "sim"
        yield earmark, Folder(earmark), "ru-central1-a"
    else:
        project = request.getfixturevalue("beta")
        earmark.use_login(project.client.login)
        yield earmark, project, "nova"
        earmark.kill()
        project.restore()


@pytest.fixture(scope="module")
def world(driver):
    earmark, cloud, zone = driver
    earmark.write("stack.toml", TEXT)
    earmark.write("neighbour.toml", NEIGHBOUR.format(zone=zone))
    earmark.run("apply neighbour.toml --yes").exits(0)
    for kind in ("network", "disk"):
        cloud.create_foreign(kind, "by-hand")
    return Evidence(earmark=earmark, cloud=cloud, bystanders=cloud.inventory())


def applied(world, stack, options=""):
    report = world.earmark.apply(f"{stack.options} {options}").exits(0).json
    now = world.cloud.inventory()
    plan = world.earmark.json(f"plan stack.toml {stack.options}")
    return Evidence(stack=stack, report=report, now=now, ours=now.owned(stack.identity), plan=plan)


@pytest.fixture(scope="module")
def created(world):
    stage = applied(world, Portable(world.cloud))
    stage.listed = world.earmark.json("list-owned --project demo --stack portable")
    stage.status = world.earmark.json(f"status stack.toml {stage.stack.options}")
    stage.outputs = world.earmark.json(f"output stack.toml {stage.stack.options}")["outputs"]
    stage.console = world.earmark.run(f"console stack.toml web-1 {stage.stack.options}")
    stage.console_url = world.earmark.run(f"console stack.toml web-1 --url {stage.stack.options}")
    stage.log = world.cloud.console(stage.ours.the("instance.web-1"))
    return stage


@pytest.fixture(scope="module")
def shrunk(world, created):
    return applied(world, created.stack.but(servers=1, backup=False), CONSENT)


@pytest.fixture(scope="module")
def updated(world, shrunk):
    tagged = ["network.main", "disk.web-0-data", "instance.web-0"]
    for address in tagged:
        world.cloud.add_label(shrunk.ours.the(address), "billing", "other-tool")
    stack = shrunk.stack.but(release="two", memory_gib=4, data_gib=12, port=443, admins="198.51.100.0/24")
    before = world.cloud.inventory()
    refusal = world.earmark.apply(stack.options)
    after_refusal = world.cloud.inventory()
    stage = applied(world, stack, "--allow-restart")
    stage.tagged, stage.before, stage.refusal, stage.after_refusal = tagged, before, refusal, after_refusal
    return stage


@pytest.fixture(scope="module")
def destroyed(world, created, updated):
    def namesake(address):
        thing = created.ours.the(address)
        return world.cloud.create_foreign(thing.kind, thing.name)

    # Names are taken as they fall free, since a cloud may refuse two of one name.
    namesakes = [namesake("disk.web-1-data")]
    (world.earmark.home / "stack.toml").unlink()
    report = world.earmark.json("destroy --project demo --stack portable --yes")
    namesakes.append(namesake("network.main"))
    now = world.cloud.inventory()
    neighbour = world.earmark.json("destroy --project demo --stack portable --owner neighbour --yes")
    again = world.earmark.json("destroy --project demo --stack portable --yes")
    end = world.cloud.inventory()
    return Evidence(report=report, now=now, namesakes=namesakes, neighbour=neighbour, again=again, end=end)


def done(report, action):
    return {
        step["resource"]: step["id"]
        for step in report["steps"]
        if (step["action"], step["outcome"]) == (action, "done")
    }


def test_apply_creates_one_marked_object_for_each_resource(world, created):
    created.stack.stands_in(created.now, world.bystanders)
    assert {thing.labels["earmark-operation"] for thing in created.ours.values()} == {created.report["operation"]}


def test_the_report_gives_the_id_of_each(created):
    assert done(created.report, "create") == created.ours.ids()


def test_list_owned_finds_each_owner_s_objects_and_no_others(created):
    listed = [
        (it["id"], it["kind"], f"{it['project']}/{it['stack']}/{it['owner']}") for it in created.listed["resources"]
    ]
    owned = created.ours | created.now.owned("demo/portable/neighbour")
    assert sorted(listed) == sorted((thing.id, thing.kind, thing.identity) for thing in owned.values())
    assert created.listed["complete"]


def test_status_gives_the_live_ids_states_and_addresses(world, created):
    rows = {row["resource"]: row for row in created.status["resources"]}
    assert {address: (row["id"], row["status"], row["role"]) for address, row in rows.items()} == {
        thing.address: (thing.id, "running" if thing.kind == "instance" else "ready", "owned")
        for thing in created.ours.values()
    }
    for server in created.ours.all("instance"):
        live = world.cloud.private_ip(server, created.now), world.cloud.public_ip(server, created.now)
        assert (rows[server.address]["private_ip"], rows[server.address]["public_ip"]) == live


def test_the_outputs_are_the_live_addresses(created):
    assert created.report["outputs"] == created.outputs == created.stack.outputs(created.now)


def test_console_prints_the_serial_log_without_its_colours(created):
    assert created.console.exits(0).stdout.split() == re.sub(r"\x1b\[[0-9;]*m", "", created.log).split() != []


def test_console_gives_no_url_where_the_cloud_has_no_remote_console(created):
    assert created.console_url.exits(1, 2).says("console").stdout == ""


def test_what_leaves_the_file_is_gone_when_apply_ends(world, created, shrunk):
    shrunk.stack.stands_in(shrunk.now, world.bystanders)
    assert done(shrunk.report, "delete") == created.ours.since(shrunk.now).ids()
    assert shrunk.ours.since(created.ours) == {}


def test_a_change_of_shape_needs_consent_before_anything_is_changed(updated):
    updated.refusal.exits(1).says("--allow-restart")
    assert updated.after_refusal == updated.before


def test_an_update_changes_the_objects_in_place(world, shrunk, updated):
    updated.stack.stands_in(updated.now, world.bystanders)
    assert updated.ours.ids() == shrunk.ours.ids()
    assert updated.report["outputs"] == updated.stack.outputs(updated.now)


def test_an_update_keeps_another_tool_s_labels(updated):
    kept = {address: updated.ours.the(address).labels.get("billing") for address in updated.tagged}
    assert kept == dict.fromkeys(updated.tagged, "other-tool")


def test_the_plan_after_each_apply_is_empty(created, shrunk, updated):
    assert [(stage.plan["changes"], stage.plan["conflicts"]) for stage in (created, shrunk, updated)] == [([], [])] * 3


def test_destroy_by_name_leaves_the_starting_inventory_and_the_namesakes(world, updated, destroyed):
    assert set(destroyed.now.since(world.bystanders).where(lambda it: not it.implied)) == set(destroyed.namesakes)
    assert done(destroyed.report, "delete") == updated.ours.ids()


def test_bystanders_are_never_touched(world, created, shrunk, updated, destroyed):
    assert len(world.bystanders.owned("demo/portable/neighbour")) == 6
    assert [stage.now.changes_from(world.bystanders) for stage in (created, shrunk, updated, destroyed)] == [{}] * 4


def test_a_second_destroy_takes_no_namesake(destroyed):
    assert destroyed.again["steps"] == []
    assert set(destroyed.namesakes) <= set(destroyed.end)
    assert destroyed.end.where(lambda thing: thing.identity) == {}
