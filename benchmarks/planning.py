"""The calls of a plan that finds no change, alone in its folder and among others."""

from collections.abc import Iterator
from pathlib import Path

import stacks
from lab import READ_SECONDS, Lab, open_lab

HEAD = ["Foreign objects", "Listings", "Other calls", "Rounds"]
MACHINES = 20
FOREIGN_OBJECTS = 900
# So long that the wall time counts the rounds.
ROUND_SECONDS = 4


def add_foreign_objects(lab: Lab) -> None:
    """Half are unlabelled, and half are another stack's."""
    other = "managed-by=earmark,earmark-format=1,earmark-project=other,earmark-stack=other,earmark-owner=other"
    commands = [
        "compute disk create",
        f"vpc address create --external-ipv4 zone={stacks.ZONE}",
        "compute instance create --network-interface subnet-name=foreign --create-boot-disk size=10",
        "iam service-account create",
    ]
    lab.yc("vpc network create --name foreign")
    lab.yc("vpc subnet create --name foreign --network-name foreign --range 10.20.0.0/16")
    # An instance brings its boot disk.
    for number in range(FOREIGN_OBJECTS // (len(commands) + 1)):
        labels = f"--labels {other},earmark-resource=r{number}" if number % 2 else ""
        for command in commands:
            lab.yc(f"{command} --name foreign-{number} {labels}")


def row(lab: Lab, foreign_objects: int) -> list[str]:
    usage = lab.earmark("plan", "stack.toml", "--check")
    listings = sum(" list " in call for call in lab.calls())
    rounds = int(usage.wall_seconds / ROUND_SECONDS)
    return [str(figure) for figure in (foreign_objects, listings, len(lab.calls()) - listings, rounds)]


def rows(binary: Path) -> Iterator[list[str]]:
    with open_lab(binary, 0) as lab:
        lab.write("stack.toml", stacks.for_earmark(MACHINES))
        lab.earmark("apply", "stack.toml", "--yes")
        lab.environment["EARMARK_SIM_TIME_SCALE"] = str(ROUND_SECONDS / READ_SECONDS)
        yield row(lab, 0)
        add_foreign_objects(lab)
        yield row(lab, FOREIGN_OBJECTS)
