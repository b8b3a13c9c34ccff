"""What earmark itself spends on a large stack. The simulator would be the slower part, so `yc` answers from files."""

import json
from collections.abc import Iterator
from ipaddress import IPv4Address
from pathlib import Path
from statistics import median

import stacks
from lab import SERVICES, Lab, open_lab
from measure import BenchmarkError, Usage

FROM_FILES = """
for reply in "$3-$4-$6" "$3-$4" empty; do
    [ ! -e "$HOME/replies/$reply" ] || exec /bin/cat "$HOME/replies/$reply"
done"""
LIST_LIMITS = (1000, 10_000, 100_000)
PER_MACHINE = ("address", "disk", "instance")
# A stack and one that is ten times as large: 501 and 5,010 resources.
SIZES = (166, 1669)
RUNS = 11
# A title, a command line, and what it must say.
IN_AN_EMPTY_FOLDER = [
    ("validate", "validate stack.toml", "stack.toml: valid"),
    ("plan, all new", "plan stack.toml", "{all} to create"),
    ("plan, all new, as JSON", "plan stack.toml --format json", "instance.machine-{last}"),
]
ONCE_APPLIED = [
    ("plan, no changes", "plan stack.toml", "No changes: {all} resources"),
    ("plan, every machine replaced", "plan changed.toml", "{replaced} to replace"),
    ("destroy --dry-run", "destroy stack.toml --dry-run", "{all} to delete"),
]


def resources(machines: int) -> int:
    return 3 + len(PER_MACHINE) * machines


def head(sizes: tuple[int, int]) -> list[str]:
    small, large = (f"{resources(machines):,}" for machines in sizes)
    return ["Command", f"CPU for {small}, s", f"CPU for {large}, s", "Range", "Growth", "Memory, MB"]


def record_replies(lab: Lab, machines: int) -> None:
    """Applies one machine, and writes what `yc` would say of many such."""
    lab.write("one.toml", stacks.for_earmark(1))
    lab.answer_with('exec "$EARMARK" sim yc "$@"')
    lab.earmark("apply", "one.toml", "--yes")
    listings = {noun: lab.yc(f"{service} {noun} list") for noun, service in SERVICES.items()}
    models = [listings[noun].pop() for noun in PER_MACHINE]
    addresses = models[-1]["network_interfaces"][0]["primary_v4_address"]
    model = json.dumps([*models, lab.yc(f"compute instance get --full --id {models[-1]['id']}")])
    for number in range(machines):
        text = model.replace("machine-0", f"machine-{number}")
        for position, document in enumerate(models):
            text = text.replace(document["id"], f"id{position}{number:017}")
        for ip in (addresses["address"], addresses["one_to_one_nat"]["address"]):
            text = text.replace(f'"{ip}"', f'"{IPv4Address(ip) + number}"')
        *listed, whole = json.loads(text)
        lab.write(f"replies/instance-get-{whole['id']}", json.dumps(whole, indent=2))
        for noun, document in zip(PER_MACHINE, listed, strict=True):
            listings[noun].append(document)
    for noun, documents in listings.items():
        for limit in LIST_LIMITS:
            lab.write(f"replies/{noun}-list-{limit}", json.dumps(documents[:limit], indent=2))
    lab.answer_with(FROM_FILES)


def prepare(lab: Lab, machines: int) -> None:
    stack = stacks.for_earmark(machines)
    lab.write("stack.toml", stack)
    lab.write("changed.toml", stack.replace("size_gib = 20", "size_gib = 10"))
    (lab.root / "replies").mkdir()
    lab.write("replies/empty", "[]")
    lab.answer_with(FROM_FILES)


def run(lab: Lab, machines: int, line: str, verdict: str) -> Usage:
    usage = lab.earmark(*line.split(), sample_every=0.005)
    verdict = verdict.format(all=resources(machines), replaced=2 * machines, last=machines - 1)
    if verdict not in usage.stdout:
        raise BenchmarkError(f'`earmark {line}` did not say "{verdict}":\n{usage.stdout[-2000:]}')
    return usage


def row(labs: dict[int, Lab], runs: int, title: str, line: str, verdict: str) -> list[str]:
    """The sizes take turns, so that a slow spell of the machine strikes both."""
    pairs = [[run(lab, machines, line, verdict) for machines, lab in labs.items()] for _ in range(runs)]
    small, large = ([usage.cpu_seconds for usage in usages] for usages in zip(*pairs, strict=True))
    growth = median(more / less for less, more in zip(small, large, strict=True))
    spread = f"{min(large):.2f} to {max(large):.2f}"
    megabytes = max(usage.peak_megabytes for _, usage in pairs)
    return [title, f"{median(small):.3f}", f"{median(large):.2f}", spread, f"{growth:.1f} ×", f"{megabytes:.0f}"]


def rows(binary: Path, sizes: tuple[int, int], runs: int) -> Iterator[list[str]]:
    with open_lab(binary, 0) as first, open_lab(binary, 0) as second:
        labs = dict(zip(sizes, (first, second), strict=True))
        for stage, cases in ((prepare, IN_AN_EMPTY_FOLDER), (record_replies, ONCE_APPLIED)):
            for machines, lab in labs.items():
                stage(lab, machines)
            yield from (row(labs, runs, *case) for case in cases)
