"""Measures Tally against the plain build and against its peers, all in one run."""

import argparse
from pathlib import Path

import accuracy
import costs
import events
import heap
import metrics
import mpi
import openmp
import page
import regions
import report
import ranks
import samples
import sampling
import servers
import slowdown
from builds import PROGRAMS, Workshop

PARTS = {
    "builds": costs.measure_builds,
    "wrapper": costs.measure_wrapper,
    "calls": costs.measure_calls,
    "start": costs.measure_start,
    "threads": costs.measure_threads,
    "slowdown": slowdown.measure_tally,
    "accuracy": accuracy.measure,
    "cpu": samples.measure_functions,
    "lines": samples.measure_lines,
    "debug-info": samples.measure_large,
    "sampling": sampling.measure,
    "interruptions": sampling.measure_direct,
    "peers": slowdown.measure_peers,
    "heap": heap.measure,
    "servers": servers.measure,
    "mpi": mpi.measure,
    "openmp": openmp.measure,
    "regions": regions.measure,
    "events": events.measure,
    "metrics": metrics.measure,
    "report": report.measure,
    "page": page.measure,
    "ranks": ranks.measure,
    "watcher": costs.measure_watcher,
}


def find_clang(build: Path) -> Path:
    """The one that the plugin was built for."""
    for line in (build / "CMakeCache.txt").read_text().splitlines():
        if line.startswith("TALLY_CLANG:"):
            return Path(line.split("=", 1)[1])
    raise SystemExit(f"bench: error: '{build}' is not a build of Tally")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True, help="Tally's build folder")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS), metavar="PART",
                        help=f"what to measure: {', '.join(PARTS)}")
    parser.add_argument("--programs", nargs="+", choices=[program.name for program in PROGRAMS])
    parser.add_argument("--repeats", type=int, default=5, help="runs of each (default: 5)")
    parser.add_argument("--reuse", action="store_true", help="keep the last run's binaries")
    options = parser.parse_args()

    build = options.build.resolve()
    shop = Workshop(build, find_clang(build), options.reuse)
    programs = [program for program in PROGRAMS
                if not options.programs or program.name in options.programs]
    for part in options.only:
        PARTS[part](shop, programs, max(options.repeats, 1))


if __name__ == "__main__":
    main()
