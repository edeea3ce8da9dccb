"""Usage: check.py TALLY READER

Exports the newest run, has READER take it in, and fails unless every function has the figures that
`tally report` gives it. Prints the functions' names, as the reader has them, with their calls.
"""

import collections
import html
import json
import os
import pathlib
import re
import subprocess
import sys
import tempfile
import xml.etree.ElementTree

TALLY, READER = sys.argv[1:]
SCRATCH = tempfile.TemporaryDirectory()


def output_of(*command, **more):
    done = subprocess.run(command, check=True, capture_output=True, text=True, **more)
    assert command[0] == TALLY or not done.stderr, done.stderr
    return done.stdout


def export(name, *options):
    path = pathlib.Path(SCRATCH.name, name)
    output_of(TALLY, "export", "--format", name, "-o", path, *options)
    return path


def report(*options):
    return json.loads(output_of(TALLY, "report", "--format", "json", *options))


REPORT = report()
FUNCTIONS = REPORT["functions"]
# A function that only a sample has met has no count.
ALL_CALLS = sum(row["calls"] or 0 for row in FUNCTIONS)


def expect(keys, found, functions=FUNCTIONS):
    """Formats respell names, so the functions are compared as a bag of figures."""
    wanted = sorted(tuple(row[key] or 0 for key in keys) for row in functions)
    found = sorted(map(tuple, found))
    assert [row for row in found if any(row)] == [row for row in wanted if any(row)], \
        (keys, found, wanted)


def add_up(stacks):
    """The self and total weight of each name, from pairs of a stack and its weight."""
    sums = collections.defaultdict(lambda: [0, 0])
    for stack, weight in stacks:
        sums[stack[-1]][0] += weight
        for name in set(stack):
            sums[name][1] += weight
    return sums


def pprof():
    path = export("pprof")

    def top(index, unit):
        # A sample may fall in code that is inlined in libc, which has no row in the report.
        text = output_of("go", "tool", "pprof", "-top", "-noinlines", "-nodefraction=0",
                         f"-unit={unit}",
                         *([f"-sample_index={index}"] if index else []), path,
                         env=os.environ | {"HOME": SCRATCH.name})
        rows = re.findall(r"^ *(\d+)\w* +\S+% +\S+% +(\d+)\w* +\S+% +(.*)$", text, re.M)
        return {name: (int(flat), int(total)) for flat, total, name in rows}

    expect(["self_ns", "total_ns"], top(None, "ns").values())
    expect(["alloc_bytes"], [[flat] for flat, _ in top("alloc_space", "B").values()])
    return {name: flat for name, (flat, _) in top("calls", "count").items()}


def callgrind():
    path = export("callgrind")

    def annotate(*options):
        text = output_of("callgrind_annotate", "--auto=no", "--threshold=100", "--show-percs=no",
                         "--show=time_ns,calls,alloc_space", *options, path)
        rows = re.findall(r"^ *([\d,]+) +([\d,]+) +([\d,]+) +[^:\n]*:(.*)$", text, re.M)
        return {row[3]: [int(cell.replace(",", "")) for cell in row[:3]] for row in rows}

    own = annotate()
    expect(["self_ns", "calls", "alloc_bytes"], own.values())
    totals = annotate("--inclusive=yes")
    assert totals.pop("[unprobed]")[0] == sum(row["self_ns"] for row in FUNCTIONS)
    expect(["total_ns"], [row[:1] for row in totals.values()],
           [row for row in FUNCTIONS if row["symbol"] != "[unprobed]"])
    calls = sum(map(int, re.findall(r"^calls=(\d+)", path.read_text(), re.M)))
    # The format needs a call to each function, even to one that was only sampled.
    assert 0 <= calls - ALL_CALLS <= sum(row["calls"] is None for row in report("--tree")["paths"])
    return {name: row[1] for name, row in own.items()}


def folded():
    def stacks(weight):
        lines = export("folded", "--weight", weight).read_text().splitlines()
        return [(line.rsplit(" ", 1)[0].split(";"), int(line.rsplit(" ", 1)[1])) for line in lines]

    for weight, key in [("allocations", "alloc_count"), ("bytes", "alloc_bytes"),
                        ("live-bytes", "live_bytes")]:
        expect([key], [row[:1] for row in add_up(stacks(weight)).values()])
    expect(["self_ns", "total_ns"], add_up(stacks("time")).values())
    return {name: row[0] for name, row in add_up(stacks("calls")).items()}


