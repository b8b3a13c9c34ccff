"""Nova's ways of going wrong quietly or loudly, and the change that it makes only by replacement.

One stack lives through all the stages, since a server is slow to make. Each stage keeps its evidence.
"""

import base64
import json
from types import SimpleNamespace as Evidence

import pytest

from pieces import GROUP, SUBNET, server
from program import Earmark
from proxy import Proxy

SECRET = "hunter2-in-user-data"
SCRIPT = f"#!/bin/sh\necho {SECRET}\n"
ENCODED = base64.b64encode(SCRIPT.encode()).decode()
SMALL, UNPLACEABLE = "cores = 1\nmemory_gib = 1", 'flavor = "lab.gpu"'


@pytest.fixture(scope="module")
def stage(beta, tmp_path_factory):
    earmark = Earmark(tmp_path_factory.mktemp("servers"))

    def apply(shape, options="", script=SCRIPT, rule=lambda call: None):
        earmark.write("boot.sh", script)
        earmark.stack(SUBNET + GROUP + server(f'{shape}\nuser_data_file = "boot.sh"\ndisks.data = {{ size_gib = 1 }}'))
        proxy.calls, proxy.rule = [], rule
        ran = earmark.apply(f"-v {options}")
        creates = [call for call in proxy.calls if call.creates("servers")]
        return Evidence(ran=ran, creates=creates, now=beta.added(), plan=earmark.run("plan stack.toml --check"))

    with Proxy(beta.client, earmark.kill) as proxy:
        earmark.use_login(proxy.login(beta.client.login))
        yield apply
    beta.restore()


@pytest.fixture(scope="module")
def rejected(stage):
    def lengthen(call):
        """earmark knows Nova's limit, so only a stricter cloud would refuse its user data."""
        if call.creates("servers"):
            body = json.loads(call.body)
            longer = base64.b64decode(body["server"]["user_data"]) + b"#" * 50_000
            body["server"]["user_data"] = base64.b64encode(longer).decode()
            call.body = json.dumps(body).encode()

    return stage(SMALL, rule=lengthen)


@pytest.fixture(scope="module")
def wrecked(stage, rejected):
    return stage(UNPLACEABLE)


@pytest.fixture(scope="module")
def mended(stage, wrecked):
    return stage(SMALL)


@pytest.fixture(scope="module")
def resized(stage, mended):
    return stage(UNPLACEABLE, "--allow-restart")


@pytest.fixture(scope="module")
def rebuilt(stage, resized):
    return stage(SMALL, "--allow-data-loss", script=f"{SCRIPT}echo again\n")


def state(stage):
    live = stage.now.the("instance.web")
    return live["flavor"]["name"], live["status"]


def test_user_data_is_not_quoted_when_nova_quotes_it(rejected):
    (refusal,) = rejected.creates
    assert (refusal.status, ENCODED[:32].encode() in refusal.reply) == (400, True)
    assert rejected.ran.exits(1).says("user_data").hides(SECRET, ENCODED[:32]).steps("failed") == ["instance.web"]


def test_a_server_that_ends_in_error_fails_with_the_cause(wrecked):
    assert wrecked.ran.exits(1).says("No valid host").steps("failed") == ["instance.web"]
    assert wrecked.now.where(lambda thing: not thing.identity) == {}
    assert len(wrecked.now.all("instance")) <= 1


def test_a_plain_apply_mends_that_with_the_smallest_flavor_that_fits(wrecked, mended):
    mended.ran.exits(0)
    assert state(mended) == ("lab.small", "ACTIVE")
    assert mended.now.the("disk.web-data").id in wrecked.now
    mended.plan.exits(0)


def test_the_password_that_nova_makes_up_is_not_printed(mended):
    (create,) = mended.creates
    mended.ran.hides(json.loads(create.reply)["server"]["adminPass"])


def test_a_resize_that_nova_gives_up_is_reported_as_failed(resized):
    assert resized.ran.exits(1).says("lab.gpu").steps("failed") == ["instance.web"]
    assert state(resized) == ("lab.small", "ACTIVE")
    resized.plan.exits(4)


def test_new_user_data_replaces_the_server_and_keeps_its_data_disk(mended, rebuilt):
    rebuilt.ran.exits(0).hides(SECRET, ENCODED[:32])
    assert rebuilt.now.addresses() == mended.now.addresses()
    live = rebuilt.now.the("instance.web")
    assert live.id not in mended.now
    assert mended.now.the("disk.web-data").id in [volume["id"] for volume in live["volumes_attached"]]
    rebuilt.plan.exits(0)
