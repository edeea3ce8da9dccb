"""Goes through the page of explore.cpp."""

import re

from browser import SHOWN, report, same, shows, started, tally
from selenium.webdriver.common.keys import Keys

ODD = "</script><img src=x onerror='alert(1)'>"
REPORT = report("--tree")
FUNCTIONS = {row["name"].removesuffix("() const"): row for row in REPORT["functions"]}


def check_overview(page):
    same(page.texts("h1"), [REPORT["processes"][0]["command"]])
    assert page.driver.title.endswith('</script><!--<script>"&amp;@profile@ - Tally')
    # There is source only if a sample has hit a line.
    same([tab for tab in page.texts("nav a") if tab != "Source"],
         ["Overview", "Flame graph", "Functions", "Call sites", "Groups", "Values", "Threads",
          "Memory", "Events"])
    for row in page.table("Who used the processors"):
        shows(row["cpu"], FUNCTIONS[row["function"]]["cpu_ns"], is_estimated=True)
    waits = [(row["function"], row["called from"]) for row in page.table("Where threads waited")]
    assert ("usleep", ODD) in waits, waits
    same({row["kind"]: row["calls"] for row in page.table("Call kinds")},
         {kind: f"{calls:,}" for kind, calls in REPORT["call_kinds"].items()})
    shows(page.facts(".tiles")["Wall time"], REPORT["processes"][0]["wall_ns"])
    same(page.facts('[data-card="The run"]')["host"], REPORT["processes"][0]["host"])
    assert "Mike Bostock" in page.texts("footer pre")[0]


def check_function_table(page):
    page.click("nav a", "Functions")
    rows = page.table("Functions")
    same([row["function"] for row in rows], list(FUNCTIONS))
    text = re.sub(" +", " ", tally("report", "--top", "all", "--sort", "self"))
    for row, expected in zip(rows, FUNCTIONS.values()):
        shows(row["calls"] or "0", expected["calls"] or 0)
        shows(row["total"], expected["total_ns"], expected["total_estimated"])
        shows(row["allocated"], expected["alloc_bytes"])
        if "cpu" in expected["metrics"]:
            shows(row["total cpu"].lstrip(">"), expected["metrics"]["cpu"]["total"])
            same(row["total cpu"][0] != ">", expected["metrics"]["cpu"]["total_complete"])
        # The text report has the same digits and marks.
        assert f"{row['self%']} {row['self']} " in text, (row, text)
    assert any(row["self"].startswith("~") for row in rows)

    page.click(f"{SHOWN} th button", "calls")
    same([row["calls"] for row in page.table("Functions")[:2]], ["300,000", "100,000"])
    page.press(Keys.ENTER)
    same(page.table("Functions")[-1]["calls"], "300,000")


def check_one_function(page):
    page.press("/", "PAIN")
    same([row["function"] for row in page.table("Functions")], ["paint"])
    page.click(f"{SHOWN} tbody td:nth-child(3)")
    same(page.texts("aside h2"), ["paint"])
    around = report("--function", "paint")["selected"][0]
    for card, key in [("Called by", "callers"), ("Calls to", "callees")]:
        same(len(page.table(card)), 2)
        for row, expected in zip(page.table(card), around[key]):
            assert expected["name"].startswith(row["function"])
            same([row["kind"]], expected["kinds"])
            shows(row["calls"], expected["calls"])
            shows(row["total"], expected["total_ns"], expected["total_estimated"])
    same([tuple(row.values()) for row in page.table("Targets")],
         [("Circle::draw", "75.0%", "300,000"), ("Square::draw", "25.0%", "100,000")])

    page.click("aside a", "main")
    page.click("aside a", "<b>nap")
    page.click("aside a", ODD)
    same(page.texts("aside h2"), [ODD])
    page.back()
    same(page.texts("aside h2"), ["<b>nap"])


