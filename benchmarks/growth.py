"""What earmark itself spends on a large stack. The simulator would be the slower part, so `yc` answers from files."""

import json
from collections.abc import Iterator
from ipaddress import IPv4Address
from pathlib import Path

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


def resources(machines: int) -> int:
    return 3 + len(PER_MACHINE) * machines


def head(sizes: tuple[int, int]) -> list[str]:
    small, large = (f"{resources(machines):,}" for machines in sizes)
    return ["Command", f"CPU for {small}, s", f"CPU for {large}, s", "Growth", "Memory, MB"]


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


def usages(binary: Path, machines: int, runs: int) -> dict[str, Usage]:
    with open_lab(binary, 0) as lab:

        def median(verdict: str, *arguments: str) -> Usage:
            results = [lab.earmark(*arguments, sample_every=0.002) for _ in range(runs)]
            if verdict not in results[0].stdout:
                raise BenchmarkError(f'`{" ".join(arguments)}` did not say "{verdict}":\n{results[0].stdout[-2000:]}')
            return sorted(results, key=lambda it: it.cpu_seconds)[runs // 2]

        stack = stacks.for_earmark(machines)
        lab.write("stack.toml", stack)
        lab.write("changed.toml", stack.replace("size_gib = 20", "size_gib = 10"))
        (lab.root / "replies").mkdir()
        lab.write("replies/empty", "[]")
        lab.answer_with(FROM_FILES)
        total = resources(machines)
        results = {
            "validate": median("valid", "validate", "stack.toml"),
            "plan, all new": median(f"{total} to create", "plan", "stack.toml"),
            "plan, all new, as JSON": median(f"instance.machine-{machines - 1}", "plan", "stack.toml", "--format=json"),
        }
        record_replies(lab, machines)
        return results | {
            "plan, no changes": median(f"No changes: {total} resources", "plan", "stack.toml"),
            "plan, every machine replaced": median(f"{2 * machines} to replace", "plan", "changed.toml"),
            "destroy --dry-run": median(f"{total} to delete", "destroy", "stack.toml", "--dry-run"),
        }


def rows(binary: Path, sizes: tuple[int, int], runs: int) -> Iterator[list[str]]:
    smaller, larger = (usages(binary, machines, runs) for machines in sizes)
    for command, large in larger.items():
        seconds = [smaller[command].cpu_seconds, large.cpu_seconds]
        growth = f"{seconds[1] / seconds[0]:.1f} ×"
        yield [command, *(f"{it:.3f}" for it in seconds), growth, f"{large.peak_megabytes:.0f}"]
