"""What the flight recorder costs for each event, and for each traced call."""

import statistics
from collections.abc import Sequence

from builds import EXACT, TALLY, Program, Way, Workshop
from costs import nanoseconds
from tables import print_table, with_spread

LOGS = Program("logs", ("logs.c",))
TRACED = Way("traced", "tally", EXACT.variables | {"TALLY_TRACE": "1"})

# What each is, and its clock reads.
KINDS = {
    "two": ("a short line with two integers", 1),
    "five": ("a long line with five integers", 1),
    "real": ("an integer and a double", 1),
    "string": ("an integer and a string of 16 bytes", 1),
    "mark": ("a mark's beginning and end", 2),
}


def slowest_thread(shop: Workshop, threads: int) -> dict[str, float]:
    worst: dict[str, float] = {}
    for name, value in map(str.split, shop.run(LOGS, TALLY, threads).output.splitlines()):
        worst[name] = max(worst.get(name, 0), float(value))
    return worst


def measure(shop: Workshop, _: Sequence[Program], repeats: int) -> None:
    runs = [[slowest_thread(shop, threads) for _ in range(2 * repeats)] for threads in (1, 2)]
    clock = statistics.median(run["clock"] for run in runs[0])
    print_table(f"Nanoseconds that an event adds to its clock reads (each takes {clock:.1f})",
                ["event", "1 thread", "2 threads at once"],
                [[text, *(with_spread([run[name] - reads * run["clock"] for run in some])
                          for some in runs)] for name, (text, reads) in KINDS.items()])
    added = [nanoseconds(shop, TRACED, 30_000)["empty"] - nanoseconds(shop, EXACT, 30_000)["empty"]
             for _ in range(repeats)]
    print_table("Nanoseconds for each timed call", ["TALLY_TRACE=1 adds"], [[with_spread(added)]])