def check_keyboard(page):
    page.driver.execute_script("location.hash = 'functions'")
    page.settle()
    page.find(f"{SHOWN} tbody a").send_keys(Keys.DOWN)
    name = page.focused().text
    page.press(Keys.ENTER, Keys.TAB)
    same((page.texts("aside h2"), page.focused().text), ([name], "Close"))
    page.press(Keys.ESCAPE)
    same((page.texts("aside h2"), page.focused().text), ([], name))


def check_sites(page):
    page.click("nav a", "Call sites")
    page.click(f"{SHOWN} option", "virtual")
    same([(row["caller"], row["callee"], row["targets"], row["calls"])
          for row in page.table("Call sites")],
         [("paint", "Circle::draw", "2 (75.0% to this)", "400,000")])
    page.click(f"{SHOWN} option", "virtual with one target")
    same(page.table("Call sites"), [])
    page.click("nav a", "Overview")


def check_address(page):
    page.driver.execute_script("location.hash = 'flame/find/100%'")
    page.settle()
    page.click(".choice button", "Calls")
    page.click(".choice button", "Bottom-up")
    whole = page.texts(".flame div")
    page.click(".flame div", "Square::draw")
    zoomed = page.texts(".flame div")
    page.back()
    same(page.texts(".flame div"), whole)
    page.click(".flame div", "Square::draw")
    page.press("/", "worker")
    page.reload()
    same((page.texts(".flame div"), page.texts(".flame .match")), (zoomed, ["worker"]))
    page.click(".status button", "Zoom out")
    same(page.focused(), page.find(".flame"))


def check_narrow_screen(page):
    page.resize(390)
    page.click(".flame div", "Circle::draw")
    button = page.find(".status button").rect
    assert button["x"] + button["width"] <= 390 and page.find(".status a").rect["width"] > 80
    page.check_fits_a_phone()


def frame_width(page, name):
    return page.find(".flame div", name).rect["width"] / page.find(".flame").rect["width"]


def check_flame_graph(page):
    page.press("2")
    page.click(f"{SHOWN} option", "All threads")
    main = next(path for path in REPORT["paths"] if path["name"] == "main")
    whole = sum(thread["wall_ns"] for thread in REPORT["threads"])
    assert abs(frame_width(page, "main") - main["total_ns"] / whole) < 0.002
    shows(page.point(".flame div", "main")[1].split(" (")[0], main["total_ns"],
          main["total_estimated"])

    page.click(".choice button", "Calls")
    assert abs(frame_width(page, "worker") - 0.25) < 0.002
    page.click(".flame div", "worker")
    assert frame_width(page, "Square::draw") > 0.99
    assert "main" not in page.texts(".flame div")
    page.press(Keys.ESCAPE, Keys.DOWN, Keys.RIGHT, Keys.DOWN, Keys.DOWN)
    same(page.texts(".status a"), ["Square::draw"])
    page.press(Keys.UP, Keys.LEFT, Keys.ENTER)
    assert frame_width(page, "Circle::draw") > 0.99
    page.press("f")
    same(page.texts("aside h2"), ["paint"])
    page.click("aside a", "Find in the flame graph")
    page.click(f"{SHOWN} option", "All threads")
    page.click(".choice button", "Calls")
    same(page.texts(".flame .match"), ["paint", "paint"])

    page.press("/", Keys.BACKSPACE * 5 + "square")
    same(page.texts("output"), ["25.0% matched"])
    page.click(".choice button", "Bottom-up")
    same(page.texts(".flame .match"), ["Square::draw"])
    page.click(".flame div", "Square::draw")
    same(page.texts(".flame div"), ["All threads", "Square::draw", "paint", "worker"])

    page.click(".choice button", "Top-down")
    page.click(".choice button", "cpu")
    shows(page.texts(".status .figures")[0].split(" (")[0],
          sum(row["metrics"]["cpu"]["self"] for row in REPORT["functions"] if row["metrics"]))
    page.click(".choice button", "Bytes allocated")
    assert frame_width(page, "hold") > 0.9
    shows(page.point(".flame div", "hold")[1].split(" (")[0], 3 << 20)


