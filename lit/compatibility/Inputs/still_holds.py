"""Usage: still_holds.py EXPECTED. Fails unless the JSON on stdin has all that EXPECTED has.

A later Tally may add keys, but may not drop or change one.
"""

import json
import sys

# Sentences for people, and what is read from the program's files rather than from its profile.
FREE = {"notes", "static_data"}


def differences(old, new, where):
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old.keys() - FREE:
            yield from differences(old[key], new.get(key, "missing"), f"{where}.{key}")
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for index, (was, now) in enumerate(zip(old, new)):
            yield from differences(was, now, f"{where}[{index}]")
    elif old != new and not (isinstance(old, float) and abs(old - new) <= 1e-9 * abs(old)):
        yield f"{where} was {old!r:.200} and is {new!r:.200}"


with open(sys.argv[1], encoding="utf-8") as expected:
    sys.exit("\n".join(differences(json.load(expected), json.load(sys.stdin), "report")) or None)
