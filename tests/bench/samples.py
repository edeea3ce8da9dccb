"""How true CPU times and lines are, taking perf as right, and how long --lines takes."""

import json
import os
import shutil
import subprocess
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from accuracy import PERF, Weights, first_names, misplaced, perf_samples
from builds import PLAIN, TALLY, Program, Way, Workshop
from report import cost_of
from tables import medians, print_table

SECONDS = 10  # a program's rounds take about one
DEBUG_BYTES = 100 * 10**6
CLASSES_PER_UNIT = 8


def cpu_times(shop: Workshop, program: Program, build: str) -> Weights:
    """Of the program's own functions in the last run."""
    times: Weights = Counter()
    library = shop.binary(program, build).name
    for row in json.loads(shop.output_of(shop.tally, "report", "--format", "json"))["functions"]:
        if not row["native"] or (row["library"] == library and "@plt" not in row["symbol"]):
            times[row["symbol"]] += row["cpu_ns"]
    return times


def measure_functions(shop: Workshop, programs: Sequence[Program], _: int) -> None:
    preloaded = Way("tally run", PLAIN.build, prefix=(str(shop.tally), "run", "--"))
    results = {}
    for program in programs:
        rounds = program.rounds * SECONDS
        truth = perf_samples(shop, program, rounds)
        others = [perf_samples(shop, program, rounds)]
        for way in (TALLY, preloaded):
            shop.run(program, way, rounds)
            others.append(cpu_times(shop, program, way.build))
        names = first_names(shop, program)
        results[program.name] = [misplaced(truth, other, names) for other in others]
    results["worst"] = [max(column) for column in zip(*results.values())]
    print_table("CPU time given to the wrong function, against perf on the plain binary "
                "(target: 12%)", ["program", "perf again", "Tally", "tally run, no probes"],
                [[name, *(f"{share:.1%}" for share in row)] for name, row in results.items()])


def file_offsets(shop: Workshop, binary: Path) -> int:
    """What turns an offset in the binary's code into its address."""
    for line in shop.output_of("readelf", "--wide", "--segments", binary).splitlines():
        if line.split()[:1] == ["LOAD"] and " E " in line:
            return int(line.split()[2], 16) - int(line.split()[1], 16)
    raise SystemExit(f"bench: error: '{binary}' has no code")


def perf_lines(shop: Workshop, program: Program) -> Weights:
    """Of the last run. perf's own look-up of lines takes minutes, so llvm-symbolizer does it."""
    binary = shop.binary(program, TALLY.build)
    addresses: Weights = Counter()
    shift = 0
    for line in shop.output_of("perf", "script", "--input", "perf.data", "--show-mmap-events",
                               "--fields", "ip,dso").splitlines():
        if "PERF_RECORD_MMAP" in line and line.endswith(f" r-xp {binary}"):
            start, _, offset = line.split("[", 1)[1].split()[:3]
            shift = int(offset, 16) + file_offsets(shop, binary) - int(start.split("(")[0], 16)
        elif line.endswith(f"({binary})"):
            addresses[hex(int(line.split()[0], 16) + shift)] += 1
    symbolizer = shop.clang.resolve().with_name("llvm-symbolizer")
    places = subprocess.run([symbolizer, "--output-style=JSON", f"--obj={binary}"], check=True,
                            input="\n".join(addresses), text=True, stdout=subprocess.PIPE).stdout
    lines: Weights = Counter()
    for count, place in zip(addresses.values(), places.splitlines()):
        innermost = json.loads(place)["Symbol"][0]
        if innermost["Line"]:
            lines[f"{os.path.basename(innermost['FileName'])}:{innermost['Line']}"] += count
    return lines


def tally_lines(shop: Workshop, program: Program) -> Weights:
    """Of the last run, in the program's own code."""
    own = cpu_times(shop, program, TALLY.build)
    lines: Weights = Counter()
    report = shop.output_of(shop.tally, "report", "--lines", "--format", "json")
    for row in json.loads(report)["lines"]:
        if row["line"] and row["symbol"] in own:
            lines[f"{os.path.basename(row['file'])}:{row['line']}"] += row["cpu_ns"]
    return lines


