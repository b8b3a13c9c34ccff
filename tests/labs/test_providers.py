"""The `provider` commands, on a real cloud."""

import tomllib

import pytest

from pieces import NETWORK


@pytest.fixture
def configured(earmark, project):
    earmark.use_provider(driver="openstack", credentials={"cloud": "lab"})
    return lambda: list(tomllib.loads((earmark.home / "providers.toml").read_text()).get("provider", []))


def test_a_provider_is_not_removed_while_a_stack_lives_there(earmark, project, configured):
    earmark.stack(NETWORK)
    earmark.apply().exits(0)
    earmark.run("provider show lab").exits(0).says("proof").hides(project.client.login["auth"]["password"])
    earmark.run("provider remove lab").exits(1).says("proof")
    assert configured() == ["lab"]
    earmark.destroy().exits(0)
    earmark.run("provider remove lab").exits(0)
    assert configured() == []


def test_a_provider_that_cannot_be_listed_is_not_taken_for_empty(earmark, project, configured):
    entry = project.client.login
    earmark.run("provider check lab").exits(0)
    earmark.use_login(entry | {"auth": entry["auth"] | {"password": "not-the-password"}})
    earmark.run("provider check lab").exits(1)
    earmark.run("provider remove lab").exits(1)
    assert configured() == ["lab"]
