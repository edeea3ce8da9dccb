"""How much of a program's own time is given to the wrong function, taking perf as right."""

import json
from collections import Counter
from collections.abc import Sequence

from builds import EXACT, LIGHT, TALLY, Program, Way, Workshop, pinned
from tables import medians, print_table

Weights = Counter[str]

PERF = Way("perf", "plain", prefix=("perf", "record", "--quiet", "--no-buildid-cache", "--event",
                                    "cpu-clock:u", "--freq", "4000", "--output", "perf.data"))


def perf_samples(shop: Workshop, program: Program, rounds: int) -> Weights:
    shop.run(program, PERF, rounds)
    samples: Weights = Counter()
    own = f"({shop.binary(program, 'plain')})"
    for line in shop.output_of("perf", "script", "--input", "perf.data", "--no-demangle",
                               "--fields", "ip,sym,dso").splitlines():
        _, symbol, library = line.split(maxsplit=2)
        if library == own and "@plt" not in symbol and symbol != "[unknown]":
            samples[symbol] += 1
    return samples


def tally_times(shop: Workshop, *options: str) -> Weights:
    """Of the last run."""
    times: Weights = Counter()
    report = shop.output_of(shop.tally, "report", "--format", "json", *options)
    for row in json.loads(report)["functions"]:
        if not row["native"]:
            times[row["symbol"]] += row["self_ns"]
    return times


def first_names(shop: Workshop, program: Program) -> dict[str, str]:
    """A constructor has two symbols, and each tool picks its own."""
    by_address: dict[str, str] = {}
    listing = shop.output_of("nm", "--defined-only", shop.binary(program, "plain"))
    return {symbol: by_address.setdefault(address, symbol)
            for address, _, symbol in map(str.split, listing.splitlines())}


def misplaced(first: Weights, second: Weights, names: dict[str, str]) -> float:
    """The share of the time that would have to move to make the two profiles equal."""
    differences: dict[str, float] = {}
    for weights, sign in ((first, 1), (second, -1)):
        for symbol, weight in weights.items():
            name = names.get(symbol, symbol)
            differences[name] = differences.get(name, 0) + sign * weight / weights.total()
    return sum(abs(difference) for difference in differences.values()) / 2


def measure(shop: Workshop, programs: Sequence[Program], repeats: int) -> None:
    results = {}
    for program in programs:
        names = first_names(shop, program)
        turns = []
        for _ in range(min(repeats, 3)):
            truth = perf_samples(shop, program, program.rounds)
            others = [perf_samples(shop, program, program.rounds)]
            for way in (pinned(TALLY), TALLY):
                shop.run(program, way, program.rounds)
                others.append(tally_times(shop))
            others.append(tally_times(shop, "--net"))
            shop.run(program, LIGHT, program.rounds)
            others.append(tally_times(shop))
            # Its times are not samples, so a tenth of the work tells as much.
            shop.run(program, EXACT, program.rounds // 10)
            others += [tally_times(shop), tally_times(shop, "--net")]
            turns.append([misplaced(truth, other, names) for other in others])
        results[program.name] = medians(turns)
    results["worst"] = [max(column) for column in zip(*results.values())]
    print_table("Own time given to the wrong function, against perf on the plain binary",
                ["program", "perf again", "Tally, one core", "Tally", "Tally, --net", "light",
                 "exact", "exact, --net"],
                [[name, *(f"{share:.1%}" for share in row)] for name, row in results.items()])
