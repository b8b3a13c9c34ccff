"""What a login with only the role `reader` can learn."""

import copy
import json
import secrets
import signal

import pytest

from pieces import SERVER


@pytest.fixture
def auditor(admin, client):
    """A user who is a reader of the project through a group: its id, the group's id, and its clouds.yaml entry."""
    name, password = f"auditor-{secrets.token_hex(4)}", secrets.token_hex(12)
    user, group = admin.create("user", f"{name} --password {password}"), admin.create("group", name)
    admin.run(f"group add user {group} {user}")
    admin.run(f"role add reader --group {group} --project {client.project}")
    entry = copy.deepcopy(client.login)
    entry["auth"] |= {"username": name, "password": password}
    yield user, group, entry
    admin.run(f"user delete {user}")
    admin.run(f"group delete {group}")


def test_a_reader_lists_and_follows_a_stack(project, earmark, auditor):
    earmark.stack(SERVER)
    made = {step["resource"]: step["id"] for step in earmark.apply().exits(0).json["steps"]}
    server = made["instance.web"]
    earmark.use_login(auditor[2])

    assert {it["resource"]: it["id"] for it in earmark.json("list-owned")["resources"]} == made
    earmark.has_nothing_to_do()
    events = earmark.json("events --project proof --stack lab")["events"]
    assert {it["id"] for it in events if (it["what"], it["outcome"]) == ("create", "done")} == set(made.values())

    follower = earmark.start("events stack.toml --follow --interval 500ms --services compute --format json")
    seen = (it for it in map(json.loads, follower.process.stdout) if it["id"] == server and it["outcome"] != "running")
    told = [next(seen)]
    project.client.run(f"server stop {server}")
    told.append(next(seen))
    project.client.run(f"server delete {server}")
    told.append(next(seen))
    follower.process.send_signal(signal.SIGINT)
    follower.finish().exits(130)

    truth = reversed(project.client.json(f"server event list {server} --long"))
    wanted = [(it["Request ID"], it["Action"], it["User ID"], "done") for it in truth]
    assert [(it["cloud_operation"], it["what"], it["who"], it["outcome"]) for it in told] == wanted


def test_a_reader_of_the_project_sees_only_its_own_roles(earmark, auditor):
    user, _, entry = auditor
    earmark.use_login(entry)
    own = earmark.run("access --format json").exits(1).says("`reader` on the project's domain").json
    assert (own["complete"], [(it["subject"], it["role"]) for it in own["grants"]]) == (False, [(user, "reader")])


@pytest.mark.parametrize("wider", ["--domain default", "--system all"])
def test_a_reader_of_the_domain_or_the_system_sees_every_role(earmark, admin, client, auditor, wider):
    user, group, entry = auditor
    earmark.use_login(entry)
    # Before the first login: once Keystone has refused a user, it may go on doing so for a moment after a grant.
    admin.run(f"role add reader --user {user} {wider}")
    grants = earmark.json("access")["grants"]
    truth = admin.json(f"role assignment list --project {client.project} --effective --names")
    assert {(it["name"], it["role"]) for it in grants} == {(it["User"], it["Role"]) for it in truth}
    assert [it["through"] for it in grants if it["subject"] == user] == [f"group/{group}"]
