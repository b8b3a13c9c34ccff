"""A fault at every mutation of an apply, a change and a destroy of stacks/portable.toml.

By default one stack meets them all, in a series of runs that each get one mutation further, or one on each branch. With SWEEP=full each fault
also meets a stack of its own, which is then either finished or only destroyed. That takes hours, so choose with -k,
or give the numbers of the mutations, as in SWEEP=7,21.
"""

import itertools
import os
import re
from collections import Counter

import pytest

from portable import TEXT, Portable
from proxy import Fault, at_each, at_mutation

SWEEP = os.environ.get("SWEEP")
# How a struck run may end. Where the cloud did the work, looking must settle it.
ENDINGS = {Fault.KILL: [-9], Fault.LOSE_REPLY: [0], Fault.BAD_GATEWAY: [0], Fault.LOSE_REQUEST: [0, 3]}
PHASES = ["apply", "change", "destroy"]
NO_CREATE = re.compile(r"/(action|metadata|tags)$")


full_only = pytest.mark.skipif(not SWEEP, reason="SWEEP=full runs it")


def patience(fault):
    """Looking for what never arrived takes all of --settle."""
    return "--settle 1s" if fault is Fault.LOSE_REQUEST else ""


class Sweep:
    def __init__(self, earmark, project, proxy):
        self.earmark, self.project, self.proxy = earmark, project, proxy
        earmark.write("stack.toml", TEXT)
        first = Portable(project, servers=1)
        changed = first.but(release="two", memory_gib=4, data_gib=12, port=443, admins="198.51.100.0/24")
        self.stacks = {"apply": first, "change": changed}
        self.ids = None

    def run(self, phase, options=""):
        if phase == "destroy":
            ran = self.earmark.destroy(f"{self.stacks['apply'].options} {options}")
        else:
            consent = "--allow-restart" if phase == "change" else ""
            ran = self.earmark.apply(f"{self.stacks[phase].options} {consent} {options}")
        # No run can know of a dead run's request that is still on its way.
        self.proxy.drain()
        return ran

    def judge(self, phase):
        # A twin that was made and then deleted would not show in the inventory.
        accepted = [it for it in self.proxy.mutations() if it.method == "POST" and (it.status or 500) < 300]
        creates = Counter(it.intent for it in accepted if not NO_CREATE.search(it.path))
        assert [intent for intent, times in creates.items() if times > 1] == []
        self.proxy.calls.clear()
        if phase == "destroy":
            return self.project.is_as_it_began()
        stack, now = self.stacks[phase], self.project.inventory()
        stack.stands_in(now, self.project.start)
        self.earmark.has_nothing_to_do(stack.options)
        if phase == "change":
            assert now.owned(stack.identity).ids() == self.ids
        self.ids = now.owned(stack.identity).ids()


@pytest.fixture
def sweep(earmark, project, proxy):
    return Sweep(earmark, project, proxy)


@pytest.mark.parametrize(
    "fault",
    # test_unknown_outcomes.py has the last two on a small stack.
    [
        Fault.KILL,
        Fault.LOSE_REPLY,
        *(pytest.param(it, marks=full_only) for it in (Fault.BAD_GATEWAY, Fault.LOSE_REQUEST)),
    ],
    ids=lambda fault: fault.name.lower(),
)
def test_runs_that_meet_a_fault_at_every_mutation_still_get_there(sweep, proxy, fault):
    for phase in PHASES:
        proxy.rule = at_each(fault)
        while True:
            struck = len(proxy.struck())
            ran = sweep.run(phase, patience(fault))
            ran.exits(*ENDINGS[fault] if len(proxy.struck()) > struck else [0])
            if ran.status == 0:
                break
        print(f"{phase}: {len(proxy.struck())} faults")
        assert len(proxy.struck()) >= 10
        sweep.judge(phase)


def test_destroy_alone_clears_up_after_an_apply_that_died_with_a_server_building(sweep, proxy):
    proxy.rule = at_each(Fault.KILL, lambda call: call.creates("servers"))
    sweep.run("apply").exits(-9)
    sweep.run("destroy").exits(0)
    sweep.judge("destroy")


@full_only
@pytest.mark.parametrize("fault", ENDINGS, ids=lambda fault: fault.name.lower())
@pytest.mark.parametrize(
    ("phase", "recovery"),
    [("apply", "rerun"), ("apply", "abandon"), ("change", "rerun"), ("change", "abandon"), ("destroy", "rerun")],
)
def test_each_fault_on_a_fresh_stack(sweep, proxy, fault, phase, recovery):
    for number in itertools.count(1) if SWEEP == "full" else map(int, SWEEP.split(",")):
        if phase != "apply":
            sweep.run("apply").exits(0)
            sweep.judge("apply")
        proxy.rule = at_mutation(number, fault)
        ran = sweep.run(phase, f"--parallelism 1 {patience(fault)}")
        proxy.rule = lambda call: None
        if not proxy.struck():
            ran.exits(0)
            assert number > 10
            return
        print(f"{number}: {proxy.struck()}", flush=True)
        ran.exits(*ENDINGS[fault])
        if recovery == "rerun" and phase != "destroy":
            sweep.run(phase).exits(0)
            sweep.judge(phase)
        sweep.run("destroy").exits(0)
        sweep.judge("destroy")
