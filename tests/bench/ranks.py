"""How reports and merges scale with the number of ranks."""

import os
import shutil
import subprocess
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from builds import ENVIRONMENT, SOURCES, Program, Workshop
from tables import medians, print_table

SIZES = (1_000, 10_000)
MEGABYTE = 1e6
TARGET_SECONDS = 15
TARGET_MEGABYTES = 1_000
# A rank of the largest job may cost this many times one of the smallest, for noise and caches.
TARGET_GROWTH = 1.25


class Cost(NamedTuple):
    read_megabytes: float
    seconds: float
    peak_megabytes: float


def build_rank(shop: Workshop) -> Path:
    binary = shop.folder / "rank.tally"
    if not binary.exists():
        subprocess.run(["mpicc.openmpi", "-O2", SOURCES / "rank.c", SOURCES / "pretend_mpi.c",
                        "-o", binary],
                       env=ENVIRONMENT | {"OMPI_CC": f"{shop.tally}-cc"}, check=True)
    return binary


def run_job(binary: Path, size: int, folder: Path) -> None:
    """Really runs each rank, with the variables that a launcher would give it."""
    def run_rank(rank: int) -> None:
        variables = {"PMI_RANK": str(rank), "PMI_SIZE": str(size), "PMI_JOBID": "bench",
                     "TALLY_OUTPUT": str(folder)}
        subprocess.run([binary, str(1 + rank % 5)], env=ENVIRONMENT | variables, check=True)

    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        list(pool.map(run_rank, range(size)))


def cost_of(*command: object) -> list[float]:
    """The seconds, and the peak of resident memory in megabytes."""
    words = list(map(str, command))
    start = time.perf_counter()
    quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
    child = os.posix_spawnp(words[0], words, ENVIRONMENT, file_actions=quiet)
    _, status, usage = os.wait4(child, 0)
    if status != 0:
        raise SystemExit(f"bench: error: {' '.join(words)} failed")
    return [time.perf_counter() - start, usage.ru_maxrss * 1024 / MEGABYTE]


def costs_for(shop: Workshop, size: int, folder: Path, repeats: int) -> dict[str, Cost]:
    files, merged = folder / "files", folder / "merged.tally"
    run_job(build_rank(shop), size, files)
    one_core = ("taskset", "-c", min(os.sched_getaffinity(0)))
    commands: dict[str, tuple[object, ...]] = {
        "report": (shop.tally, "report", files),
        "report --mpi": (shop.tally, "report", "--mpi", files),
        "report on one core": (*one_core, shop.tally, "report", files),
        "merge": (shop.tally, "merge", "-o", merged, files),
        "report of the merged file": (shop.tally, "report", merged),
    }
    costs = {}
    for name, command in commands.items():
        seconds, peak = medians([cost_of(*command) for _ in range(min(repeats, 3))])
        read = sum(path.stat().st_size
                   for path in ([merged] if command[-1] == merged else files.iterdir()))
        costs[name] = Cost(read / MEGABYTE, seconds, peak)
    return costs


def print_targets(smallest: Cost, largest: Cost) -> None:
    growth = (largest.seconds / SIZES[-1]) / (smallest.seconds / SIZES[0])
    figures = [("seconds", largest.seconds, TARGET_SECONDS),
               ("peak MB", largest.peak_megabytes, TARGET_MEGABYTES),
               (f"time a rank, against {SIZES[0]:,} ranks", growth, TARGET_GROWTH)]
    print_table(f"The report of {SIZES[-1]:,} ranks", ["figure", "measured", "at most", "met"],
                [[name, f"{value:.2f}", f"{target:,}", "yes" if value <= target else "NO"]
                 for name, value, target in figures])


def measure(shop: Workshop, _: Sequence[Program], repeats: int) -> None:
    folder = shop.folder / "job"
    costs = {}
    for size in SIZES:
        try:
            costs[size] = costs_for(shop, size, folder, repeats)
        finally:
            shutil.rmtree(folder, ignore_errors=True)  # it takes gigabytes
    print_table(f"Jobs of 1,000 call paths a rank, read on {len(os.sched_getaffinity(0))} cores",
                ["ranks", "command", "MB read", "seconds", "us a rank", "peak MB"],
                [[f"{size:,}", name, f"{read:,.0f}", f"{seconds:.2f}",
                  f"{seconds / size * 1e6:.0f}", f"{peak:.0f}"]
                 for size in SIZES for name, (read, seconds, peak) in costs[size].items()])
    print_targets(costs[SIZES[0]]["report"], costs[SIZES[-1]]["report"])
