"""How much slower whole programs run, with Tally and with its peers."""

import json
import statistics
from collections.abc import Sequence

from builds import EXACT, LIGHT, OFF, PLAIN, TALLY, Program, Way, Workshop, pinned
from tables import print_table, with_spread

PERF = Way("perf record", "plain", timed_inside=True,
           prefix=("perf", "record", "--quiet", "--no-buildid-cache", "--output", "perf.data"))
PEERS = [
    Way("-fprofile-generate", "counters"),
    Way("gprof", "pg"),
    Way("uftrace", "pg", prefix=("uftrace", "record", "--no-libcall", "--no-event")),
    Way("XRay", "xray"),
]
# A trace of a whole run would take gigabytes.
PEERS_SHARE_OF_WORK = 10


def ratios(shop: Workshop, program: Program, ways: Sequence[Way], base: Way, rounds: int,
           repeats: int) -> list[list[float]]:
    """For each way, the ratio of each of its runs to the base's run of the same turn."""
    results: list[list[float]] = [[] for _ in ways]
    order = [base, *ways]
    for _ in range(repeats):
        runs = {way.name: shop.run(program, way, rounds) for way in order}
        order.reverse()  # so that a drift in the machine's speed favours none
        plain = runs[base.name]
        for way, result in zip(ways, results):
            run = runs[way.name]
            if run.output != plain.output:
                raise SystemExit(f"bench: error: {program.name} prints '{run.output}' with "
                                 f"{way.name}, but '{plain.output}' without")
            result.append(run.seconds / plain.seconds)
    return results


def print_ratios(title: str, ways: Sequence[Way], results: dict[str, list[list[float]]]) -> None:
    rows = [[name, *map(with_spread, columns)] for name, columns in results.items()]
    medians = [[statistics.median(values) for values in column]
               for column in zip(*results.values())]
    rows.append(["geometric mean", *(f"{statistics.geometric_mean(m):.2f}" for m in medians)])
    rows.append(["worst", *(f"{max(m):.2f}" for m in medians)])
    print_table(title, ["program", *(way.name for way in ways)], rows)


def probes_alone(shop: Workshop, program: Program, repeats: int) -> list[list[float]]:
    """The ratios of each form of probe. Wall time is too noisy to hold an estimate against."""
    commands = [[shop.binary(program, way.build), program.rounds // program.threads]
                for way in (PLAIN, TALLY, LIGHT)]
    turns = [shop.time_on_one_core(commands, {"TALLY_TIMING": "off", "TALLY_SAMPLES": "0"})
             for _ in range(min(repeats, 3))]
    return [[seconds[form] / seconds[0] for seconds in turns] for form in (1, 2)]


def estimate(shop: Workshop, program: Program, way: Way) -> float:
    shop.run(program, way, program.rounds)
    [process] = json.loads(shop.output_of(shop.tally, "report", "--format", "json"))["processes"]
    return float(process["overhead_ns"] / process["cpu_ns"])


def measure_tally(shop: Workshop, programs: Sequence[Program], repeats: int) -> None:
    ways = [TALLY, LIGHT, PERF, OFF]
    results = {
        program.name: ratios(shop, program, ways, PLAIN, program.rounds, repeats)
        + ratios(shop, program, [pinned(TALLY)], pinned(PLAIN), program.rounds // program.threads,
                 repeats)
        for program in programs}
    print_ratios("Slowdown in wall time", [*ways, pinned(TALLY)], results)

    rows = []
    for program in programs:
        rows.append([program.name])
        for way, ratio in zip((TALLY, LIGHT), probes_alone(shop, program, repeats)):
            rows[-1] += [with_spread(ratio), f"{1 - 1 / statistics.median(ratio):.1%}",
                         f"{estimate(shop, program, way):.1%}"]
    print_table("The probes alone in CPU time, their share of it, and the report's estimate",
                ["program", "Tally", "share", "estimate", "light", "share", "estimate"], rows)


def measure_peers(shop: Workshop, programs: Sequence[Program], repeats: int) -> None:
    ways = [TALLY, LIGHT, EXACT, PERF, *PEERS]
    results = {program.name: ratios(shop, program, ways, PLAIN,
                                    program.rounds // PEERS_SHARE_OF_WORK, min(repeats, 3))
               for program in programs}
    print_ratios("Slowdown in wall time beside the peers, on a tenth of the work", ways, results)
