"""Usage: facts.py TALLY [--check EXPR]... [ARGUMENTS OF `tally report`]

Prints a report as sorted one-line facts for FileCheck, and fails if the report does not add up.

    function SYMBOL calls=N child_calls=N native=0|1 estimated=0|1 file=BASENAME line=N
    kinds direct=N virtual=N indirect=N native=N special=N
    path main > f > g calls=N
    process ended=HOW
    site CALLER -> CALLEE KIND calls=N line=N
    thread NAME SYMBOL calls=N
    threads count=N

Each --check is a Python expression that must be true. It can use `report`, the whole JSON;
`wall`, the threads' wall time; total(X), self(X), calls(X), cpu(X), total_cpu(X) and blocked(X),
where X is a symbol or a path such as "main > f"; and row(SYMBOL), a function's JSON.
--timers-off says that the program switches timers off, so that CPU time may exceed self time.
Times are in nanoseconds: --check 'total("f") >= 20e6'.
"""

import argparse
import json
import os
import subprocess
import sys

KINDS = ["direct", "virtual", "indirect", "native", "special"]


def named_paths(report):
    """Returns each row of the call tree with its name, such as "main > f"."""
    rows = {row["id"]: row for row in report["paths"]}

    def name(row):
        symbols = [row["symbol"]]
        while row["parent"] is not None:
            row = rows[row["parent"]]
            symbols.append(row["symbol"])
        return " > ".join(reversed(symbols))

    return [(name(row), row) for row in rows.values()]


def wall_time(report):
    return sum(thread["wall_ns"] for thread in report["threads"])


def counted(rows):
    """Leaves out what only samples saw, which differs from run to run."""
    return [row for row in rows if row["calls"] is not None]


def facts(report):
    for row in counted(report["functions"]):
        yield (
            f"function {row['symbol']} calls={row['calls']} child_calls={row['child_calls']}"
            f" native={row['native']:d} estimated={row['estimated']:d}"
            f" file={os.path.basename(row['file'] or '')} line={row['line'] or 0}"
        )
    yield "kinds " + " ".join(f"{kind}={report['call_kinds'][kind]}" for kind in KINDS)
    for name, row in named_paths(report):
        if row["calls"] is not None:
            yield f"path {name} calls={row['calls']}"
    for process in report["processes"]:
        yield f"process ended={process['ended']}"
    for site in report["sites"]:
        yield (
            f"site {site['caller']} -> {site['callee']} {site['kind']}"
            f" calls={site['calls']} line={site['line'] or 0}"
        )
    for thread in report["threads"]:
        for row in counted(thread["functions"]):
            yield f"thread {thread['name']} {row['symbol']} calls={row['calls']}"
    yield f"threads count={len(report['threads'])}"


def broken_invariants(report):
    wall = wall_time(report)
    self_time = sum(row["self_ns"] for row in report["functions"])
    is_timed = all(process["timing"] != "off" for process in report["processes"])
    if is_timed and abs(self_time - wall) > 0.02 * wall + 1e6:
        yield f"self times add up to {self_time} ns, but the threads ran for {wall} ns"

    thread_rows = [row for thread in report["threads"] for row in thread["functions"]]
    for row in report["functions"] + report["paths"] + thread_rows:
        if not 0 <= row["self_ns"] <= row["total_ns"]:
            yield f"{row['symbol']} has self time {row['self_ns']} and total {row['total_ns']}"

    if "cpu_ns" in report["processes"][0]:
        for key in ["cpu_ns", "runnable_ns", "blocked_ns"]:
            of_threads = sum(thread[key] or 0 for thread in report["threads"])
            of_functions = sum(row[key] for row in report["functions"])
            if is_timed and of_functions != of_threads:
                yield f"the functions have {key}={of_functions}, but the threads {of_threads}"
        for row in report["functions"] + report["paths"]:
            if row["cpu_ns"] > row["total_cpu_ns"]:
                yield f"{row['symbol']} has more CPU time of its own than with its callees"

    for kind in KINDS:
        at_sites = sum(site["calls"] for site in report["sites"] if site["kind"] == kind)
        if at_sites != (report["call_kinds"][kind] or 0):
            yield f"{report['call_kinds'][kind]} calls are {kind}, but the sites have {at_sites}"


def rows_that_outran_the_clock(report):
    """The kernel's clock and Tally's are not read at the same moments, hence the slack."""
    if all(process["timing"] != "off" for process in report["processes"]):
        for row in report["functions"]:
            if (row.get("cpu_ns") or 0) > 1.02 * row["self_ns"] + 0.01 * wall_time(report) + 1e6:
                yield f"{row['symbol']} ran for {row['cpu_ns']} ns of its {row['self_ns']} ns"


def failed_checks(report, expressions):
    functions = [(row["symbol"], row) for row in report["functions"]]
    paths = named_paths(report)
    seen = []

    def figure(key):
        def look_up(name):
            rows = [row for known, row in (paths if " > " in name else functions) if known == name]
            if not rows:
                sys.exit(f"facts: the report has no '{name}'")
            value = sum(row[key] for row in rows)
            seen.append(f"{name}: {key}={value}")
            return value

        return look_up

    names = {"total": figure("total_ns"), "self": figure("self_ns"), "calls": figure("calls")}
    names.update(cpu=figure("cpu_ns"), total_cpu=figure("total_cpu_ns"))
    names.update(blocked=figure("blocked_ns"))
    names.update(report=report, wall=wall_time(report), row=dict(functions).get)
    for expression in expressions:
        seen.clear()
        if not eval(expression, names):
            yield f"false: {expression} ({', '.join(seen)})"


def main():
    parser = argparse.ArgumentParser(usage=__doc__, allow_abbrev=False)
    parser.add_argument("--check", action="append", default=[])
    parser.add_argument("--timers-off", action="store_true")
    options, arguments = parser.parse_known_args(sys.argv[2:])

    command = [sys.argv[1], "report", "--format", "json", *arguments]
    command += [] if "--lines" in arguments else ["--tree"]
    result = subprocess.run(command, stdout=subprocess.PIPE, check=False)
    if result.returncode != 0:
        sys.exit(result.returncode)

    report = {"paths": [], **json.loads(result.stdout)}
    print("\n".join(sorted(facts(report))))
    faults = [*broken_invariants(report), *failed_checks(report, options.check)]
    faults += [] if options.timers_off else rows_that_outran_the_clock(report)
    if faults:
        sys.exit("\n".join(f"facts: {fault}" for fault in faults))


if __name__ == "__main__":
    main()
