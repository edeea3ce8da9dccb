"""Usage: timeline.py < TRACE.json

Fails unless a trace is well formed and each thread's spans nest. Prints each span and instant with
the spans around it, as "main > f > g".
"""

import json
import sys
from decimal import Decimal

events = json.load(sys.stdin, parse_float=Decimal)["traceEvents"]
named = {(event["pid"], event["tid"]) for event in events if event["name"] == "thread_name"}
stacks, latest = {}, {}
for event in events:
    thread = event["pid"], event["tid"]
    if event["ph"] == "M":
        assert event["args"]["name"]
        continue
    assert thread in named and (event["ph"] == "X" or (event["ph"], event["s"]) == ("i", "t"))
    start, end = event["ts"], event["ts"] + event.get("dur", 0)
    assert latest.get(thread, 0) <= start <= end
    latest[thread] = start
    stack = stacks.setdefault(thread, [])
    while stack and stack[-1][1] <= start:
        stack.pop()
    assert not stack or end <= stack[-1][1], f"{event} overlaps {stack[-1]}"
    stack.append((event["name"], end))
    lacks = ["lacks", event["args"]["lacks"]] if "args" in event else []
    print(" > ".join(name for name, _ in stack), *lacks)
