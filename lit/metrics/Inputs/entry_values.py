"""Checks the values `heap` and `headroom` in the JSON report of columns.c, on standard input."""

import json
import sys

values = {(row["name"], row["path"][-1]): row for row in json.load(sys.stdin)["values"]}
assert values["heap", "holding"]["min"] >= 64 << 20
assert values["heap", "nap"]["max"] < 1 << 20
assert values["heap", "busy"]["count"] == 30000
assert values["headroom", "main"]["min"] > 0
assert 0 < values["headroom", "busy"]["count"] < 30000
