"""Usage: damage.py TALLY FILE

Reports on damaged copies of a merged file. Each must give an error or a warning, or else the right
counts, and none may crash.
"""

import random
import subprocess
import sys

tally, path = sys.argv[1:]
with open(path, "rb") as file:
    whole = file.read()


def report(data):
    with open(path + ".damaged", "wb") as file:
        file.write(data)
    command = [tally, "report", "--format", "csv", path + ".damaged"]
    return subprocess.run(command, capture_output=True, check=False)


right = report(whole).stdout
chance = random.Random(1)
places = [*range(8, 56, 3), *chance.sample(range(len(whole)), 40)]
cuts = [whole[:size] for size in [9, 16, 50, len(whole) - 40, *places[-8:]]]
flips = [whole[:at] + bytes([whole[at] ^ 0x90]) + whole[at + 1:] for at in places]
for number, data in enumerate(cuts + flips):
    done = report(data)
    assert done.returncode in (0, 1), (number, done)
    assert done.stderr or (len(data) == len(whole) and done.stdout == right), (number, done)
