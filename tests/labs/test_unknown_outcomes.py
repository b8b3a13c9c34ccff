"""A create whose outcome is unknown is settled by looking, since a second one would make a twin."""

import pytest

from pieces import DISK, NETWORK
from proxy import Fault, at_each

STACK = NETWORK + DISK + "[address.entry]\n"
RESOURCES = ["address.entry", "disk.data", "network.main"]


@pytest.mark.parametrize("fault", [Fault.LOSE_REPLY, Fault.BAD_GATEWAY], ids=lambda fault: fault.name.lower())
def test_a_create_that_landed_is_found_and_not_sent_again(earmark, project, proxy, fault):
    earmark.stack(STACK)
    proxy.rule = at_each(fault)
    report = earmark.apply().exits(0).json
    added = project.added()
    assert added.addresses() == RESOURCES
    assert {step["resource"]: step["id"] for step in report["steps"]} == added.ids()
    assert [call.fault for call in proxy.mutations()] == [fault] * 3


def test_a_create_that_never_arrived_is_uncertain_and_a_rerun_makes_it(earmark, project, proxy):
    earmark.stack(STACK)
    proxy.rule = at_each(Fault.LOSE_REQUEST)
    # Longer than the three seconds after which a harmless call is sent again.
    ran = earmark.apply("--settle 5s").exits(3)
    assert sorted(ran.steps("uncertain")) == RESOURCES
    assert (len(proxy.mutations()), project.added()) == (3, {})
    earmark.apply().exits(0)
    assert project.added().addresses() == RESOURCES


def test_a_delete_that_never_arrived_is_sent_again(earmark, project, proxy):
    earmark.stack(STACK)
    earmark.apply().exits(0)
    proxy.rule = at_each(Fault.LOSE_REQUEST)
    earmark.destroy().exits(0)
    assert [call.method for call in proxy.struck()] == ["DELETE"] * 3
    project.is_as_it_began()


@pytest.mark.parametrize("service", ["network", "block-storage"])
def test_a_listing_that_fails_is_not_taken_for_an_empty_one(earmark, project, proxy, service):
    earmark.stack(NETWORK + DISK)
    earmark.apply().exits(0)
    before = project.added()
    proxy.rule = lambda call: Fault.BAD_GATEWAY if call.service == service else None
    earmark.apply("--settle 1s").exits(1)
    earmark.destroy("--settle 1s").exits(1)
    assert project.added() == before
