"""Builds random programs, runs each, and holds Tally's counts equal to the program's own.

The report must also add up. The seed picks TALLY_TIMING and whether memory is short. The sources,
and the profile of each seed that fails, stay in the folder.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

from generate import KINDS, Program, write_sources

INPUTS = Path(__file__).resolve().parent
TIMINGS = ["adaptive", "exact", "off"]

sys.path.append(str(INPUTS.parents[1] / "Inputs"))

from facts import broken_invariants  # noqa: E402


def build(options, programs):
    native, executable = options.folder / "native.o", options.folder / "programs"
    subprocess.run([options.clangxx, "-O2", "-c", INPUTS / "native.cpp", "-o", native], check=True)
    sources = write_sources(programs, options.folder)
    command = [options.tally.with_name("tally-c++"), *options.flags, "-w", "-pthread", "-I", INPUTS]
    objects = [source.with_suffix(".o") for source in sources]
    for index, (source, output) in enumerate(zip(sources, objects)):
        is_light = options.probes == "light" or (options.probes == "mixed" and index != 1)
        form = ["--tally-light"] if is_light else []
        subprocess.run([*command, *form, "-c", source, "-o", output], check=True)
    subprocess.run([*command, *objects, native, "-o", executable], check=True)
    return executable


def settings_of(seed):
    settings = {"TALLY_TIMING": TIMINGS[seed % len(TIMINGS)]}
    if seed % 4 == 0:
        settings["TALLY_MEMORY_LIMIT"] = "64K"
    return settings


def own_counts(program, output, is_light):
    """Light probes know neither the path of a call, nor who has made a callback."""
    counts = Counter()
    for line in output.splitlines():
        caller, callee, kind, calls = map(int, line.split())
        caller, callee, kind = program.names[caller], program.names[callee], KINDS[kind]
        caller = "" if is_light and kind == "callback" else caller
        counts[f"{kind} {caller} -> {callee}"] += calls
        counts[f"function {callee}"] += calls
        counts[f"paths to {callee}"] += 0 if is_light else calls
        if kind != "callback":
            counts[f"kind {kind}"] += calls
    return counts


def tally_counts(report, is_light):
    # Without its parameters, a name also covers the copies that the optimiser specialises.
    names = {row["symbol"]: row["name"].split("(")[0] for row in report["functions"]}
    counts = Counter({f"kind {kind}": calls for kind, calls in report["call_kinds"].items()})
    for row in report["functions"]:
        counts[f"function {names[row['symbol']]}"] += row["calls"] or 0
    for row in [] if is_light else report["paths"]:
        counts[f"paths to {names[row['symbol']]}"] += row["calls"] or 0
    for row in report["sites"] + report["callbacks"]:
        caller, callee = (names.get(row[end], row[end]) for end in ("caller", "callee"))
        caller = "" if is_light and "kind" not in row else caller
        counts[f"{row.get('kind', 'callback')} {caller} -> {callee}"] += row["calls"] or 0
    return counts


def faults_of(program, command, options, seen):
    """Runs one program, and adds to `seen` what it exercised."""
    profiles = options.folder / program.space
    shutil.rmtree(profiles, ignore_errors=True)
    environment = {**os.environ, **settings_of(program.seed), "TALLY_OUTPUT": str(profiles)}
    run = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=60)
    if run.returncode != 0 or run.stderr:
        return [f"ended with {run.returncode}: {run.stderr}"]
    command = [options.tally, "report", "--format", "json", "--tree", profiles]
    report = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)

    is_light = options.probes != "full"
    own, tally = own_counts(program, run.stdout, is_light), tally_counts(report, is_light)
    is_cut = report["processes"][0]["paths_cut"]
    is_hot = not is_cut and any(row["estimated"] for row in report["functions"])
    seen.update(calls=sum(report["call_kinds"].values()), cut=int(is_cut), hot=int(is_hot))
    faults = [
        f"{key}: the program counted {own[key]}, Tally {tally[key]}"
        for key in sorted(own.keys() | tally.keys())
        if own[key] != tally[key]
    ]
    faults += broken_invariants(report)
    if not faults:
        shutil.rmtree(profiles)
    return faults


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--probes", choices=["full", "light", "mixed"], default="full")
    parser.add_argument("tally", type=Path, help="the tally command, with the wrappers beside it")
    parser.add_argument("clangxx", help="the compiler of the code without probes")
    parser.add_argument("folder", type=Path)
    parser.add_argument("first", type=int, help="the first seed")
    parser.add_argument("count", type=int, help="how many seeds")
    parser.add_argument("flags", nargs=argparse.REMAINDER, help="for the compiler")
    options = parser.parse_args()

    options.folder.mkdir(parents=True, exist_ok=True)
    programs = [Program(options.first + index) for index in range(options.count)]
    executable = build(options, programs)
    seen = Counter(programs=len(programs), failed=0)
    for index, program in enumerate(programs):
        command = [str(executable), str(index)]
        if faults := faults_of(program, command, options, seen):
            seen["failed"] += 1
            settings = [f"{name}={value}" for name, value in settings_of(program.seed).items()]
            print(f"seed {program.seed}: {' '.join(settings + command)}", *faults, sep="\n  ")
    print(*(f"{name}={value}" for name, value in seen.items()))
    sys.exit(seen["failed"] != 0)


if __name__ == "__main__":
    main()
