"""Usage: rows.py TALLY KEY [--check EXPR]... [ARGUMENTS OF `tally report`]

Prints a line for each row of one list in the JSON report, and indented lines for its inner lists:

    name=A kind=mutex acquired=3 ...
      holders symbol=hold path=main>hold ns=5012345 ...

KEY may lead through objects, as memory.heap.sites does. Each --check is a Python expression that
must be true. It can use `report`, `rows`, and row(TEXT), the first row with a text that ends so.
"""

import argparse
import json
import subprocess
import sys
from typing import Any

Row = dict[str, Any]


def is_table(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(item, dict) for item in value)


def show(row: Row, start: str, indent: str) -> None:
    fields = [f"{key}={'>'.join(value) if isinstance(value, list) else value}"
              for key, value in row.items() if not is_table(value) and not isinstance(value, dict)]
    print(start + " ".join(fields))
    for key, value in row.items():
        for inner in value if is_table(value) else [value] if isinstance(value, dict) else []:
            show(inner, f"{indent}  {key} ", indent + "  ")


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__, allow_abbrev=False)
    parser.add_argument("--check", action="append", default=[])
    options, arguments = parser.parse_known_args(sys.argv[3:])
    command = [sys.argv[1], "report", "--format", "json", *arguments]
    rows = report = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
    for key in sys.argv[2].split("."):
        rows = rows[key]
    for one in rows:
        show(one, "", "")

    def row(text: str) -> Row:
        return next(one for one in rows
                    if any(isinstance(value, str) and value.endswith(text)
                           for value in one.values()))

    for expression in options.check:
        if not eval(expression, {"report": report, "rows": rows, "row": row}):
            sys.exit(f"rows: false: {expression}\n{json.dumps(rows, indent=1)}")


if __name__ == "__main__":
    main()
