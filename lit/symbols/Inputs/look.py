"""Usage: look.py TALLY [LIBRARY PATTERN [OTHER]]

Has ./spin spend its time on the first instruction whose disassembly matches PATTERN, in LIBRARY or
else in OTHER, and prints what the report says of it. With no LIBRARY, it reports on the last run
again. Only GNU's objdump, which $OBJDUMP may name, knows some kinds of PLT.
"""

import json
import os
import re
import signal
import subprocess
import sys


def output_of(*command: str) -> str:
    return subprocess.run(command, check=True, text=True, stdout=subprocess.PIPE).stdout


def spin(library: str, pattern: str, other: str = "") -> None:
    objdump = os.environ.get("OBJDUMP", "llvm-objdump")
    code = output_of(objdump, "-d", "--no-show-raw-insn", other or library).splitlines()
    address = next(re.split("[ :]", line.strip())[0] for line in code if re.search(pattern, line))
    if subprocess.call(["./spin", os.path.abspath(library), address]) != signal.SIGVTALRM:
        sys.exit("look: the program could not spin there")


def place(row: dict[str, str]) -> str:
    return f"{os.path.basename(row['file'])}:{row['line']}"


def main() -> None:
    if sys.argv[2:]:
        spin(*sys.argv[2:])
    report = json.loads(output_of(sys.argv[1], "report", "--lines", "--format", "json"))
    hottest = max(report["lines"], key=lambda row: int(row["samples"]))
    function = next(row for row in report["functions"] if row["symbol"] == hottest["symbol"])
    words = [hottest["symbol"]]
    if hottest["line"]:
        words.append(f"defined {place(function)}")
        below = [row for row in report["inlined"] if row["symbol"] == hottest["symbol"]]
        while below := [row for row in report["inlined"]
                        if below and row["parent"] == below[0]["id"]]:
            words.append(f"| {place(below[0])} {below[0]['symbol']}")
        words.append(f"| {place(hottest)} | {hottest['source']}")
    print(*words)
    library = function["library"]
    print(next((note for note in report["notes"] if library in note), "nothing is lacking"))


if __name__ == "__main__":
    main()
