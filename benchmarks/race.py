"""Apply and destroy, tool beside tool, against the time that no schedule can beat."""

import shutil
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import stacks
from lab import FOLDER, Lab, open_lab
from measure import BenchmarkError, Usage

JOBS = ("apply", "destroy")


@dataclass(frozen=True)
class Course:
    machines: int
    bounds: tuple[float, float]
    # Of the folder's 15, for as long as the runs last.
    foreign_operations: int = 0


COURSES = {
    # A disk and then its instance, and the reverse.
    "gateway": Course(1, (10 + 35, 30 + 8)),
    # Twenty instances take two turns.
    "fleet": Course(20, (10 + 2 * 35, 2 * 30 + 8)),
}
# All the work, spread evenly over the five operations that are left.
CROWDED = Course(20, ((5.5 + 20 * (1.5 + 10 + 35)) / 5, (5.5 + 20 * (1.5 + 8 + 30)) / 5), foreign_operations=10)


def earmark(lab: Lab, machines: int, job: str) -> Usage:
    lab.write("stack.toml", stacks.for_earmark(machines))
    return lab.earmark(job, "stack.toml", "--yes")


def f_layer(lab: Lab, machines: int, job: str) -> Usage:
    files: list[str | Path] = ["--config", lab.write("plan.toml", stacks.for_f_layer(machines))]
    files += ["--state", lab.root / "state.json"]
    consent = ["--yc-profile", "default", "--allow-mutation", "--scope-confirm", FOLDER]
    return lab.run([sys.executable, "-m", "flayer", "lifecycle", job.replace("apply", "create"), *files, *consent])


def opentofu(lab: Lab, machines: int, job: str, options: tuple[str, ...] = ()) -> Usage:
    if not (tofu := shutil.which("tofu")):
        raise BenchmarkError("there is no `tofu` on PATH; benchmarks/run installs it")
    lab.write("main.tf.json", stacks.for_opentofu(machines))
    lab.run([tofu, "init"])
    return lab.run([tofu, job, "-auto-approve", *options])


Tool = Callable[[Lab, int, str], Usage]
TOOLS: dict[str, Tool] = {
    "earmark": earmark,
    "opentofu": opentofu,
    "opentofu-15": partial(opentofu, options=("-parallelism=15",)),
    "f-layer": f_layer,
}
HEAD = ["Stack", "Job", "Tool", "Wall, s", "× bound", "Range", "`yc` calls", "Memory, MB"]


def lap(binary: Path, time_scale: float, course: Course, tool: Tool) -> list[tuple[Usage, int]]:
    """Of each job, with its number of calls."""
    results = []
    with open_lab(binary, time_scale) as lab:
        for number in range(course.foreign_operations):
            lab.yc(f"compute disk create --name foreign-{number} --async", faults="slow=86400:create:all")
        for job, machines_left in zip(JOBS, (course.machines, 0), strict=True):
            results.append((tool(lab, course.machines, job), len(lab.calls())))
            lab.demand(machines_left)
    return results


def rows(binary: Path, time_scale: float, name: str, course: Course, runs: dict[str, int]) -> Iterator[list[str]]:
    """The median of the given number of runs of each tool."""
    laps = {tool: [lap(binary, time_scale, course, TOOLS[tool]) for _ in range(runs[tool])] for tool in runs}
    for position, (job, bound) in enumerate(zip(JOBS, course.bounds, strict=True)):
        for tool, results in laps.items():
            ranked = sorted((result[position] for result in results), key=lambda it: it[0].wall_seconds)
            ratios = [f"{usage.wall_seconds / (bound * time_scale):.3f}" for usage, _ in ranked]
            middle = len(ranked) // 2
            usage, calls = ranked[middle]
            spread = f"{ratios[0]} to {ratios[-1]}" if middle else "one run"
            megabytes = f"{max(it.peak_megabytes for it, _ in ranked):.0f}"
            yield [name, job, tool, f"{usage.wall_seconds:.2f}", ratios[middle], spread, str(calls), megabytes]