def flamegraph():
    picture = output_of("perl", "/usr/share/perl5/Devel/NYTProf/flamegraph.pl", "--minwidth=0",
                        export("folded", "--weight", "calls"))
    xml.etree.ElementTree.fromstring(picture)
    boxes = collections.Counter()
    for name, count in re.findall(r"<title>(.*) \(([\d,]+) samples", picture):
        boxes[html.unescape(name)] += int(count.replace(",", ""))
    assert boxes["all"] == ALL_CALLS
    return boxes


def speedscope():
    def sums_by_profile(weight):
        whole = json.loads(export("speedscope", "--weight", weight).read_text())
        names = [frame["name"] for frame in whole["shared"]["frames"]]
        for one in whole["profiles"]:
            assert one["endValue"] == sum(one["weights"])
            yield add_up(([names[frame] for frame in stack], weight)
                         for stack, weight in zip(one["samples"], one["weights"], strict=True))

    for scope, sums in zip([REPORT, *REPORT["threads"]], sums_by_profile("time"), strict=True):
        expect(["self_ns", "total_ns"], sums.values(), scope["functions"])
    return {name: row[0] for name, row in next(sums_by_profile("calls")).items()}


def speedscope_schema():
    import jsonschema

    path = pathlib.Path(os.environ["READERS"], "speedscope/dist/release/file-format-schema.json")
    schema = json.loads(path.read_text())
    for weight in ["time", "calls", "bytes"]:
        jsonschema.validate(json.loads(export("speedscope", "--weight", weight).read_text()),
                            schema)
    return {}


def devtools():
    spans = json.loads(output_of("node", pathlib.Path(__file__).with_name("read_trace.mjs"),
                                 os.environ["READERS"], export("perfetto")))
    for row in FUNCTIONS:
        own = [(stack, us) for stack, us in spans if stack[-1] == row["name"]]
        assert len(own) == (row["calls"] or 0), row
        total_ns = 1000 * sum(us for stack, us in own if row["name"] not in stack[:-1])
        # Each event and each call path is rounded to a nanosecond.
        assert not own or abs(total_ns - row["total_ns"]) <= 3 * len(spans), (total_ns, row)
    return collections.Counter(" > ".join(stack) for stack, _ in spans)


def tau_rows(path, metric):
    """Each row's calls, child calls, exclusive and inclusive value, by its name."""
    heading, legend, *lines = path.read_text().splitlines()
    count = int(heading.removesuffix(f" templated_functions_MULTI_{metric}"))
    metadata = legend.removeprefix("# Name Calls Subrs Excl Incl ProfileCalls # ")
    assert xml.etree.ElementTree.fromstring(metadata).findtext("attribute/value") == metric
    assert lines[count] == "0 aggregates"
    rows = [re.fullmatch(r'"([^"]*)" (\d+) (\d+) (\S+) (\S+) 0 GROUP="[^"]+" ', line).groups()
            for line in lines[:count]]
    assert len({row[0] for row in rows}) == count
    return {name: [int(cell.replace(".", "")) for cell in cells] for name, *cells in rows}


def tau():
    folder = export("tau")
    files = sorted((folder / "MULTI__TIME" if (folder / "MULTI__TIME").exists() else folder)
                   .iterdir())
    calls = collections.Counter()
    for thread, path in zip(REPORT["threads"], files, strict=True):
        rows = tau_rows(path, "TIME")
        root = rows.pop(".TAU application")
        assert 0 <= root[3] * 1000 - sum(row["self_ns"] for row in thread["functions"]) < 1000
        flat = {name: row for name, row in rows.items() if "=>" not in name}
        own = [row for row in thread["functions"] if row["symbol"] != "[unprobed]"]
        expect(["child_calls", "self_ns", "total_ns"], [row[1:] for row in flat.values()], own)
        # A function that was only sampled has its samples in the place of its calls.
        counted = {(row["calls"], row["total_ns"]) for row in own if row["calls"] is not None}
        assert counted <= {(row[0], row[3]) for row in flat.values()}, (counted, flat)
        paths = {tuple(name.split(" => ")): row for name, row in rows.items() if "=>" in name}
        assert all(len(stack) == 2 or stack[:-1] in paths for stack in paths)
        sums = add_up((stack[1:], row[2]) for stack, row in paths.items())
        assert sums == {name: row[2:] for name, row in flat.items()}
        calls.update({name: row[0] for name, row in flat.items()})
    return calls


for name, calls in sorted(globals()[READER]().items()):
    print(f"{name}: {calls}")
