"""Usage: openmp.py TALLY [--check EXPR]... [ARGUMENTS OF `tally report`]

Prints the parallel regions as lines in source order, and fails unless each one's times add up.

    region FUNCTION FILE:LINE level=N threads=N calls=N tasks=N
    loop|sections|single LINE calls=N                               after their region

Each --check is a Python expression that must be true. It can use `report`, and ms(FUNCTION, KEY)
for a time of that function's outermost region in milliseconds; ms(FUNCTION, KEY, KIND) is that of
its first worksharing construct of that kind.
"""

import argparse
import json
import os
import subprocess
import sys
from typing import Any

Row = dict[str, Any]


def check_sums(row: Row) -> None:
    waits = ["barrier", "lock", "critical", "taskwait"]
    assert row["wait_ns"] == sum(row[f"{at}_ns"] for at in waits)
    assert row["least_work_ns"] <= row["mean_work_ns"] <= row["most_work_ns"], row
    parts = sum(row[f"{part}_ns"] for part in ["work", "wait", "fork", "join"])
    assert abs(parts - row["wall_ns"] * row["threads"]) <= 0.01 * parts + 1000, row


def main() -> None:
    parser = argparse.ArgumentParser(allow_abbrev=False)
    parser.add_argument("--check", action="append", default=[])
    options, rest = parser.parse_known_args(sys.argv[2:])
    command = [sys.argv[1], "report", "--openmp", "--format", "json", *rest]
    report = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    rows: list[Row] = sorted(report["openmp"], key=lambda row: (row["line"], row["level"]))
    for row in rows:
        check_sums(row)
        print(f"region {row['function']} {os.path.basename(row['file'])}:{row['line']}",
              *(f"{key}={row[key]}" for key in ["level", "threads", "calls", "tasks"]))
        for part in row["worksharing"]:
            print(f"{part['kind']} {part['line']} calls={part['calls']}")

    def ms(function: str, key: str, kind: str = "region") -> float:
        row = next(row for row in rows if row["function"] == function)
        row = next(part for part in [row, *row["worksharing"]] if part["kind"] == kind)
        return float(row[f"{key}_ns"]) / 1e6

    for check in options.check:
        if not eval(check, {"report": report, "ms": ms}):
            sys.exit(f"failed: {check}\n{json.dumps(rows, indent=1)}")


main()
