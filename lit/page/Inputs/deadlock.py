"""Goes through the page of deadlock.c."""

import re

from browser import SHOWN, report, same, started

FINDINGS = {one["rule"]: one["text"] for one in report()["findings"]}
STATES = [("main > exchange > MPI_Recv", "in MPI_Recv from rank 1 (tag 7)"),
          ("main > exchange > MPI_Recv", "in MPI_Recv from rank 0 (tag 7)"),
          ("main > push > MPI_Ssend", "in MPI_Ssend to rank 0 (tag 11)"),
          ("main > dawdle > pause", "outside MPI"),
          ("main > MPI_Barrier", "in MPI_Barrier over 5 ranks")]

# Rank 4 waits for rank 3 too, which might yet come. The spinning inside MPI is no hot line.
assert re.search(r"deadlocked: .* ranks 0-2 waited", FINDINGS["stuck_ranks"]), FINDINGS
assert "killed" in FINDINGS and "hot_line" not in FINDINGS, FINDINGS

with started() as page:
    page.open()
    same(page.texts(".findings a")[0], FINDINGS["stuck_ranks"])
    page.click(".findings a")
    same(page.focused().get_attribute("data-card"), "Last seen")
    rows = page.table("Last seen")
    same(len(rows), len(report()["threads"]))
    states = page.texts('[data-card="Last seen"] td p')
    for rank, (row, state, expected) in enumerate(zip(rows, states, STATES)):
        assert row["thread"].startswith(f"rank {rank}, thread 0 "), row
        same((row["call path"], state.split(", called by")[0]), expected)
    same(len(states), len(STATES))
    page.press("/", "ssend")
    same([row["call path"] for row in page.table("Last seen")], [STATES[2][0]])

    def share_of_main():
        return page.find(".flame div", "main").rect["width"] / page.find(".flame").rect["width"]

    page.click("nav a", "Flame graph")
    without_idle = share_of_main()
    page.click(f"{SHOWN} option", "All threads")
    assert without_idle > share_of_main()
    page.check_fits_a_phone()
