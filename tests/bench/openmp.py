"""What Tally adds to a parallel region of two threads."""

from collections.abc import Sequence

from builds import PLAIN, TALLY, Program, Workshop
from tables import medians, print_table

# The work's tiny loop takes up to twice as long if it happens to cross a cache line in one build.
TEAMS = Program("teams", ("teams.c",), flags=("-fopenmp", "-falign-loops=64"), threads=2)
TARGET_NS = 1_000
TARGET_RATIO = 1.05
SHORT_REGION_NS = 50_000


def region_ns(shop: Workshop, regions: int, steps: int, repeats: int) -> list[float]:
    """Of the plain build, and of Tally's."""
    return medians([[float(shop.run(TEAMS, way, regions, steps).output) for way in (PLAIN, TALLY)]
                    for _ in range(repeats)])


def measure(shop: Workshop, _: Sequence[Program], repeats: int) -> None:
    plain, tally = region_ns(shop, 20_000, 0, repeats)
    trial_steps = 100_000
    trial_ns = float(shop.run(TEAMS, PLAIN, 100, trial_steps).output)
    busy_plain, busy_tally = region_ns(shop, 2_000, int(trial_steps * SHORT_REGION_NS / trial_ns),
                                       repeats)
    # The threads pay side by side, so what a region gains is what each thread does.
    added, ratio = tally - plain, busy_tally / busy_plain
    print_table("A parallel loop on two threads",
                ["region", "plain ns", "with Tally", "figure", "at most", "met"],
                [["empty", f"{plain:.0f}", f"{tally:.0f}", f"{added:.0f} ns added",
                  f"{TARGET_NS:,}", "yes" if added <= TARGET_NS else "NO"],
                 ["20,000 a second", f"{busy_plain:.0f}", f"{busy_tally:.0f}", f"{ratio:.3f}x",
                  f"{TARGET_RATIO}", "yes" if ratio <= TARGET_RATIO else "NO"]])
