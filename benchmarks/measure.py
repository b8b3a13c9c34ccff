"""Time and memory of one process. Its children are the cloud, so they count towards wall time alone."""

import contextlib
import os
import re
import subprocess
import tempfile
import threading
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path


class BenchmarkError(Exception):
    """A run failed, or left the cloud otherwise than it said, so that its figures mean nothing."""


@dataclass(frozen=True)
class Usage:
    wall_seconds: float
    cpu_seconds: float
    peak_megabytes: float
    stdout: str


class MemoryWatch(threading.Thread):
    """Samples high-water marks, since the figure that `wait` gives would include the children."""

    def __init__(self, pid: int, interval: float) -> None:
        super().__init__()
        self.pid = pid
        self.interval = interval
        self.watchdogs: list[int] = []
        self.kibibytes: dict[int, int] = {}
        self.over = threading.Event()

    def run(self) -> None:
        while not self.over.is_set():
            with contextlib.suppress(OSError):
                self.sample()
            self.over.wait(self.interval)

    def sample(self) -> None:
        for pid in [self.pid, *self.watchdogs]:
            if mark := re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text()):
                self.kibibytes[pid] = int(mark[1])
        if not self.watchdogs:
            children = Path(f"/proc/{self.pid}/task/{self.pid}/children").read_text().split()
            self.watchdogs = [int(it) for it in children if b"--watchdog" in Path(f"/proc/{it}/cmdline").read_bytes()]

    def megabytes(self) -> float:
        self.over.set()
        self.join()
        return sum(self.kibibytes.values()) * 1024 / 1e6


def cpu_clock(pid: int) -> int:
    """What `clock_getcpuclockid` gives on Linux."""
    return (~pid << 3) | 2


def measure(command: Sequence[str | Path], environment: Mapping[str, str], cwd: Path, sample_every: float) -> Usage:
    with tempfile.TemporaryFile("w+") as stdout, tempfile.TemporaryFile("w+") as stderr:
        started = time.perf_counter()
        process = subprocess.Popen(
            command, env=environment, cwd=cwd, stdin=subprocess.DEVNULL, stdout=stdout, stderr=stderr
        )
        watch = MemoryWatch(process.pid, sample_every)
        watch.start()
        try:
            # Until it is reaped, its clock can still be read.
            os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
            wall, cpu = time.perf_counter() - started, time.clock_gettime(cpu_clock(process.pid))
        finally:
            megabytes = watch.megabytes()
        stdout.seek(0)
        stderr.seek(0)
        if process.wait() != 0:
            words = " ".join(map(str, command))
            raise BenchmarkError(f"`{words}` exited {process.returncode}:\n{(stdout.read() + stderr.read())[-2000:]}")
        return Usage(wall, cpu, megabytes, stdout.read())
