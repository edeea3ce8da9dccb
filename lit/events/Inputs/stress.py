"""Runs stress.c with seeded settings, reads it as it runs, kills it, and checks each report."""

import argparse
import json
import os
import random
import shutil
import subprocess
from collections import defaultdict

WRITERS = 6


def check(tally, cells):
    """Returns how many events there are."""
    report = json.loads(subprocess.check_output([tally, "report", "--events", "--format", "json"]))
    numbers = defaultdict(list)
    for event in report["events"]:
        source, number = map(int, event["text"].split()[:2])
        text = [chr(ord("a") + number % 26) * (number % 200)] if number % 3 == 0 else []
        assert event["text"] == " ".join([str(source), str(number), *text, str(number * 7)]), event
        numbers[event["tid"], source].append(number)
    for seen in numbers.values():
        assert seen == sorted(set(seen)), seen
    assert len(report["events"]) <= WRITERS * cells
    at_least = sum(seen[-1] + 1 for seen in numbers.values())
    assert len(report["events"]) + report["events_overwritten"] >= at_least
    return len(report["events"])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tally")
    parser.add_argument("program")
    for name in ["--seed", "--runs", "--reads"]:
        parser.add_argument(name, type=int, required=True)
    options = parser.parse_args()
    choices = random.Random(options.seed)
    checked = 0
    for run in range(options.runs):
        cells = choices.choice([16, 64, 256])
        burst = choices.randrange(cells, 2 * cells) if run % 2 else choices.randrange(1, 4)
        shutil.rmtree(os.environ["TALLY_OUTPUT"], ignore_errors=True)
        with subprocess.Popen([options.program, str(burst)], stdout=subprocess.PIPE,
                              env=os.environ | {"TALLY_EVENTS": str(cells)}) as writer:
            try:
                writer.stdout.read()
                checked += sum(check(options.tally, cells) for _ in range(options.reads))
            finally:
                writer.kill()
        left = check(options.tally, cells)
        assert left >= WRITERS
        checked += left
    print(checked, "events were whole")


main()