def check_narrow_labels(page):
    for name, characters, label in [("a::b::run", 7, "b::run"), ("db_read", 7, "db_read"),
                                    ("db_page_read", 10, "\u2026page_read"),
                                    ("a::db_fill_n", 4, "fill_n"), ("memcpy", 4, "memcpy")]:
        same(page.driver.execute_script("return fittedName(...arguments)", name, characters), label)


def check_groups_and_values(page):
    page.click("nav a", "Groups")
    for row, group in zip(page.table("Groups"), REPORT["groups"], strict=True):
        same(row["group"], group["name"])
        shows(row["calls"] or "0", group["calls"] or 0)
        shows(row["total"], group["total_ns"], group["estimated"] and "~" in row["total"])
    page.click(f"{SHOWN} a", "</script>")
    same([row["function"] for row in page.table("Members")], ["<b>nap"])
    page.click("nav a", "Values")
    same([tuple(row.values()) for row in page.table("Values")],
         [('<b>depth"', "main > hold", "2", "-1.5", "2.5", "0.5", "2")])


def check_threads(page):
    page.click("nav a", "Threads")
    rows = page.table("Threads side by side")
    for row, thread in zip(rows, REPORT["threads"], strict=True):
        shows(row["time"], thread["wall_ns"])
    assert '"</script>"\'"' in rows[1]["thread"]
    page.click(f"{SHOWN} option", "Square::draw")
    same([row["calls"] for row in page.table("Threads side by side")], ["0", "100,000"])
    page.click(f"{SHOWN} a", rows[1]["thread"])
    page.click(".choice button", "Calls")
    assert frame_width(page, "worker") > 0.99


def check_memory(page):
    page.click("nav a", "Memory")
    memory = REPORT["memory"]
    shows(page.facts(f"{SHOWN} .tiles")["Peak"], memory["peak_rss_bytes"])
    parts = {row["part"]: row["bytes"] for row in page.table("Resident pages")}
    same(set(parts), {name for name, size in memory["pages"].items() if size})
    for name, text in parts.items():
        shows(text, memory["pages"][name])
    largest = page.table("Tally's own records")[0]
    same(memory["tool"]["parts"][largest["part"]], max(memory["tool"]["parts"].values()))
    shows(largest["bytes"], memory["tool"]["parts"][largest["part"]])
    holder = page.table("Who holds the heap")[0]
    same((holder["function"], holder["live"]), ("hold", "3.00 MiB"))
    timeline = memory["processes"][0]["timeline"]
    if len(timeline) > 1:
        edge = page.find(f"{SHOWN} .chart").rect["width"] // 2 - 5
        tip = page.point(f"{SHOWN} .chart", offset=(edge, 0))
        shows(re.search(r": ([^,]+)", tip[1])[1], timeline[-1]["rss_bytes"])


def check_events(page):
    page.click("nav a", "Events")
    same([row["event"] for row in page.table("Events")],
         ["last 42", 'first <b>"bold"</b></script>'])
    page.press("/", "LAST")
    same([row["event"] for row in page.table("Events")], ["last 42"])


def check_themes(page):
    page.driver.execute_cdp_cmd("Emulation.setEmulatedMedia",
                                {"features": [{"name": "prefers-color-scheme", "value": "dark"}]})
    page.settle()
    dark = page.style("body", "background-color")
    page.click("#theme", "Light theme")
    assert page.style("body", "background-color") != dark
    page.press("t")
    same(page.style("body", "background-color"), dark)
    page.press("?")
    assert page.find("dialog").is_displayed()
    page.press(Keys.ESCAPE)
    assert not page.find("dialog").is_displayed()


with started() as browser:
    browser.open()
    for check in [check_overview, check_function_table, check_one_function, check_keyboard,
                  check_sites, check_flame_graph,
                  check_narrow_labels, check_groups_and_values, check_threads, check_memory,
                  check_events, check_themes, check_address, check_narrow_screen]:
        check(browser)
    same(browser.texts("img, b"), [])
