"""Measures earmark against its simulator, and prints the tables of docs/performance.md."""

import argparse
import sys
from collections.abc import Iterable
from pathlib import Path

import growth
import inventory
import planning
import race
import startup
from measure import BenchmarkError

PARTS = [*race.COURSES, "crowded", "plan", "growth", "inventory", "startup"]
RELEASE_BUILD = Path(__file__).resolve().parents[1] / "target/release/earmark"


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="benchmarks/run", description=__doc__)
    parser.add_argument("--binary", type=Path, default=RELEASE_BUILD, help="default: the release build")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS, help="default: all")
    parser.add_argument("--tools", nargs="+", choices=list(race.TOOLS), default=list(race.TOOLS), help="default: all")
    parser.add_argument("--time-scale", type=float, default=0.15, help="of the cloud's durations; default: 0.15")
    parser.add_argument("--runs", type=int, default=3, help="of each timed command; F-Layer gets one; default: 3")
    arguments = parser.parse_args()
    if not 0 < arguments.time_scale <= 1 or arguments.runs < 1:
        parser.error("--time-scale is above 0 and at most 1, and --runs is at least 1")
    if not arguments.binary.is_file():
        parser.error(f"{arguments.binary} is not a file")
    return arguments


def print_table(title: str, head: list[str], rows: Iterable[list[str]]) -> None:
    def print_row(cells: list[str]) -> None:
        print(f"| {' | '.join(cells)} |", flush=True)

    print(f"\n{title}\n")
    print_row(head)
    print_row(["---"] * len(head))
    for row in rows:
        print_row(row)


def main() -> None:
    arguments = parse_arguments()
    binary, scale, parts = arguments.binary.resolve(), arguments.time_scale, arguments.parts
    runs = {tool: 1 if tool == "f-layer" else arguments.runs for tool in arguments.tools}
    courses = [(name, course, runs) for name, course in race.COURSES.items() if name in parts]
    # Only for earmark: a provisioner that is turned away fails, and F-Layer never fills five slots.
    courses += [("crowded", race.CROWDED, {"earmark": arguments.runs})] if "crowded" in parts else []
    if courses:
        rows = (row for course in courses for row in race.rows(binary, scale, *course))
        print_table(f"Apply and destroy at a time scale of {scale}", race.HEAD, rows)
    if "plan" in parts:
        print_table("A plan of the fleet that finds no change", planning.HEAD, planning.rows(binary))
    if "growth" in parts:
        print_table("Large stacks", growth.head(growth.SIZES), growth.rows(binary, growth.SIZES, growth.RUNS))
    if "inventory" in parts:
        print_table("Twenty scopes", inventory.HEAD, inventory.rows(binary, arguments.runs))
    if "startup" in parts:
        print_table("Start-up", startup.HEAD, startup.rows(binary))


if __name__ == "__main__":
    try:
        main()
    except BenchmarkError as error:
        sys.exit(f"error: {error}")
