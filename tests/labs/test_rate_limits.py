"""A 429 says that nothing was done, so even a create is sent again, after the wait that was asked for."""

from pieces import DISK, SUBNET
from proxy import RETRY_AFTER, Fault, at_each


def test_each_kind_of_call_waits_and_goes_on(earmark, project, proxy):
    earmark.stack(SUBNET + DISK)
    proxy.rule = at_each(Fault.THROTTLE, lambda call: True)
    earmark.apply().exits(0)
    assert project.added().addresses() == ["disk.data", "network.main", "subnet.main"]
    earmark.destroy().exits(0)
    project.is_as_it_began()

    throttled = [call for call in proxy.struck() if call.is_mutation]
    assert sorted(call.method for call in throttled) == ["DELETE"] * 3 + ["POST"] * 3
    for call in throttled:
        (again,) = (it for it in proxy.mutations() if it.intent == call.intent and it is not call)
        # A lower bound, which a slow machine cannot break.
        assert again.arrived - call.arrived >= RETRY_AFTER


def test_a_limit_that_never_lifts_is_a_failure_and_no_doubt(earmark, project, proxy):
    earmark.stack(DISK)
    proxy.rule = lambda call: Fault.THROTTLE if call.is_mutation else None
    assert earmark.apply("--timeout 3s").exits(1).steps("failed") == ["disk.data"]
    assert project.added() == {}
