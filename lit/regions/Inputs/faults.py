"""Prints the name, missing ends and stray ends of each region fault in a JSON report."""

import json
import sys

for fault in sorted(json.load(sys.stdin)["region_faults"], key=lambda fault: fault["name"]):
    print(fault["name"], fault["missing_ends"], fault["stray_ends"])
