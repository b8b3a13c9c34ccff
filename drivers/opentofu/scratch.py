"""A private directory for one call. tofu writes the backend's credentials and its plans there, so none may stay."""

import contextlib
import fcntl
import os
import shutil
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

PREFIX = "earmark-opentofu-"
# Made once the directory is locked, so that a sweep never takes one that is only just being set up.
CLAIMED = "claimed"


@dataclass(frozen=True)
class Scratch:
    path: Path
    # Each tofu inherits it, so the directory counts as in use while one runs.
    lock: int


@contextlib.contextmanager
def scratch_directory() -> Iterator[Scratch]:
    _sweep()
    path = Path(tempfile.mkdtemp(prefix=PREFIX))
    lock = os.open(path, os.O_RDONLY)
    try:
        fcntl.flock(lock, fcntl.LOCK_EX)
        (path / CLAIMED).touch()
        yield Scratch(path, lock)
    finally:
        shutil.rmtree(path, ignore_errors=True)
        os.close(lock)


def _sweep() -> None:
    """Removes what workers that were themselves killed have left."""
    for path in Path(tempfile.gettempdir()).glob(f"{PREFIX}*"):
        with contextlib.suppress(OSError):
            lock = os.open(path, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
            try:
                if os.fstat(lock).st_uid == os.getuid() and (path / CLAIMED).exists():
                    fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    shutil.rmtree(path)
            finally:
                os.close(lock)
