"""What metrics cost for each call and under their budget, and what a snapshot costs."""

import json
from collections.abc import Sequence

from builds import EXACT, TALLY, Program, Way, Workshop
from costs import nanoseconds
from tables import medians, print_table, with_spread

PHASES = Program("phases", ("phases.c",))
SETS = ("cpu", "page-faults", "cpu,sys,page-faults,context-switches", "task-clock", "heap")
SEVERAL = "cpu,sys,page-faults,context-switches,task-clock"


def with_metrics(way: Way, names: str) -> Way:
    return Way(names, way.build, way.variables | {"TALLY_METRICS": names})


def call_row(shop: Workshop, names: str, repeats: int) -> list[str]:
    added = [nanoseconds(shop, with_metrics(EXACT, names), 1000)["empty"]
             - nanoseconds(shop, EXACT, 1000)["empty"] for _ in range(repeats)]
    return [names, with_spread(added)]


def budget_row(shop: Workshop, program: Program, repeats: int) -> list[str]:
    turns = [[shop.run(program, way, program.rounds).seconds
              for way in (TALLY, with_metrics(TALLY, SEVERAL))] for _ in range(repeats)]
    without, measured = medians(turns)
    report = json.loads(shop.output_of(shop.tally, "report", "--format", "json"))
    wall = sum(thread["wall_ns"] for thread in report["threads"])
    complete = [row["metrics"]["cpu"]["total_complete"] for row in report["functions"]]
    return [program.name, f"{measured / without:.2f}",
            f"{report['processes'][0]['metric_read_ns'] / wall:.1%}",
            f"{sum(complete)} of {len(complete)}"]


def snapshot_row(shop: Workshop, depth: int, repeats: int) -> list[str]:
    turns = [[float(word) for word in shop.run(PHASES, TALLY, depth).output.split()]
             for _ in range(repeats)]
    return [f"{2 ** (depth + 1):,}", *(f"{micros:,.0f}" for micros in medians(turns))]


def measure(shop: Workshop, programs: Sequence[Program], repeats: int) -> None:
    print_table("Nanoseconds that metrics add to a measured call", ["TALLY_METRICS", "adds"],
                [call_row(shop, names, repeats) for names in SETS])
    print_table(f"Adaptive timing with {SEVERAL}",
                ["program", "time against Tally without", "spent on reads", "complete totals"],
                [budget_row(shop, program, repeats) for program in programs])
    print_table("Microseconds for a snapshot and a reset", ["call paths", "snapshot", "reset"],
                [snapshot_row(shop, depth, repeats) for depth in (6, 10, 14)])
