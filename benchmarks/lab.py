"""A private simulated cloud behind a `yc` that counts its calls."""

import json
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from measure import BenchmarkError, Usage, measure

FOLDER = "b1gsimulatedfolder01"
READ_SECONDS = 0.4
SERVICES = {
    "network": "vpc",
    "subnet": "vpc",
    "security-group": "vpc",
    "address": "vpc",
    "disk": "compute",
    "instance": "compute",
}
Document = dict[str, Any]


class Lab:
    def __init__(self, root: Path, binary: Path, time_scale: float) -> None:
        self.root = root
        self.binary = binary
        self.environment = {
            "PATH": str(root / "bin"),
            "HOME": str(root),
            "EARMARK": str(binary),
            "EARMARK_HOME": str(root),
            "EARMARK_SIM_TIME_SCALE": str(time_scale),
        }
        (root / "bin").mkdir()
        self.answer_with('exec "$EARMARK" sim yc "$@"')

    def answer_with(self, script: str) -> None:
        self.write("bin/yc", f'#!/bin/sh\necho "$*" >>"$HOME/calls"\n{script}\n').chmod(0o755)

    def write(self, name: str, text: str) -> Path:
        path = self.root / name
        path.write_text(text)
        return path

    def run(self, command: Sequence[str | Path], sample_every: float = 0.02) -> Usage:
        self.write("calls", "")
        return measure(command, self.environment, self.root, sample_every)

    def earmark(self, *arguments: str, sample_every: float = 0.02) -> Usage:
        return self.run([self.binary, *arguments, "--provider", "yandex", "--scope", FOLDER], sample_every)

    def calls(self) -> list[str]:
        """Those of the latest run."""
        return (self.root / "calls").read_text().splitlines()

    def yc(self, line: str, faults: str = "") -> Any:
        """By hand: at once, and not counted."""
        environment = self.environment | {"EARMARK_SIM_TIME_SCALE": "0", "EARMARK_SIM_FAULTS": faults}
        command = [str(self.binary), "sim", "yc", *line.split(), "--format", "json"]
        return json.loads(subprocess.run(command, env=environment, capture_output=True, check=True).stdout or "null")

    def listed(self, noun: str) -> list[Document]:
        documents: list[Document] = self.yc(f"{SERVICES[noun]} {noun} list")
        return [it for it in documents if not it.get("default_for_network")]

    def demand(self, machines: int) -> None:
        """The cloud, and no tool's report, says whether a run did its job."""
        found = {noun: [it for it in self.listed(noun) if "foreign" not in it["name"]] for noun in SERVICES}
        counts = [len(documents) for documents in found.values()]
        running = sum(it["status"] == "RUNNING" for it in found["instance"])
        attached = sum(bool(it.get("used") or it.get("instance_ids")) for it in found["address"] + found["disk"])
        if counts != [min(machines, 1)] * 3 + [machines] * 3 or (running, attached) != (machines, 2 * machines):
            held = dict(zip(found, counts, strict=True))
            raise BenchmarkError(f"wanted {machines} machines; the cloud has {held}, {running} running")


@contextmanager
def open_lab(binary: Path, time_scale: float) -> Iterator[Lab]:
    with tempfile.TemporaryDirectory(prefix="earmark-benchmark-") as root:
        yield Lab(Path(root).resolve(), binary, time_scale)
