"""What regions and values cost."""

import statistics
from collections.abc import Sequence

from builds import TALLY, Program, Workshop
from tables import print_table, with_spread

REGIONS = Program("regions", ("regions.c",))

# What each is, and its clock reads.
KINDS = {
    "scope": ("a scope with a literal name", 2),
    "pair": ("a begin and an end with a literal name", 2),
    "named": ("a scope with a name of 12 bytes made at run time", 2),
    "wrapped": ("a begin and an end, each in a function of its own", 2),
    "call": ("an empty call in a scope", 0),
    "diverted": ("an empty call in a region that a callee began", 0),
    "value": ("a value", 0),
}


def measure(shop: Workshop, _: Sequence[Program], repeats: int) -> None:
    runs = [{name: float(value) for name, value in map(str.split, output.splitlines())}
            for output in (shop.run(REGIONS, TALLY).output for _ in range(2 * repeats))]
    clock = statistics.median(run["clock"] for run in runs)
    print_table(f"Nanoseconds beside the clock reads (each takes {clock:.1f})",
                ["what", "clock reads", "and"],
                [[text, str(reads), with_spread([run[name] - reads * run["clock"] for run in runs])]
                 for name, (text, reads) in KINDS.items()])
