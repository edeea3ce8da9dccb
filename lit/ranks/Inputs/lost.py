"""Usage: lost.py TALLY EXPR...

Fails unless each Python expression is true of `tally scale`. They can use `names`, and lost(NAME)
for the milliseconds that the rows whose names start so have lost.
"""

import json
import subprocess
import sys

command = [sys.argv[1], "scale", "--format", "json"]
rows = json.loads(subprocess.check_output(command))["functions"]


def lost(name: str) -> float:
    return float(sum(row["lost_ns"] for row in rows if row["name"].startswith(name))) / 1e6


for check in sys.argv[2:]:
    if not eval(check, {"lost": lost, "names": [row["name"] for row in rows]}):
        sys.exit(f"failed: {check}\n{json.dumps(rows, indent=1)}")
