"""Goes through the page of crash.c."""

import re

from browser import SHOWN, report, same, started

with started() as page:
    page.open()
    page.click(".findings a")
    assert re.fullmatch(r"Process \d+ crashed in ... > layer5 > layer6 > layer7 > parse, with "
                        r'signal 11 .*, on thread \d "loader" .*', page.texts(".findings a")[0])
    same(page.focused().get_attribute("data-card"), "Last seen")
    rows = page.table("Last seen")
    same(len(rows), 8)
    assert re.search(r'"loader" .*crashed$', rows[0]["thread"]), rows[0]
    same(rows[0]["call path"], " > ".join(["load", *(f"layer{n}" for n in range(1, 8)), "parse"]))
    same(page.texts(".tag.alarm"), ["crashed"])
    assert page.table("Out of memory")[0]["call path"].startswith("main > overreach")

    page.click("nav a", "Memory")
    line = page.table("Lines that hold the heap")[0]
    same((line["function"], line["through"], line["live"]), ("leak", "take", "1.00 MiB"))
    holder = page.table("Paths that hold the heap")[0]
    same((holder["call path"], holder["live"]), ("main > leak > take", "1.00 MiB"))

    page.click("nav a", "Values")
    same([(row["min"], row["max"]) for row in page.table("Values")],
         [("-12,345.678", "-12,345.588")])

    page.click("nav a", "Events")
    last = page.table("Events")[0]
    same(last["event"], "The process was ended by signal 11 (Segmentation fault)")
    page.click(f"{SHOWN} p a", f"Show only {last['thread']}, which got the signal")
    same([row["event"] for row in page.table("Events")], [last["event"], "about to parse"])
    page.click(f"{SHOWN} option", "All threads")
    page.click(f"{SHOWN} input")
    page.press(str(report()["processes"][0]["pid"]))
    same({row["event"] for row in page.table("Events")}, {"busy"})
    page.check_fits_a_phone()
