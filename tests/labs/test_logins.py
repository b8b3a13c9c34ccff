"""Each way to log in, and credentials that change under a run."""

import json
import secrets
import shutil

import pytest

from pieces import NETWORK, SUBNET
from program import clouds_yaml
from proxy import Fault, at_mutation


@pytest.fixture
def credential(client):
    """Makes an application credential, and gives its clouds.yaml entry."""
    made = []

    def create():
        new = client.json(f"application credential create proof-{secrets.token_hex(4)}")
        new = {key.lower(): value for key, value in new.items()}
        made.append(new["id"])
        auth = {"application_credential_id": new["id"], "application_credential_secret": new["secret"]}
        return {"auth_type": "v3applicationcredential", "auth": auth | {"auth_url": client.login["auth"]["auth_url"]}}

    yield create
    for id in made:
        client.attempt(f"application credential delete {id}")


def password_variables(earmark, client, credential):
    del earmark.environment["OS_CLOUD"]
    earmark.environment |= {f"OS_{key.upper()}": value for key, value in client.login["auth"].items()}
    return client.login["auth"]["password"]


def credential_variables(earmark, client, credential):
    entry = credential()
    del earmark.environment["OS_CLOUD"]
    earmark.environment |= {f"OS_{key.upper()}": value for key, value in entry["auth"].items()}
    earmark.environment["OS_AUTH_TYPE"] = entry["auth_type"]
    return entry["auth"]["application_credential_secret"]


def password_by_cloud_name(earmark, client, credential):
    earmark.use_provider(driver="openstack", credentials={"cloud": "lab"})
    return client.login["auth"]["password"]


def credential_in_a_file(earmark, client, credential):
    entry = credential()
    earmark.use_provider(driver="openstack", credentials={"file": str(earmark.write("login.yaml", clouds_yaml(entry)))})
    return entry["auth"]["application_credential_secret"]


def token_in_a_variable(earmark, client, credential):
    earmark.environment["LAB_TOKEN"] = token = client.json("token issue")["id"]
    earmark.use_provider(
        driver="openstack", credentials={"env": "LAB_TOKEN"}, auth_url=client.login["auth"]["auth_url"]
    )
    return token


def token_from_a_command(earmark, client, credential):
    token = client.json("token issue")["id"]
    command = [shutil.which("cat"), str(earmark.write("token", f"{token}\n"))]
    earmark.use_provider(
        driver="openstack", credentials={"command": command}, auth_url=client.login["auth"]["auth_url"]
    )
    return token


@pytest.mark.parametrize(
    "way",
    [
        password_variables,
        credential_variables,
        password_by_cloud_name,
        credential_in_a_file,
        token_in_a_variable,
        token_from_a_command,
    ],
)
def test_it_logs_in_and_neither_prints_nor_stores_the_secret(earmark, project, credential, way):
    secret = way(earmark, project.client, credential)
    earmark.stack(NETWORK)
    given = set(earmark.home.rglob("*"))
    ran = earmark.apply("-v").exits(0).hides(secret)
    assert project.added().addresses() == ["network.main"]
    assert ran.json["stack"]["scope"] == project.client.project
    written = [path for path in set(earmark.home.rglob("*")) - given if path.is_file()]
    assert [path for path in written if secret.encode() in path.read_bytes()] == []


def test_a_wrong_password_is_not_printed_or_tried_over_and_over(earmark, project, proxy):
    entry = proxy.login(project.client.login)
    entry["auth"]["password"] = "not-the-password"
    earmark.use_login(entry)
    earmark.stack(NETWORK)
    earmark.apply("-v").exits(1).hides("not-the-password")
    # Keystone can lock an account after a few.
    assert [call.status for call in proxy.calls] in ([401], [401, 401])


def test_another_project_s_scope_is_refused(earmark, admin, proxy):
    earmark.stack(NETWORK)
    earmark.apply(f"--scope {admin.project}").exits(1, 2).says(admin.project)
    assert proxy.mutations() == []


def test_a_token_that_is_rejected_in_mid_run_is_replaced(earmark, project, proxy):
    earmark.stack(SUBNET)
    proxy.rule = at_mutation(2, Fault.REJECT_TOKEN)
    earmark.apply().exits(0)
    assert project.added().addresses() == ["network.main", "subnet.main"]
    _, rejected, repeated = proxy.mutations()
    assert (rejected.intent, rejected.token != repeated.token) == (repeated.intent, True)


def test_a_credential_that_is_rotated_in_mid_run_is_picked_up(earmark, project, proxy, credential):
    old, new = proxy.login(credential()), proxy.login(credential())
    earmark.use_provider(driver="openstack", credentials={"file": str(earmark.write("login.yaml", clouds_yaml(old)))})
    revoked = []

    def rotate(call):
        if call.creates("subnets") and not revoked:
            earmark.write("login.yaml", clouds_yaml(new))
            project.client.run(f"application credential delete {old['auth']['application_credential_id']}")
            revoked.append(call.token)
        # The services would trust the old token for minutes more.
        return Fault.REJECT_TOKEN if call.token in revoked else None

    proxy.rule = rotate
    earmark.stack(SUBNET)
    earmark.apply().exits(0)
    assert project.added().addresses() == ["network.main", "subnet.main"]
    used = [
        json.loads(it.body)["auth"]["identity"]["application_credential"]["id"] for it in proxy.calls if it.is_login
    ]
    assert used == [entry["auth"]["application_credential_id"] for entry in (old, new)]
