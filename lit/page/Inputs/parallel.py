"""Goes through the pages of parallel.c."""

from browser import SHOWN, report, same, shows, started

REPORT = report("--openmp")

with started() as page:
    page.open()
    [text] = [one["text"] for one in REPORT["findings"] if one["rule"] == "imbalanced_region"]
    page.click(".findings a", text)
    [row], [expected] = page.table("Parallel regions"), REPORT["openmp"]
    same((row["region"], row["threads"], row["entries"]), ("parallel.c:14 in main", "2", "1"))
    shows(row["wall"], expected["wall_ns"])
    shows(row["efficiency"], expected["efficiency"])
    assert page.table("Serial time")

    page.open(command="scale")
    same([row["threads"] for row in page.table("Runs")], ["1", "2"])
    names = {row["function"] for row in page.table("Functions")}
    assert {"prepare", "main [parallel region:14]"} <= names, names
    same(len(page.texts(f'{SHOWN} [data-card="Speedup"] circle')), 4)
