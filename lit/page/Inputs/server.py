"""Goes through the pages of server.c. The second argument is its folder of profiles."""

import sys

from browser import SHOWN, report, same, shows, started

FOLDER = sys.argv[2]
TEXTS = {one["rule"]: one["text"] for one in report()["findings"]}
HOT = "for (unsigned I = 0; I < 1000000; ++I) Sink = Sink + (I < 7); /* </script> */"

with started() as page:
    page.open()
    same(page.texts(".findings a"), list(TEXTS.values()))
    page.click(".findings a", TEXTS["hot_line"])
    same(page.texts(".listing .marked pre"), ["  " + HOT])
    page.back()

    page.click(".findings a", TEXTS["contended_lock"])
    [lock] = page.table("Locks")
    same((lock["lock"], lock["acquired"], lock["contended"]), ("Table", "2", "1"))
    same([row["call path"] for row in page.table("Held by")], ["main > serve > rebuild"])
    same([row["call path"] for row in page.table("Waiters")], ["lookUp"])

    page.click("nav a", "Latency")
    same([(row["function"], row["calls"]) for row in page.table("Latency")], [("serve", "100")])
    shows(page.table("Latency")[0]["mean"], report()["latencies"][0]["total_ns"] / 100)
    slowest = page.table("Histogram")[-1]
    assert slowest["calls"] == "1" and float(slowest["of time"].rstrip("%")) > 50, slowest
    same(sum(int(row["calls"]) for row in page.table("Histogram")), 100)
    assert page.table("The slowest calls")[0]["was in"].startswith("serve > rebuild")

    page.click("nav a", "I/O")
    page.click(f"{SHOWN} th button", "written")
    page.click(f"{SHOWN} a", "/dev/null")
    same(page.texts(f"{SHOWN} th[aria-sort]"), ["written"])
    same([(row["call path"], row["calls"], row["written"]) for row in page.table("Call paths")],
         [("main > serve > reply > write", "100", "500 B")])

    page.click("nav a", "Flame graph")
    page.click(".choice button", "CPU time")
    page.find(".flame div", "mix [inlined]")
    page.click(".choice button", "Waiting")
    page.click(f"{SHOWN} option", "All threads")
    page.find(".flame div", "lookUp")

    page.open("--no-source")
    assert "I < 7" not in page.driver.execute_script("return JSON.stringify(profile)")
    page.click("nav a", "Source")
    same(page.table("Hot lines")[0]["function"], "rebuild")
    page.check_fits_a_phone()

    # The two old runs count by their mean.
    page.open(f"{FOLDER}/old", FOLDER, command="diff")
    changes = {row["function"]: row for row in page.table("Changes")}
    same((changes["rebuild"]["status"], changes["reply"]["calls change"]), ("added", "+100%"))
    page.click("nav a", "Flame graph of changes")
    page.click(".choice button", "Calls")
    same(page.point(".flame div", "reply")[2], "was 100 (+100%)")
    page.check_fits_a_phone()
