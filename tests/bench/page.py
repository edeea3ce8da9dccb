"""How long the HTML page takes to write and to open, on many call paths and on many ranks."""

import random
import statistics
import subprocess
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

import chromium
from builds import ENVIRONMENT, TALLY, Program, Workshop
from tables import print_table

LEVELS = 17
WIDTH = 400
RANKS = 2000


def write_tree(shop: Workshop, levels: int = LEVELS) -> Program:
    """Each function calls two of the next level, down to the depth that its argument gives."""
    chance = random.Random(1)
    lines = ["#include <stdlib.h>", "volatile int Sink;"]
    for level in reversed(range(levels)):
        for index in range(WIDTH):
            callees = chance.sample(range(WIDTH), 2) if level + 1 < levels else []
            calls = "".join(f"level{level + 1}_{callee}(Depth - 1); " for callee in callees)
            lines.append(f"__attribute__((noinline, optnone)) void level{level}_{index}(int Depth)"
                         f" {{ if (Depth > 1) {{ {calls}}} Sink++; }}")
    lines.append("int main(int Count, char **Words) { level0_0(atoi(Words[1])); return 0; }")
    source = shop.folder / f"tree{levels}.c"
    source.write_text("\n".join(lines))
    return Program(source.stem, (str(source),))


def browse(address: str, action: str) -> str:
    with tempfile.TemporaryDirectory() as folder:
        return subprocess.run(["chromium", *chromium.flags(Path(folder)), action, address],
                              cwd=folder, check=True, capture_output=True, text=True).stdout


def seconds_to_show(address: str, repeats: int) -> float:
    """From starting the browser until it has drawn the page and ended."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        browse(address, "--screenshot=page.png")
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def rows_for(shop: Workshop, title: str, sections: Sequence[str], repeats: int) -> list[list[str]]:
    page = shop.scratch / "page.html"
    start = time.perf_counter()
    shop.output_of(shop.tally, "export", "--format", "html", "-o", page)
    written = time.perf_counter() - start
    for section in sections:
        # A page whose script fails would open quickly.
        drawn = browse(f"{page.as_uri()}#{section}", "--dump-dom")
        if f'aria-current="page" href="#{section}"' not in drawn or 'class="card' not in drawn:
            raise SystemExit(f"bench: error: the page of {title} did not draw its {section}")
    return [[title, f"{written:.2f}", f"{page.stat().st_size / 1e6:.1f}", section,
             f"{seconds_to_show(f'{page.as_uri()}#{section}', repeats):.2f}"]
            for section in sections]


def run_ranks(shop: Workshop, tree: Program) -> None:
    for rank in range(RANKS):
        job = {"OMPI_COMM_WORLD_RANK": str(rank), "OMPI_COMM_WORLD_SIZE": str(RANKS),
               "TALLY_RUN": "job", "TALLY_PRINT": "none"}
        subprocess.run([shop.binary(tree, TALLY.build), "7"], cwd=shop.scratch,
                       env=ENVIRONMENT | job, check=True)


def measure(shop: Workshop, _: Sequence[Program], repeats: int) -> None:
    tree = write_tree(shop)
    rows = [["an empty page", "", "", "", f"{seconds_to_show('about:blank', repeats):.2f}"]]
    shop.run(tree, TALLY, LEVELS)
    rows += rows_for(shop, f"{2**LEVELS:,} call paths", ["overview", "flame", "functions"], repeats)
    run_ranks(shop, tree)
    rows += rows_for(shop, f"{RANKS:,} ranks", ["overview", "ranks", "memory"], repeats)
    print_table("The HTML page (target: it opens in 2 s on 100,000 call paths)",
                ["profile", "seconds to write", "MB", "section",
                 "seconds to open, with the browser's start"], rows)
