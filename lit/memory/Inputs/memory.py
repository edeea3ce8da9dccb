"""Usage: memory.py TALLY EXPRESSION...

Fails unless the pages add up and each Python expression is true of the JSON report. An expression
can use the keys of `memory`, `first` for its first process, MIB, about(BYTES, MIBS) for at least
so many MiB and less than 2 more, and grown(SYMBOL) for the growth of RSS under a function.
"""

import json
import subprocess
import sys

MIB = 1 << 20

memory = json.loads(subprocess.check_output([sys.argv[1], "report", "--format", "json"]))["memory"]
first = memory["processes"][0]
names = dict(
    memory,
    first=first,
    MIB=MIB,
    about=lambda size, mibs: mibs * MIB <= size < (mibs + 2) * MIB,
    grown=lambda symbol: sum(row["bytes"] for row in first["growth"] if symbol in row["path"]),
)
for sample in [memory, *memory["processes"]]:
    assert sum(sample["pages"].values()) == sample["rss_bytes"] <= sample["peak_rss_bytes"], sample
for expression in sys.argv[2:]:
    if not eval(expression, names):
        sys.exit(f"false: {expression}\n{json.dumps(memory['processes'])}")
