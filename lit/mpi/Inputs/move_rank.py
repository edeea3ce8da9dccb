"""Makes a rank of the newest job look as if it ran on another host, and prints its file's path.

Usage: move_rank.py TALLY RANK
"""

import json
import struct
import subprocess
import sys
from pathlib import Path

report = json.loads(subprocess.check_output([sys.argv[1], "report", "--format", "json"]))
process, = [each for each in report["processes"] if each["rank"] == int(sys.argv[2])]
host = process["host"].encode()
size = struct.pack("<Q", len(host))
path = Path(process["profile"])
path.write_bytes(path.read_bytes().replace(size + host, size + b"_" * len(host)))
print(path)
