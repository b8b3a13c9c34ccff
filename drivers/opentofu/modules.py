"""Creates, changes and destroys modules. A plan is applied only if the marker that it was made under still stands."""

import contextlib
import itertools
from dataclasses import replace
from datetime import UTC, datetime
from typing import NoReturn

from backend import Backend
from checkout import Checkout
from marker import Configuration, Marker, Phase, is_same_owner, nonce, workspace_for
from protocol import Contended, Json, Problem, Uncertain
from records import Records
from state import State

MOST_NAMED = 8


class Modules:
    def __init__(self, backend: Backend) -> None:
        self._backend, self._records = backend, Records(backend)
        self._patiently = self._records.patiently

    def create(
        self, name: str, description: str | None, labels: Json, wanted: Configuration, leans_on: list[str]
    ) -> State:
        own_nonce, now = nonce(), datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")

        def claim() -> Marker:
            workspace, holder = self._workspace(labels)
            if holder is None:
                holder = Marker(f"{workspace}/{own_nonce}", name, description, labels, now, leans_on, wanted)
                self._backend.write(workspace, State.blank().marked(holder))
            # Another apply of the same file is joined, so that both end with the module applied.
            elif holder.phase == Phase.DESTROYING or not holder.configuration.is_like(wanted):
                raise Problem("already_exists", f"workspace {workspace} already holds this module", "apply again")
            return holder

        marker, checkout = self._patiently(claim), None
        try:
            checkout = self._check_out(marker.workspace, wanted)
            self._apply(checkout, marker, wanted, leans_on)
        except Problem as problem:
            has_run = checkout is not None and checkout.has_run
            if problem.code == "invalid" and marker.id.endswith(own_nonce) and not has_run:
                self._patiently(lambda: self._withdraw(marker))
            raise
        return self._records.find(marker.id)[0]

    def relabel(self, module_id: str, changes: Json) -> None:
        """Changes the labels, the name or the description. The module is not run."""
        self._records.change(module_id, lambda marker: replace(marker, **changes))

    def reconfigure(self, module_id: str, wanted: Configuration, leans_on: list[str], labels: Json) -> None:
        _, found = self._records.find(module_id)
        if not is_same_owner(found.labels, labels):
            raise _overtaken(found)
        self._backend.tofu.secrets.add(*found.secrets)
        wanted = wanted.with_digest_of(found.configuration)
        checkout = self._check_out(found.workspace, wanted)
        # The marker keeps the source that a destroy will use, so one that cannot even be planned must not get there.
        self._patiently(checkout.rehearse)
        _check_protection(found, checkout)
        self._apply(checkout, found, wanted, leans_on)

    def destroy(self, module_id: str) -> None:
        _, found = self._records.find(module_id)
        try:
            self._patiently(lambda: self._destroy(found))
        except Problem:
            # Another destroy may have got there first.
            if not self._records.is_seen_gone(module_id):
                raise

    def _check_out(self, workspace: str, configuration: Configuration, *, destroys: bool = False) -> Checkout:
        return self._patiently(lambda: Checkout(self._backend, workspace, configuration, destroys=destroys))

    def _apply(self, checkout: Checkout, found: Marker, wanted: Configuration, leans_on: list[str]) -> None:
        runner = nonce()

        def take_turn() -> Marker:
            state, marker = self._free(found.id)
            if not is_same_owner(marker.labels, found.labels):
                raise _overtaken(found)
            if marker.unrecorded:
                self._own_up(marker, "apply")
            if marker.phase != Phase.APPLIED or not marker.configuration.is_like(wanted):
                # Until the apply has finished, it may still use what it used before.
                both = sorted({*marker.leans_on, *leans_on})
                marker = replace(marker, phase=Phase.APPLYING, configuration=wanted, runner=runner, leans_on=both)
                self._backend.write(marker.workspace, state.marked(marker))
            return marker

        def plan_and_apply() -> None:
            checkout.plan()
            _, marker = self._records.find(found.id)
            if marker.runner != runner or not is_same_owner(marker.labels, found.labels):
                raise _overtaken(found)
            _check_protection(marker, checkout)
            checkout.apply()

        def give_up(marker: Marker) -> Marker:
            return replace(marker, runner=None) if marker.runner == runner else marker

        def finish(marker: Marker) -> Marker:
            if marker.runner != runner:
                raise _overtaken(found)
            return replace(marker, phase=Phase.APPLIED, runner=None, applied=wanted.fields, leans_on=leans_on)

        if self._patiently(take_turn).runner != runner:
            return
        try:
            self._patiently(plan_and_apply)
        except Problem:
            if not checkout.may_have_lost_track:
                # If the name stays, the next run is only more wary than it need be.
                with self._backend.tofu.clock.overtime(), contextlib.suppress(Problem, Uncertain):
                    self._records.change(found.id, give_up)
            raise
        with self._backend.tofu.clock.overtime():
            self._records.change(found.id, finish)

    def _free(self, module_id: str) -> tuple[State, Marker]:
        """The state, once no run is named in it. What a dead one may have made is noted in its place."""
        state, rested = self._records.at_rest(module_id)
        if not rested.runner:
            return state, rested
        buried = replace(rested, runner=None, unrecorded=self._still_to_be_made(rested))
        self._records.change(module_id, lambda marker: buried if marker == rested else marker)
        state, marker = self._records.find(module_id)
        if marker.runner:
            raise Contended(marker.workspace, "it has begun an apply")
        return state, marker

    def _still_to_be_made(self, marker: Marker) -> list[str]:
        try:
            checkout = self._check_out(marker.workspace, marker.configuration)
            self._patiently(checkout.rehearse)
            return checkout.planned_creations()
        except Problem as problem:
            if problem.code != "invalid":
                raise
            return ["any of the module's resources"]

    def _own_up(self, marker: Marker, verb: str) -> NoReturn:
        """Fails one step, so that a possible leak is never passed over in silence. Running it again goes on."""
        self._records.change(marker.id, lambda now: replace(now, unrecorded=[]))
        what = f"an earlier apply did not save its state, so these may exist unrecorded: {_some(marker.unrecorded)}"
        raise Problem("precondition", what, f"look for them, delete them by hand, and {verb} again")

    def _destroy(self, found: Marker) -> None:
        state, marker = self._free(found.id)
        # The labels that earmark read are what authorised this.
        if marker.labels != found.labels:
            raise _overtaken(found)
        if state.resources:
            state, marker = self._destroy_resources(state, marker)
        if state.resources:
            what = f"workspace {marker.workspace} still has {_some(state.resources)}"
            raise Problem("precondition", what, "destroy again")
        if marker.unrecorded:
            self._own_up(marker, "destroy")
        self._backend.remove(marker.workspace, state)

    def _destroy_resources(self, state: State, found: Marker) -> tuple[State, Marker]:
        checkout = self._check_out(found.workspace, found.configuration, destroys=True)
        destroying = replace(found, phase=Phase.DESTROYING)
        if found != destroying:
            # A module that refuses to go, as with prevent_destroy, stays marked as applied.
            self._patiently(checkout.rehearse)
            # The rehearsal took a while, and tofu would let this write bring back a state that has been deleted since.
            state, marker = self._records.find(found.id)
            if marker != found:
                raise Contended(found.workspace, "it changed the marker")
            self._backend.write(found.workspace, state.marked(destroying))

        def unchanged() -> tuple[State, Marker]:
            state, marker = self._records.find(found.id)
            if marker != destroying:
                raise _overtaken(found)
            return state, marker

        def plan_and_apply() -> None:
            checkout.plan()
            unchanged()
            checkout.apply()

        self._patiently(plan_and_apply)
        with self._backend.tofu.clock.overtime():
            return unchanged()

    def _withdraw(self, marker: Marker) -> None:
        """Takes back the marker of a module that was never applied, unless another run has taken it up."""
        state = self._backend.read(marker.workspace)
        if state.marker == marker and not state.resources:
            self._backend.remove(marker.workspace, state)
            self._backend.has_written = False

    def _workspace(self, labels: Json) -> tuple[str, Marker | None]:
        """The identity's own, or a numbered one where that holds a module that was since renamed or released."""
        first = workspace_for(labels)
        listed = [name for name in self._backend.workspaces() if name.startswith(first)]
        holders = {name: marker for name in listed if (marker := self._backend.read_listed(name).marker)}
        for name, holder in holders.items():
            if is_same_owner(holder.labels, labels):
                return name, holder
        names = itertools.chain([first], (f"{first}-{number}" for number in itertools.count(2)))
        return next(name for name in names if name not in holders), None


def _check_protection(marker: Marker, checkout: Checkout) -> None:
    if marker.labels.get("earmark-protect", "false") != "false" and (losses := checkout.planned_losses()):
        what = f"the module is protected, and this change would delete or replace {_some(losses)}"
        raise Problem("precondition", what, "apply it with `protect = false`")


def _some(addresses: list[str]) -> str:
    more = len(addresses) - MOST_NAMED
    return ", ".join(addresses[:MOST_NAMED]) + (f" and {more} more" if more > 0 else "")


def _overtaken(marker: Marker) -> Problem:
    what = f"another run changed the module in workspace {marker.workspace} meanwhile"
    return Problem("precondition", what, "let that run finish, and then run this one again")
