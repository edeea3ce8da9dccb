"""Usage: damage.py TALLY PATH FILE SNAPSHOT KIND...

Damages FILE in many ways of each KIND (cut, zero or flip), and reports on PATH from SNAPSHOT. Each
report must have the right counts, or else a warning or an error, and none may crash.
"""

import json
import pathlib
import subprocess
import sys
from typing import Iterator

tally, path, name, snapshot, *kinds = sys.argv[1:]
file = pathlib.Path(name)
whole = file.read_bytes()


def counts() -> "list[tuple[str, int]] | None":
    """Returns None if the report said that something is wrong."""
    command = [tally, "report", "--format", "json", "--from", snapshot, path]
    done = subprocess.run(command, capture_output=True, check=False)
    assert done.returncode in (0, 1), done
    if b"tally: warning" in done.stderr or b"tally: error" in done.stderr:
        return None
    return sorted((row["symbol"], row["calls"]) for row in json.loads(done.stdout)["functions"])


def damaged(kind: str) -> Iterator[bytes]:
    # Headers and the ends of marks are the places that a sample would most likely miss.
    marks = [at for at in range(len(whole)) if whole.startswith(b"\x89TLMARK", at)]
    frames = [at for at in range(len(whole)) if whole.startswith(b"\x28\xb5\x2f\xfd", at)]
    bases = [whole.rfind(b"\x03\0\0\0", 0, at) + 24 for at in frames[1:]]
    for at in [*marks, *bases, *range(0, len(whole), len(whole) // 96 * 8 + 8)]:
        if kind == "cut":
            yield whole[:at]
        elif kind == "zero":
            yield (whole[:at] + bytes(64) + whole[at + 64:])[: len(whole)]
        else:
            yield whole[:at] + bytes([whole[at] ^ 4]) + whole[at + 1:]


right = counts()
assert right
for kind in kinds:
    for number, data in enumerate(damaged(kind)):
        file.write_bytes(data)
        assert counts() in (None, right), (kind, number)
file.write_bytes(whole)
