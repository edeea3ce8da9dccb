"""Usage: follow.py PAGE [--any-counts]. Runs the commands of a page's `console` blocks here.

Each line of figures that the page shows must be one that its command prints, but for what changes
from run to run. Rows are in the order of their times, so no table is cut and any order will do.
With --any-counts, numbers that stand alone may differ too, as those of racing threads do.
"""

import re
import subprocess
import sys
from pathlib import Path

VARYING = re.compile(r"""
    ~?[-+<]?[\d.,]+\ (ns|us|ms|s)\b | [-+<]?[\d.,]+% | \(x[\d.,]+\) | n/a  # times and their shares
  | pid\ \d+ | \S+\.tally | \S+\.h:\d+                                     # the machine's own
  | [|`]-?                                                                 # the lines of a tree
""", re.VERBOSE)
# A row that only samples saw has a dash for its calls. Its name depends on the machine's libraries.
SAMPLED = re.compile(r"\s-\s.*\[native\]")


def steady(line):
    words = VARYING.sub(" ", line).split()
    return [word for word in words if "--any-counts" not in sys.argv or word.strip("0123456789,#")]


def steps(page):
    for block in re.findall(r"^```console\n(.*?)^```", page, re.MULTILINE | re.DOTALL):
        for step in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
            command, *shown = step.splitlines()
            yield command, [line for line in shown
                            if re.search(r"\d", line) and not SAMPLED.search(line)]


count = 0
for command, shown in steps(Path(sys.argv[1]).read_text()):
    output = subprocess.run(re.sub(r"--top \d+", "--top all", command), shell=True, check=True,
                            stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True).stdout
    printed = [steady(line) for line in output.splitlines()]
    for line in shown:
        if steady(line) not in printed:
            sys.exit(f"'{command}' does not print\n{line}\nbut\n{output}")
        count += 1
print(f"{count} lines are as the page shows")
