"""Usage: agrees.py TALLY TOP. Prints where the manual under TOP and the product disagree."""

import re
import subprocess
import sys
from pathlib import Path

tally, top = sys.argv[1], Path(sys.argv[2])
pages = {page: page.read_text() for page in [top / "README.md", *top.glob("docs/*.md")]}
reference = pages[top / "docs/options.md"]
OPTION = r"(?<![\w-])--[a-z][a-z-]*"


def output(*command):
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def compare(what, real, documented):
    for name in sorted(real ^ documented):
        print(f"{what}: {name} is {'not in the reference' if name in real else 'not real'}")


def options_in_help(*command):
    # Later versions of CLI11 put long options in a column of their own.
    found = re.findall(rf"^  (?:-\w, *| {{8}})?({OPTION})", output(*command), re.MULTILINE)
    return set(found) - {"--help"}


commands = set(re.findall(r"^  ([a-z]+)  ", output(tally, "help"), re.MULTILINE)) - {"help"}
options = {command: options_in_help(tally, "help", command) for command in commands}
rows = re.findall(r"^\| (`-.*?) \| (.*?) \|", reference, re.MULTILINE)

compare("commands", commands, set(re.findall(r"^\| `tally (\w+)", reference, re.MULTILINE)))
for command, real in options.items():
    compare(command, real, {option for names, users in rows if command in users.split(", ")
                            for option in re.findall(OPTION, names)})
compare("wrappers", options_in_help(f"{tally}-cc", "--tally-help"),
        set(re.findall(r"^\| `(--tally-[a-z-]+)", reference, re.MULTILINE)))
compare("variables",
        set(re.findall(r'"(TALLY_[A-Z_]+)"', (top / "rt/store/settings.cpp").read_text())),
        set(re.findall(r"^\| `(TALLY_\w+)`", reference, re.MULTILINE)))

for page, text in pages.items():
    for command, rest in re.findall(r"\btally (\w+)((?: (?!-- )[^\s`|;#&]+)*)", text):
        for option in set(re.findall(OPTION, rest)) - options.get(command, set()):
            print(f"{page.name}: tally {command} has no {option}")
    for name, anchor in re.findall(r"\]\(([^):#]*)#?([^):]*)\)", text):
        target = page.parent / name if name else page
        headings = re.findall(r"^#+ (.*)", pages.get(target, ""), re.MULTILINE)
        anchors = {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in headings}
        if not target.exists() or anchor and anchor not in anchors:
            print(f"{page.name}: the link to {name}#{anchor} is dead")
    if page.name != "README.md" and f"(docs/{page.name})" not in pages[top / "README.md"]:
        print(f"{page.name}: the README does not list it")
print(f"checked {len(commands)} commands and {len(pages)} pages")
