"""The benchmark must keep working, and must refuse a run that did not do its job. No time is judged here."""

import sys

import pytest

from conftest import ROOT

sys.path.insert(0, str(ROOT / "benchmarks"))
sys.dont_write_bytecode = True

import growth
import inventory
import race
from measure import BenchmarkError

TWO_MACHINES = race.Course(2, (45, 38))


@pytest.mark.parametrize("tool", ["earmark", "f-layer"])
def test_a_tool_applies_and_destroys_the_stack(cloud, tool):
    results = race.lap(cloud.binary, 0.002, TWO_MACHINES, race.TOOLS[tool])

    assert len(results) == 2
    for usage, calls in results:
        assert calls > 9
        assert usage.cpu_seconds > 0
        assert usage.peak_megabytes > 1


@pytest.mark.parametrize("idle_job", race.JOBS)
def test_a_tool_that_only_claims_success_gets_no_figures(cloud, idle_job):
    def idler(lab, machines, job):
        return lab.earmark("list-owned") if job == idle_job else race.earmark(lab, machines, job)

    with pytest.raises(BenchmarkError, match="the cloud has"):
        race.lap(cloud.binary, 0, TWO_MACHINES, idler)


def test_recorded_replies_pass_for_an_applied_stack(cloud):
    commands = [row[0] for row in growth.rows(cloud.binary, (2, 5), runs=1)]

    assert "plan, no changes" in commands


def test_each_scope_of_the_inventory_holds_its_own_objects(cloud, monkeypatch):
    monkeypatch.setattr(inventory, "COMMANDS", ["audit", "list-owned --cached"])

    assert [row[1] for row in inventory.rows(cloud.binary, runs=1, scopes=2, machines=1)] == ["28", "0"]
