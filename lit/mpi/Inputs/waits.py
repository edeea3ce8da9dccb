"""Usage: waits.py TALLY

Prints each site that has waited for 100 ms or more, and each that has spent as long otherwise.

    waits CALLER OPERATION for RANK in FUNCTION estimated=0|1
    transfers CALLER OPERATION
"""

import json
import subprocess
import sys

LONG_NS = 100e6

command = [sys.argv[1], "report", "--mpi", "--format", "json"]
lines = []
for row in json.loads(subprocess.check_output(command))["mpi"]["sites"]:
    assert 0 <= row["late_rank_ns"] <= row["waiting_ns"] <= row["time_ns"], row
    site = f"{row['caller']} {row['name']}"
    if row["waiting_ns"] >= LONG_NS:
        lines.append(f"waits {site} for {row['late_rank']} in {row['late_function']} "
                     f"estimated={row['waiting_estimated']:d}")
    if row["time_ns"] - row["waiting_ns"] >= LONG_NS:
        lines.append(f"transfers {site}")
print("\n".join(sorted(lines)))
