"""From the start of the process to its exit, for commands that have next to nothing to do."""

import statistics
from collections.abc import Iterator
from pathlib import Path

import stacks
from lab import open_lab

HEAD = ["Command", "Wall, ms"]
RUNS = 200


def rows(binary: Path) -> Iterator[list[str]]:
    with open_lab(binary, 0) as lab:
        lab.write("gateway.toml", stacks.for_earmark(1))
        for line in ("--version", "validate gateway.toml"):
            seconds = statistics.median(lab.run([binary, *line.split()]).wall_seconds for _ in range(RUNS))
            yield [f"`earmark {line}`", f"{seconds * 1000:.1f}"]
