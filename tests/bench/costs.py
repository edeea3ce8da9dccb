"""What Tally costs for each call, at start-up, while idle, in the compiler and on disk."""

import statistics
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from builds import CALLS, EXACT, IDLE, LIGHT, PLAIN, TALLY, Program, Way, Workshop
from tables import medians, print_table, with_spread

SETTINGS = {
    "empty": "an empty call",
    "small": "the same with the short probe, as at -Os",
    "deep": "the same at depth 50",
    "threads": "the same on 2 threads",
    "virtual": "a virtual call cycling over 8 targets",
    "callback": "an empty callback from native code",
}


def nanoseconds(shop: Workshop, way: Way, calls: int) -> dict[str, float]:
    lines = shop.run(CALLS, way, calls).output.splitlines()
    return {name: float(value) for name, value in map(str.split, lines)}


def measure_calls(shop: Workshop, _: Sequence[Program], repeats: int) -> None:
    turns = [(nanoseconds(shop, PLAIN, 300_000), nanoseconds(shop, TALLY, 300_000),
              nanoseconds(shop, LIGHT, 300_000), nanoseconds(shop, EXACT, 30_000))
             for _ in range(6 * repeats)]
    rows = [[text, with_spread([plain[name] for plain, _, _, _ in turns]),
             with_spread([tally[name] - plain[name] for plain, tally, _, _ in turns]),
             with_spread([light[name] - plain[name] for plain, _, light, _ in turns]),
             with_spread([exact[name] - plain[name] - 2 * exact["clock"]
                          for plain, _, _, exact in turns])]
            for name, text in SETTINGS.items()]
    clock = statistics.median(exact["clock"] for _, _, _, exact in turns)
    print_table(f"Nanoseconds for each call (a clock read takes {clock:.1f})",
                ["call", "plain", "Tally adds", "light adds", "exact adds to two clock reads"],
                rows)


def measure_start(shop: Workshop, _: Sequence[Program], repeats: int) -> None:
    ways = [PLAIN, TALLY, EXACT]
    turns = [[shop.run(IDLE, way).seconds * 1e3 for way in ways] for _ in range(40 * repeats)]
    plain, *others = medians(turns)
    print_table("Milliseconds to start and exit an empty program",
                ["plain", "Tally adds", "exact adds"],
                [[f"{plain:.2f}", *(f"{other - plain:.2f}" for other in others)]])


def measure_threads(shop: Workshop, _: Sequence[Program], repeats: int) -> None:
    crowd = Program("crowd", ("crowd.c",))
    rows = []
    for count in (1000, 5000, 20000):
        turns = [[shop.run(crowd, way, count).seconds for way in (PLAIN, TALLY)]
                 for _ in range(repeats)]
        rows.append([f"{count:,}", f"{medians(turns)[0] * 1e3:.0f}",
                     with_spread([tally / plain for plain, tally in turns])])
    print_table("Starting and ending threads that all live at once",
                ["threads", "plain, ms", "Tally, as a ratio"], rows)


def measure_wrapper(shop: Workshop, _: Sequence[Program], repeats: int) -> None:
    """With -###, Clang only plans its work, so all of the difference is the wrapper's."""
    def milliseconds(*command: object) -> float:
        start = time.perf_counter()
        shop.output_of(*command, "-###")
        return (time.perf_counter() - start) * 1e3

    (shop.scratch / "empty.c").touch()
    (shop.scratch / "empty.o").touch()
    (shop.scratch / "objects").write_text("empty.o\n" * 2000)
    clang, wrapper = str(shop.clang), f"{shop.tally}-cc"
    rows = []
    for name, arguments in [("a compile", ["-O2", "-c", "empty.c"]),
                            ("a link of 2,000 objects", ["@objects"])]:
        plain, *others = medians([[milliseconds(*start, *arguments)
                                   for start in ([clang], [wrapper], [wrapper, clang])]
                                  for _ in range(10 * repeats)])
        rows.append([name, f"{plain:.1f}", *(f"{other - plain:.1f}" for other in others)])
    print_table("Milliseconds before the compiler starts work",
                ["command", "plain", "tally-cc adds", "as a launcher"], rows)


def measure_watcher(shop: Workshop, _: Sequence[Program], __: int) -> None:
    binary = shop.binary(IDLE, "tally")
    counts = [0, 1000]
    with ThreadPoolExecutor() as pool:
        shares = list(pool.map(lambda count: float(shop.output_of(binary, 60, count)), counts))
    print_table("The watcher's share of a core over a minute", ["idle threads", "share"],
                [[str(count), f"{share:.2%}"] for count, share in zip(counts, shares)])


def sizes(shop: Workshop, binary: Path) -> tuple[int, int, int]:
    """Of the machine code, of the file, and of the file once stripped."""
    sections = [line.split() for line in shop.output_of("size", "-A", binary).splitlines()]
    shop.output_of("strip", "-o", "stripped", binary)
    return (next(int(words[1]) for words in sections if words[:1] == [".text"]),
            binary.stat().st_size, (shop.scratch / "stripped").stat().st_size)


def measure_builds(shop: Workshop, programs: Sequence[Program], repeats: int) -> None:
    builds = ["plain", "tally", "light"]
    results = {}
    for program in programs:
        turns = [shop.time_compiles(program, builds) for _ in range(min(repeats, 2))]
        plain, *others = ([sum(times), *sizes(shop, shop.binary(program, build))]
                          for build, times in zip(builds, zip(*turns)))
        results[program.name] = [figure / base for other in others
                                 for figure, base in zip(other, plain)]
    results["mean"] = [statistics.mean(column) for column in zip(*results.values())]
    figures = ["compile time", ".text", "binary", "stripped"]
    print_table("Builds, as ratios to the plain ones",
                ["program", *figures, *(f"light: {figure}" for figure in figures)],
                [[name, *(f"{ratio:.2f}" for ratio in row)] for name, row in results.items()])
