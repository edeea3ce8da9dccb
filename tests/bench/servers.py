"""What latencies, locks and I/O cost, and what is left with TALLY_DISABLE."""

import statistics
from collections.abc import Sequence

from builds import PLAIN, TALLY, Program, Way, Workshop
from tables import print_table, with_spread

REQUESTS = Program("requests", ("requests.c",))
RECORDING = Way("recording", "tally",
                {"TALLY_LATENCY": "watched,outer", "TALLY_LOCKS": "1", "TALLY_IO": "1"})
DISABLED = Way("disabled", "tally", {"TALLY_DISABLE": "1"})

STEPS = {
    "call": "an empty call, with TALLY_LATENCY",
    "parent": "the same with a call inside",
    "below": "the same from a caller that is not timed",
    "mutex": "a free mutex locked and unlocked, with TALLY_LOCKS",
    "mutexes": "the same over 4,096 mutexes in turn",
    "scattered": "the same in another order",
    "rwlock": "the same for a reader's lock",
    "write": "a write to /dev/null, with TALLY_IO",
}


def times_of(shop: Workshop, way: Way) -> dict[str, float]:
    lines = shop.run(REQUESTS, way).output.splitlines()
    return {name: float(value) for name, value in map(str.split, lines)}


def measure(shop: Workshop, _: Sequence[Program], repeats: int) -> None:
    turns = [[times_of(shop, way) for way in (PLAIN, DISABLED, TALLY, RECORDING)]
             for _ in range(repeats)]
    clock = statistics.median(turn[0]["clock"] for turn in turns)
    print_table(f"Nanoseconds for a server's steps (a clock read takes {clock:.1f})",
                ["step", "plain", "disabled", "Tally", "the variable adds"],
                [[text,
                  *(f"{statistics.median(turn[way][name] for turn in turns):.1f}"
                    for way in range(3)),
                  with_spread([turn[3][name] - turn[2][name] for turn in turns])]
                 for name, text in STEPS.items()])
