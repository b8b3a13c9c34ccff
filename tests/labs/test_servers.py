"""Nova's ways of going wrong quietly or loudly, and the changes that only it makes by replacement."""

import base64
import json

from pieces import GROUP, SERVER, SUBNET, server

SECRET = "hunter2-in-user-data"


def with_server(earmark, settings):
    earmark.stack(SUBNET + GROUP + server(settings))


def test_a_resize_that_nova_gives_up_is_reported_as_failed(earmark, project):
    earmark.stack(SERVER)
    earmark.apply().exits(0)
    with_server(earmark, 'flavor = "lab.gpu"')
    assert earmark.apply("--allow-restart").exits(1).says("lab.gpu").steps("failed") == ["instance.web"]
    live = project.added().the("instance.web")
    assert (live["flavor"]["name"], live["status"]) == ("lab.small", "ACTIVE")
    earmark.run("plan stack.toml --check").exits(4)


def test_a_server_that_ends_in_error_fails_with_the_cause_and_a_later_apply_mends_it(earmark, project):
    with_server(earmark, 'flavor = "lab.gpu"')
    assert earmark.apply().exits(1).says("No valid host").steps("failed") == ["instance.web"]
    left = project.added()
    assert left.where(lambda thing: not thing.identity) == {}
    assert len(left.all("instance")) <= 1

    with_server(earmark, "cores = 1\nmemory_gib = 1")
    earmark.apply("--allow-data-loss").exits(0)
    live = project.added().the("instance.web")
    assert (live["flavor"]["name"], live["status"]) == ("lab.small", "ACTIVE")


def test_user_data_is_not_quoted_when_nova_quotes_it(earmark, project, proxy):
    script = f"#!/bin/sh\necho {SECRET}\n"
    encoded = base64.b64encode(script.encode()).decode()
    earmark.write("boot.sh", script)
    with_server(earmark, 'flavor = "lab.small"\nuser_data_file = "boot.sh"')
    sent = []

    def lengthen(call):
        """earmark knows Nova's limit, so only a stricter cloud would refuse its user data."""
        if call.creates("servers"):
            body = json.loads(call.body)
            sent.append(body["server"]["user_data"])
            body["server"]["user_data"] = base64.b64encode(script.encode() + b"#" * 50_000).decode()
            call.body = json.dumps(body).encode()

    proxy.rule = lengthen
    ran = earmark.apply("-v").exits(1).says("user_data").hides(SECRET, encoded[:32])
    assert (ran.steps("failed"), sent) == (["instance.web"], [encoded])
    (refusal,) = (call for call in proxy.calls if call.creates("servers"))
    assert (refusal.status, encoded[:32].encode() in refusal.reply) == (400, True)


def test_new_user_data_replaces_the_server_and_keeps_its_data_disk(earmark, project, proxy):
    with_server(earmark, 'flavor = "lab.small"\nuser_data_file = "boot.sh"\ndisks.data = { size_gib = 1 }')
    earmark.write("boot.sh", "#!/bin/sh\necho one\n")
    ran = earmark.apply("-v").exits(0)
    # Nova makes a password up, and tells it only in this reply.
    (create,) = (call for call in proxy.calls if call.creates("servers"))
    ran.hides(json.loads(create.reply)["server"]["adminPass"])
    old = project.added().ids()
    earmark.has_nothing_to_do()

    earmark.write("boot.sh", f"#!/bin/sh\necho {SECRET}\n")
    earmark.apply("-v --allow-data-loss").exits(0).hides(SECRET)
    new = project.added()
    assert new.addresses() == sorted(old)
    live = new.the("instance.web")
    assert live.id != old["instance.web"]
    assert old["disk.web-data"] in [volume["id"] for volume in live["volumes_attached"]]
    earmark.has_nothing_to_do()


def test_console_prints_the_log_that_the_client_shows(earmark, project):
    earmark.stack(SERVER)
    earmark.apply().exits(0)
    log = project.client.run(f"console log show {project.added().the('instance.web').id}")
    assert earmark.run("console stack.toml web").exits(0).stdout.strip() == log.strip() != ""
    # The lab's servers have no remote console.
    assert earmark.run("console stack.toml web --url").exits(1).stdout == ""
