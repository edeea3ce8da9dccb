"""Usage: tally report --format json | events.py [--texts]

Prints a report's events for FileCheck, as "THREAD DEPTH KIND TEXT" with threads numbered as they
appear, then the number overwritten. Fails unless they are in the order of time.
"""

import json
import sys

report = json.load(sys.stdin)
times = [event["time_ns"] for event in report["events"]]
assert times == sorted(times)
threads = {}
sys.stdout.reconfigure(encoding="utf-8")
for event in report["events"]:
    assert ("duration_ns" in event) == (event["kind"] in ("end", "exit"))
    thread = threads.setdefault((event["pid"], event["tid"]), len(threads))
    facts = [] if "--texts" in sys.argv else [f"t{thread}", event["depth"], event["kind"]]
    print(*facts, event["text"])
print("overwritten", report["events_overwritten"])
