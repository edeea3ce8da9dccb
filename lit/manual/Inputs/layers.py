"""Checks which folder includes which. Usage: layers.py TOP_OF_THE_TREE"""

import graphlib
import re
import sys
from pathlib import Path

# A folder may include those in its own line and above it, provided that no circle results.
RUNTIME = ["format include", "os", "store", "calls", "FEATURE", "print", "api", "process"]
DRIVER = [
    "",  # the loose headers
    "support",
    "model symbols wrapper",
    "analysis reader",
    "render",
    "reports exports page top inspect",
    "commands",
    "manual",
]
# What the other parts may include of each part.
SHARED = {"rt/format", "rt/include", "pass/shared"}


def folder_of(path: str) -> str:
    return "/".join(path.split("/")[:-1][:2])


def level_of(folder: str) -> int:
    part, _, name = folder.partition("/")
    if part == "pass":
        return 0 if name == "shared" else 1
    lines = RUNTIME if part == "rt" else DRIVER
    for level, line in enumerate(lines):
        if name in line.split(" "):
            return level
    if part == "driver" or not name:
        sys.exit(f"{folder} has no place in the layers of {__file__}")
    return RUNTIME.index("FEATURE")


def may_include(user: str, used: str) -> bool:
    if user.split("/")[0] != used.split("/")[0]:
        return used in SHARED and not user.startswith("rt/")
    return level_of(used) <= level_of(user)


def find_breaches(top: Path) -> list[str]:
    breaches = []
    graph: dict[str, set[str]] = {}
    sources = [path for part in ("rt", "pass", "driver") for path in top.glob(f"{part}/**/*")]
    for source in sorted(sources):
        if source.suffix not in (".h", ".cpp", ".S"):
            continue
        name = source.relative_to(top).as_posix()
        for header in re.findall(r'#include "((?:rt|pass|driver)/[^"]+)"', source.read_text()):
            user, used = folder_of(name), folder_of(header)
            if not may_include(user, used):
                breaches.append(f"{name} may not include {header}")
            elif user != used:
                graph.setdefault(user, set()).add(used)
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError as circle:
        breaches.append("these folders include one another: " + " ".join(circle.args[1]))
    return breaches


if found := find_breaches(Path(sys.argv[1])):
    print("\n".join(found))
    sys.exit(1)
