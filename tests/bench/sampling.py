"""What samples of the program counter cost, with probes and in a plain binary under `tally run`."""

from collections.abc import Sequence

from builds import IDLE, PLAIN, TALLY, Program, Way, Workshop, pinned
from slowdown import print_ratios, ratios
from tables import medians, print_table, with_spread

UNSAMPLED = Way("no samples", "tally", {"TALLY_SAMPLES": "0"})
SAMPLED = Way("samples, against probes alone", "tally")
GAPS = Program("gaps", ("gaps.c",))


def preloaded(shop: Workshop) -> Way:
    """As under `tally run`, without the report that follows."""
    library = shop.tally.parent.parent / "lib" / "libtally-preload.so"
    return Way("plain binary under tally run", "plain", {"LD_PRELOAD": str(library)})


def gap_row(shop: Workshop, name: str, way: Way, base: Way, depth: int, repeats: int) -> list[str]:
    def percent(one: Way) -> float:
        return 100 * float(shop.run(GAPS, pinned(one), depth).output)

    return [name, with_spread([percent(way) - percent(base) for _ in range(repeats)])]


def measure_direct(shop: Workshop, _: Sequence[Program], repeats: int) -> None:
    plain = preloaded(shop)
    print_table("Percent of a thread's time taken from it, with the watcher on the same core",
                ["by", "percent"],
                [gap_row(shop, "samples, with probes", TALLY, UNSAMPLED, 20, repeats),
                 gap_row(shop, "tally run, 20 frames deep", plain, PLAIN, 20, repeats),
                 gap_row(shop, "tally run, 2,000 frames deep", plain, PLAIN, 2000, repeats)])
    ways = [PLAIN, UNSAMPLED, TALLY, plain]
    base, *others = medians([[shop.run(IDLE, way).seconds * 1e3 for way in ways]
                             for _ in range(40 * repeats)])
    print_table("Milliseconds added to the start and exit of an empty program",
                [way.name for way in ways[1:]], [[f"{other - base:.2f}" for other in others]])


def measure(shop: Workshop, programs: Sequence[Program], repeats: int) -> None:
    plain = preloaded(shop)
    results = {program.name: ratios(shop, program, [SAMPLED], UNSAMPLED, program.rounds, repeats)
               + ratios(shop, program, [plain], PLAIN, program.rounds, repeats)
               for program in programs}
    print_ratios("Slowdown in wall time by samples", [SAMPLED, plain], results)