def measure_lines(shop: Workshop, programs: Sequence[Program], _: int) -> None:
    results = []
    for program in programs:
        rounds = program.rounds * SECONDS
        shop.run(program, TALLY, rounds)
        ours = tally_lines(shop, program)
        theirs = []
        for rate in ("4000", "4000", "250"):
            prefix = tuple(rate if word == "4000" else word for word in PERF.prefix)
            shop.run(program, Way("perf", TALLY.build, prefix=prefix), rounds)
            theirs.append(perf_lines(shop, program))
        again, slower, tally = (misplaced(theirs[0], other, {}) for other in (*theirs[1:], ours))
        results.append([program.name, f"{again:.1%}", f"{slower:.1%}", f"{tally:.1%}",
                        f"{100 * (tally - again):.1f}"])
    print_table("CPU time given to the wrong line, against perf on the same binary (target: 5 "
                "points over perf again)",
                ["program", "perf again", "perf at 250 Hz", "Tally", "points over"], results)


def write_large_program(shop: Workshop) -> Program:
    """Copies of one unit full of templates, which all run, until the debug information is large."""
    folder = shop.folder / "large"
    program = Program("large", ())
    if (shop.folder / "large.plain").exists():
        return program
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    classes = range(CLASSES_PER_UNIT)
    (folder / "unit.cpp").write_text("\n".join([
        "#include <map>", "#include <vector>", "extern std::vector<long (*)()> &all();",
        "namespace {", "template <int N> struct Item { long Value; };",
        "template <int N> long fill() {", "  std::map<int, std::vector<Item<N>>> Items;",
        "  for (int I = 0; I < 2000; ++I)", "    Items[I * 7 % 50].push_back({I});",
        "  return Items.size();", "}",
        "long run() { return " + " + ".join(f"fill<{index}>()" for index in classes) + "; }",
        "int Added = (all().push_back(run), 0);", "}", ""]))
    (folder / "main.cpp").write_text("\n".join([
        "#include <ctime>", "#include <vector>",
        "std::vector<long (*)()> &all() { static std::vector<long (*)()> All; return All; }",
        "int main() { while (clock() < 3 * CLOCKS_PER_SEC) for (auto Run : all()) Run(); }", ""]))
    compiler = f"{shop.clang}++"
    subprocess.run([compiler, "-O2", "-g", "-c", "unit.cpp"], cwd=folder, check=True)
    sizes = [line.split() for line in shop.output_of("size", "-A", folder / "unit.o").splitlines()]
    # The linker keeps one copy of equal strings.
    debug_bytes = sum(int(row[1]) for row in sizes
                      if row and row[0].startswith(".debug") and row[0] != ".debug_str")
    copies = [f"copy{index}.o" for index in range(DEBUG_BYTES // debug_bytes + 1)]
    for name in copies:
        os.link(folder / "unit.o", folder / name)
    subprocess.run([compiler, "-O2", "-g", "main.cpp", *copies, "-o", "../large.plain"],
                   cwd=folder, check=True)
    shutil.rmtree(folder)
    return program


def measure_large(shop: Workshop, _: Sequence[Program], repeats: int) -> None:
    program = write_large_program(shop)
    shop.run(program, Way("tally run", PLAIN.build, prefix=(str(shop.tally), "run", "--")))
    if "unit.cpp" not in shop.output_of(shop.tally, "report", "--lines", "--top", "all"):
        raise SystemExit("bench: error: the report has no lines")
    commands = [("report",), ("report", "--lines")]
    costs = [medians([cost_of(shop, command) for _ in range(repeats)]) for command in commands]
    print_table("A binary with 100 MB of debug information, all of whose units ran (target: 3 s)",
                ["tally", "seconds", "MiB"],
                [[" ".join(command), f"{seconds:.2f}", f"{mebibytes:.0f}"]
                 for command, (seconds, mebibytes) in zip(commands, costs)])
