"""What heap accounting costs in time, beside heaptrack, and in memory."""

import json
from collections.abc import Sequence

from builds import PLAIN, TALLY, Program, Way, Workshop
from tables import medians, print_table

HEAP = Way("Tally with the heap", "tally", {"TALLY_HEAP": "1"})
HEAPTRACK = Way("heaptrack", "plain", prefix=("heaptrack",))
BLOCKS = Program("blocks", ("blocks.c",))
CHURN = Program("churn", ("churn.c",), 12)
ALLOCATING = ("json", "indexer", "churn")


def memory_of_last_run(shop: Workshop) -> tuple[int, int]:
    """The number of allocations, and the bytes of the table of live blocks."""
    memory = json.loads(shop.output_of(shop.tally, "report", "--format", "json"))["memory"]
    return memory["heap"]["alloc_count"], memory["tool"]["parts"]["heap_blocks"]


def slowdown_row(shop: Workshop, program: Program, repeats: int) -> list[str]:
    rounds = program.rounds // 4  # heaptrack is slow
    turns = [[shop.run(program, way, rounds).seconds for way in (PLAIN, HEAPTRACK, TALLY, HEAP)]
             for _ in range(repeats)]
    plain, heaptrack, tally, heap = medians(turns)
    allocations, _ = memory_of_last_run(shop)
    return [program.name, f"{allocations / plain / 1e6:.1f}",
            *(f"{seconds / plain:.2f}" for seconds in (tally, heap, heaptrack)),
            f"{(heap - plain) / (heaptrack - plain):.2f}"]


def scaling_row(shop: Workshop, count: int, repeats: int) -> list[str]:
    turns = [[float(shop.run(BLOCKS, way, count).output) for way in (PLAIN, HEAP)]
             for _ in range(repeats)]
    plain, heap = medians(turns)
    _, table = memory_of_last_run(shop)
    return [f"{count:,}", f"{plain:.0f}", f"{heap - plain:.0f}", f"{table / count:.1f}"]


def measure(shop: Workshop, programs: Sequence[Program], repeats: int) -> None:
    print_table("Slowdown with heap accounting",
                ["program", "million allocations a second", TALLY.name, HEAP.name, HEAPTRACK.name,
                 "share of heaptrack's added time"],
                [slowdown_row(shop, program, repeats) for program in [*programs, CHURN]
                 if program.name in ALLOCATING])
    print_table("A malloc and a free, by the number of live blocks",
                ["live blocks", "plain ns", "Tally adds", "bytes for each"],
                [scaling_row(shop, 10**power, repeats) for power in (5, 6, 7)])
