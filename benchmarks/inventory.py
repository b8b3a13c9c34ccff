"""Twenty scopes listed at once, against the time that the same calls take by themselves."""

import json
import statistics
import subprocess
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import stacks
from lab import FOLDER, Lab, open_lab
from measure import BenchmarkError

HEAD = ["Command", "`yc` calls", "Wall, s", "The calls alone, s", "× calls", "Memory, MB"]
SCOPES = 20
# With a network, a subnet and a group, 501 objects.
MACHINES = 166
READS_AT_ONCE = 30
COMMANDS = [
    "list-owned",
    "list-owned --format json",
    "list-owned --format csv",
    "list-owned --format prometheus",
    "list-owned --changes",
    "audit",
    "list-owned --cached",
]


def fill(lab: Lab, scopes: int, machines: int) -> None:
    """Each scope gets a simulator of its own, which would otherwise parse every scope's objects for each call."""
    lab.write("stack.toml", stacks.for_earmark(machines))
    lab.earmark("apply", "stack.toml", "--yes")
    lab.demand(machines)
    cloud = json.loads((lab.root / "sim/cloud.json").read_text()) | {"operations": []}
    names = [f"b1gscope{number:02}" for number in range(scopes)]
    for name in names:
        (lab.root / name / "sim").mkdir(parents=True)
        lab.write(f"{name}/sim/cloud.json", json.dumps(cloud).replace(FOLDER, name))
    lab.write("providers.toml", f'[provider.all]\ndriver = "yandex"\nscopes = {json.dumps(names)}\n')
    lab.answer_with('all=$*; rest=${all#*--folder-id }; EARMARK_HOME=$HOME/${rest%% *} exec "$EARMARK" sim yc "$@"')
    lab.environment |= {"EARMARK_PROVIDER": "all", "EARMARK_SIM_TIME_SCALE": "1"}


def calls_alone(lab: Lab, calls: list[str]) -> float:
    def call(line: str) -> None:
        subprocess.run([lab.root / "bin/yc", *line.split()], env=lab.environment, stdout=subprocess.DEVNULL, check=True)

    started = time.perf_counter()
    with ThreadPoolExecutor(READS_AT_ONCE) as pool:
        list(pool.map(call, calls))
    return time.perf_counter() - started


def rows(binary: Path, runs: int, scopes: int = SCOPES, machines: int = MACHINES) -> Iterator[list[str]]:
    with open_lab(binary, 0) as lab:
        fill(lab, scopes, machines)
        listed = json.loads(lab.run([binary, "list-owned", "--all-scopes", "--format", "json"]).stdout)["resources"]
        if len({it["reference"] for it in listed}) != scopes * (3 * machines + 3):
            raise BenchmarkError(f"{len(listed)} objects were listed")
        for command in COMMANDS:
            usages = [lab.run([binary, *command.split(), "--all-scopes"], sample_every=0.005) for _ in range(runs)]
            calls, wall = lab.calls(), statistics.median(usage.wall_seconds for usage in usages)
            alone = statistics.median(calls_alone(lab, calls) for _ in range(runs))
            against = [f"{alone:.2f}", f"{wall / alone:.2f}"] if calls else ["", ""]
            memory = max(usage.peak_megabytes for usage in usages)
            yield [f"`{command}`", str(len(calls)), f"{wall:.2f}", *against, f"{memory:.0f}"]
