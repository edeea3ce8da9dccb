"""The time and memory that `tally` takes on a profile at the limit, and on a tenth of that."""

import os
import subprocess
import time
from collections.abc import Sequence

from builds import ENVIRONMENT, Program, Way, Workshop
from page import write_tree
from tables import medians, print_table

LEVELS = 21  # far more paths than the limit holds
LIMIT_KIB = 64 * 1024
COMMANDS = [("report",), ("report", "--tree"), ("diff", "tally.out", "tally.out"),
            ("export", "--format", "pprof"), ("export", "--format", "callgrind"),
            ("export", "--format", "html"), ("merge", "-o", "-")]


def cost_of(shop: Workshop, command: Sequence[str]) -> list[float]:
    """Seconds, and peak resident MiB."""
    start = time.perf_counter()
    process = subprocess.Popen([shop.tally, *command], cwd=shop.scratch, env=ENVIRONMENT,
                               stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, process.returncode, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    if process.returncode != 0:
        raise SystemExit(f"bench: error: tally {' '.join(command)} failed")
    return [seconds, usage.ru_maxrss / 1024]


def costs_at(shop: Workshop, tree: Program, limit_kib: int, repeats: int) -> list[list[float]]:
    shop.run(tree, Way("Tally", "tally", {"TALLY_MEMORY_LIMIT": f"{limit_kib}K"}), LEVELS)
    if "paths were cut" not in shop.output_of(shop.tally, "report"):
        raise SystemExit("bench: error: the profile did not reach the memory limit")
    return [medians([cost_of(shop, command) for _ in range(repeats)]) for command in COMMANDS]


def measure(shop: Workshop, _: Sequence[Program], repeats: int) -> None:
    tree = write_tree(shop, LEVELS)
    tenth, whole = (costs_at(shop, tree, size, repeats) for size in (LIMIT_KIB // 10, LIMIT_KIB))
    print_table("Reading a profile at the 64 MiB limit (target: a report in 1 s, and no more than "
                "10 times the cost of a tenth)",
                ["tally", "seconds", "times a tenth's", "MiB", "times a tenth's"],
                [[" ".join(command), f"{large[0]:.2f}", f"{large[0] / small[0]:.1f}",
                  f"{large[1]:.0f}", f"{large[1] / small[1]:.1f}"]
                 for command, small, large in zip(COMMANDS, tenth, whole)])
