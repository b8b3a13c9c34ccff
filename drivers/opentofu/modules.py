"""Creates, changes and destroys modules.

tofu holds a state's lock for one command only. So each write here is conditional on the state that was read, and each
plan is applied only if the marker that it was made under is still this run's.
"""

import itertools
import random
import time
from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, datetime
from typing import TypeVar

from backend import Backend
from checkout import Checkout
from marker import Configuration, Marker, Phase, nonce, workspace_for, workspace_of
from protocol import Contended, Json, Problem
from state import State

T = TypeVar("T")

# Until it has written something, a call hands a longer wait to earmark, which tells the user of it.
PATIENCE_SECONDS = 5


class Modules:
    def __init__(self, backend: Backend) -> None:
        self._backend = backend

    def create(
        self, name: str, description: str | None, labels: Json, wanted: Configuration, leans_on: list[str]
    ) -> State:
        def claim() -> Marker:
            workspace = self._free_workspace(labels)
            now = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
            marker = Marker(
                f"{workspace}/{nonce()}", name, description, labels, now, leans_on, wanted, Phase.APPLYING, nonce()
            )
            self._backend.write(workspace, State.blank().marked(marker))
            return marker

        marker = self._patiently(claim)
        # s3 passes off a listing that it is denied as empty. Nothing is made that a destroy could not find.
        if marker.workspace not in self._backend.workspaces():
            what = f"the backend took the state of workspace {marker.workspace}, but does not list it"
            raise Problem("denied", what, "let its credentials list workspaces, and apply again")
        try:
            checkout = self._patiently(lambda: Checkout(self._backend, marker.workspace, wanted, destroys=False))
            self._patiently(checkout.plan)
        except Problem as problem:
            if problem.code == "invalid":
                self._patiently(lambda: self._withdraw(marker))
            raise
        return self._apply(checkout, marker, is_planned=True, is_protected=False)

    def relabel(self, module_id: str, changes: Json) -> None:
        """Changes the labels, the name or the description. The module is not run."""

        def write() -> None:
            state, marker = self._find(module_id)
            self._backend.write(marker.workspace, state.marked(replace(marker, **changes)))

        self._patiently(write)

    def reconfigure(self, module_id: str, wanted: Configuration, leans_on: list[str], labels: Json) -> None:
        _, found = self._find(module_id)
        self._backend.tofu.secrets.add(found.configuration.secret_inputs)
        is_protected = _protects(found.labels) or _protects(labels)
        checkout = self._patiently(lambda: Checkout(self._backend, found.workspace, wanted, destroys=False))
        # The marker keeps the source that a destroy will use, so one that cannot even be planned must not get there.
        self._patiently(checkout.rehearse)
        if is_protected:
            _refuse_losses(checkout)

        def set_out() -> Marker:
            state, marker = self._find(module_id)
            if marker.phase != Phase.DESTROYING and marker.configuration.is_like(wanted):
                return marker
            # Until the apply has finished, it may still use what it used before.
            marker = replace(marker.setting_out(Phase.APPLYING, wanted), leans_on=sorted({*marker.leans_on, *leans_on}))
            self._backend.write(marker.workspace, state.marked(marker))
            return marker

        marker = replace(self._patiently(set_out), leans_on=leans_on)
        self._apply(checkout, marker, is_planned=False, is_protected=is_protected)

    def destroy(self, module_id: str) -> None:
        state, found = self._find(module_id)
        try:
            marker = self._destroy_resources(found) if state.resources else found
            self._patiently(lambda: self._remove(marker))
        except Problem:
            # Another destroy may have got there first.
            if not self._is_seen_gone(module_id):
                raise

    def _is_seen_gone(self, module_id: str) -> bool:
        try:
            self._find(module_id)
        except Problem as problem:
            return problem.code == "not_found"
        return False

    def _destroy_resources(self, found: Marker) -> Marker:
        checkout = self._patiently(lambda: Checkout(self._backend, found.workspace, found.configuration, destroys=True))
        # A module that refuses to go, as with prevent_destroy, stays marked as applied.
        self._patiently(checkout.rehearse)

        def set_out() -> Marker:
            state, marker = self._find(found.id)
            _check_same_claim(found, marker)
            if marker.phase != Phase.DESTROYING:
                marker = marker.setting_out(Phase.DESTROYING, marker.configuration)
                self._backend.write(marker.workspace, state.marked(marker))
            return marker

        marker = self._patiently(set_out)

        def plan_and_apply() -> None:
            checkout.plan()
            _check_same_claim(marker, self._find_unchanged(marker)[1])
            checkout.apply()

        self._patiently(plan_and_apply)
        return marker

    def _remove(self, marker: Marker) -> None:
        state, now = self._find(marker.id)
        _check_same_claim(marker, now)
        if state.resources and marker.phase != Phase.DESTROYING:
            raise Contended(marker.workspace, "it has made resources meanwhile")
        if state.resources:
            what = f"workspace {marker.workspace} still has {', '.join(state.resources)}"
            raise Problem("precondition", what, "destroy again")
        self._backend.remove(marker.workspace, state)

    def _withdraw(self, marker: Marker) -> None:
        """Takes back the marker of a module that was never applied, unless another run has taken it up."""
        state = self._backend.read(marker.workspace)
        if state.marker == marker and not state.resources:
            self._backend.remove(marker.workspace, state)
            self._backend.has_written = False

    def _apply(self, checkout: Checkout, marker: Marker, *, is_planned: bool, is_protected: bool) -> State:
        def plan_and_apply() -> None:
            nonlocal is_planned
            if not is_planned:
                checkout.plan()
            is_planned = False
            if self._find_unchanged(marker)[1].phase != Phase.APPLIED:
                if is_protected:
                    _refuse_losses(checkout)
                checkout.apply()

        def finish() -> State:
            state, now = self._find_unchanged(marker)
            applied = replace(now, phase=Phase.APPLIED, leans_on=marker.leans_on)
            if applied != now:
                self._backend.write(marker.workspace, state.marked(applied))
            return replace(state, marker=applied)

        self._patiently(plan_and_apply)
        return self._patiently(finish)

    def _free_workspace(self, labels: Json) -> str:
        """The identity's own, or a numbered one where that holds a module that was since renamed or released."""
        first = workspace_for(labels)
        listed = [name for name in self._backend.workspaces() if name.startswith(first)]
        holders = {name: marker for name in listed if (marker := self._backend.read_listed(name).marker)}
        for name, holder in holders.items():
            if workspace_for(holder.labels) == first:
                raise Problem("already_exists", f"workspace {name} already holds this module", "apply again")
        names = itertools.chain([first], (f"{first}-{number}" for number in itertools.count(2)))
        return next(name for name in names if name not in holders)

    def _find(self, module_id: str) -> tuple[State, Marker]:
        state = self._backend.read(workspace_of(module_id))
        if state.marker is None or state.marker.id != module_id:
            raise Problem("not_found", f"the module {module_id} does not exist", "plan again to see what does")
        return state, state.marker

    def _find_unchanged(self, marker: Marker) -> tuple[State, Marker]:
        state, now = self._find(marker.id)
        if now.attempt != marker.attempt:
            raise _overtaken(marker)
        return state, now

    def _patiently(self, attempt: Callable[[], T]) -> T:
        started = time.monotonic()
        while True:
            try:
                return attempt()
            except Contended:
                time.sleep(random.uniform(0.1, 0.6))
                has_waited = time.monotonic() - started > PATIENCE_SECONDS
                if self._backend.tofu.clock.is_up() or (has_waited and not self._backend.has_written):
                    raise


def _protects(labels: Json) -> bool:
    return bool(labels.get("earmark-protect", "false") != "false")


def _refuse_losses(checkout: Checkout) -> None:
    if losses := checkout.planned_losses():
        what = f"the module is protected, and this change would delete or replace {', '.join(losses)}"
        raise Problem("precondition", what, "apply `protect = false` by itself first")


def _check_same_claim(before: Marker, now: Marker) -> None:
    """A destroy was authorised by the labels that earmark read, and is planned from the source that was there."""
    if now.labels != before.labels or not now.configuration.is_like(before.configuration):
        raise _overtaken(before)


def _overtaken(marker: Marker) -> Problem:
    what = f"another run changed the module in workspace {marker.workspace} meanwhile"
    return Problem("precondition", what, "let that run finish, and then run this one again")
