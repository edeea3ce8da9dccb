"""Reads a JSON report made with --tree, checks that its heap figures add up, and prints them.

    function SYMBOL count=N bytes=N live=N peak=N sizes=MAX:COUNT,...
    path main > f count=N bytes=N live=N peak=N sizes=...
    heap count=N bytes=N live=N peak=N sizes=... blocks=N margin=N failed=N
"""

import json
import sys

report = json.load(sys.stdin)
heap = report["memory"]["heap"]


def figures(row):
    sizes = ",".join(f"{size['max_bytes']}:{size['count']}" for size in row["alloc_sizes"])
    return (f"count={row['alloc_count']} bytes={row['alloc_bytes']} live={row['live_bytes']}"
            f" peak={row['peak_bytes']} sizes={sizes}")


for key in ["alloc_count", "alloc_bytes", "live_bytes", "peak_bytes"]:
    for table in ["functions", "paths"]:
        assert sum(row[key] for row in report[table]) == heap[key], (table, key)

names = {}
for row in report["paths"]:
    above = "" if row["parent"] is None else names[row["parent"]] + " > "
    names[row["id"]] = above + row["symbol"]
    if row["alloc_count"]:
        print("path", names[row["id"]], figures(row))
for row in report["functions"]:
    if row["alloc_count"]:
        print("function", row["symbol"], figures(row))
print(f"heap {figures(heap)} blocks={heap['live_blocks']} margin={heap['peak_margin_bytes']}"
      f" failed={heap['failed_allocs']}")
