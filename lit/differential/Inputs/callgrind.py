"""Usage: callgrind.py TALLY PLAIN_PROGRAM CALLGRIND_OUT

Holds the calls in Tally's newest run equal to those that callgrind saw the plain program make,
caller by caller and callee by callee. Run callgrind with LD_BIND_NOW=1 and with
--demangle=no --compress-strings=no --separate-recs=1 --show-below-main=yes.
"""

import json
import os
import re
import subprocess
import sys
from collections import Counter

# glibc binds many symbols to routines with other names.
ALIASES = {"bcmp": "memcmp", "memmove": "memcpy", "_longjmp": "longjmp", "siglongjmp": "longjmp"}


def common_name(symbol):
    symbol = symbol.split("@")[0]
    if variant := re.fullmatch(r"__(\w+?)_(sse|ssse|avx|evex|fma)\w*", symbol):
        symbol = variant[1]
    return ALIASES.get(symbol, symbol)


def callgrind_calls(path, program):
    """Counts the calls that start or end in the program's own file."""
    calls, last = Counter(), {}
    with open(path) as lines:
        for line in lines:
            key, _, value = line.rstrip("\n").partition("=")
            last[key] = value
            if key == "calls" and program in (last["ob"], last.pop("cob", None)):
                calls[common_name(last["fn"]), common_name(last["cfn"])] += int(value.split()[0])
    return calls


def main():
    tally, program, path = sys.argv[1:]
    report = json.loads(subprocess.check_output([tally, "report", "--format", "json"]))
    ours = Counter()
    for row in report["sites"]:
        ours[common_name(row["caller"]), common_name(row["callee"])] += row["calls"]
    probed = {row["symbol"]: row["calls"] for row in report["functions"] if not row["native"]}
    probed.pop("[unprobed]", None)

    seen = callgrind_calls(path, os.path.realpath(program))
    theirs = Counter({pair: calls for pair, calls in seen.items() if pair[0] in probed})
    # A callback's caller may be deep inside a library, so only its total is compared.
    for symbol, calls in probed.items():
        ours["anything", symbol] = calls
    for (_, callee), calls in seen.items():
        if callee in probed:
            theirs["anything", callee] += calls

    pairs = sorted(ours.keys() | theirs.keys())
    different = [pair for pair in pairs if ours[pair] != theirs[pair]]
    for pair in different:
        print(f"{pair[0]} -> {pair[1]}: callgrind counted {theirs[pair]}, Tally {ours[pair]}")
    print(f"functions={len(probed)} counts={len(pairs)} different={len(different)}")
    sys.exit(bool(different))


if __name__ == "__main__":
    main()
