"""Reads and writes of markers, and the turns that runs take at a module.

tofu holds a state's lock for one command only. So each write is conditional on the state that was read, and an apply
puts its name in the marker until tofu has saved what it made. A name that stays there is that of a run that died.
"""

import random
import time
from collections.abc import Callable
from typing import TypeVar

from backend import Backend
from marker import Marker, workspace_of
from protocol import Contended, Problem
from state import State

T = TypeVar("T")

# Until it has written something, a call hands a longer wait to earmark, which tells the user of it.
PATIENCE_SECONDS = 5
# A live run leaves the lock free for a moment between its commands. One that is wrongly taken for dead notices that.
DEAD_AFTER_LOOKS = 10


class Records:
    def __init__(self, backend: Backend) -> None:
        self._backend = backend

    def find(self, module_id: str) -> tuple[State, Marker]:
        state = self._backend.read(workspace_of(module_id))
        if state.marker is None or state.marker.id != module_id:
            raise Problem("not_found", f"the module {module_id} does not exist", "plan again to see what does")
        return state, state.marker

    def is_seen_gone(self, module_id: str) -> bool:
        try:
            self.find(module_id)
        except Problem as problem:
            return problem.code == "not_found"
        return False

    def change(self, module_id: str, change: Callable[[Marker], Marker]) -> Marker:
        def attempt() -> Marker:
            state, marker = self.find(module_id)
            changed = change(marker)
            if changed != marker:
                self._backend.write(marker.workspace, state.marked(changed))
            return changed

        return self.patiently(attempt)

    def at_rest(self, module_id: str) -> tuple[State, Marker]:
        """Once no run is at work. If the marker still names a runner, that one is dead."""

        def attempt() -> tuple[State, Marker]:
            state, marker = self.find(module_id)
            for _ in range(DEAD_AFTER_LOOKS if marker.runner else 0):
                self._backend.check_unlocked(marker.workspace)
                time.sleep(random.uniform(0.5, 1))
                if self._backend.read_listed(marker.workspace).document != state.document:
                    raise Contended(marker.workspace, "it changed the state")
            return state, marker

        return self.patiently(attempt)

    def patiently(self, attempt: Callable[[], T]) -> T:
        started = time.monotonic()
        while True:
            try:
                return attempt()
            except Contended:
                time.sleep(random.uniform(0.1, 0.6))
                has_waited = time.monotonic() - started > PATIENCE_SECONDS
                if self._backend.tofu.clock.is_nearly_up() or (has_waited and not self._backend.has_written):
                    raise
