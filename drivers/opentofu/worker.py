"""Does a call's work in a process that outlives the driver.

earmark ends a call with SIGKILL. A tofu that died so would forget what it had made since it last saved its state, and
leave its lock. The worker notices the driver's death instead, lets tofu stop in order, and removes its files.
"""

import contextlib
import json
import os
import signal
import sys
import threading
from collections.abc import Callable
from dataclasses import asdict, dataclass


@dataclass
class Ending:
    status: int
    stdout: str = ""
    stderr: str = ""


Work = Callable[[bytes, threading.Event], Ending]


def run_detached(work: Work, request: bytes) -> int:
    """`work` gets an event that is set once nobody waits for its answer."""
    lifeline_out, lifeline_in = os.pipe()
    result_out, result_in = os.pipe()
    worker = os.fork()
    if worker == 0:
        try:
            os.close(lifeline_in)
            os.close(result_out)
            _serve(work, request, lifeline_out, result_in)
        finally:
            os._exit(0)
    os.close(result_in)
    with open(result_out, "rb") as pipe:
        result = pipe.read()
    os.waitpid(worker, 0)
    try:
        ending = Ending(**json.loads(result))
    except ValueError:
        ending = Ending(1, stderr="the driver's worker process died before it answered\n")
    sys.stdout.write(ending.stdout)
    sys.stderr.write(ending.stderr)
    return ending.status


def _serve(work: Work, request: bytes, lifeline: int, result: int) -> None:
    os.setsid()
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in range(3):
        os.dup2(nowhere, stream)
    abandoned = threading.Event()

    def await_drivers_death() -> None:
        os.read(lifeline, 1)
        abandoned.set()

    threading.Thread(target=await_drivers_death, daemon=True).start()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: abandoned.set())
    ending = work(request, abandoned)
    with contextlib.suppress(BrokenPipeError), open(result, "w") as pipe:
        json.dump(asdict(ending), pipe)
