"""Goes through the page of job.c."""

from browser import SHOWN, same, started
from selenium.webdriver.common.keys import Keys

CARD = "Ranks side by side"
MARGINS = (68, 24)  # of a chart

with started() as page:
    page.open()
    same(page.texts("nav a"),
         ["Overview", "Flame graph", "Functions", "Call sites", "Groups", "Ranks", "Memory"])
    [killed] = page.table("Last seen")
    assert killed["thread"].startswith("rank 3, ")
    same(page.texts('[data-card="Last seen"] > p'), ["The process of each ended without a word."])
    assert page.texts(".findings a")[0].endswith(
        "(rank 3) ended without a word in main > die > raise."), page.texts(".findings a")
    top = page.table("Where the calls went")[0]
    same((top["function"], top["calls"]), ("step", "4,000"))
    assert "self" not in top

    page.press("6")
    same([row["rank"] for row in page.table(CARD)], [f"rank {rank}" for rank in range(16)])
    same([row["rank"] for row in page.table(CARD) if row["ended"] == "killed"], ["rank 3"])
    same(len(page.table("Wall time of each rank")), 16)
    page.click(f'[data-card="{CARD}"] .more')
    same(len(page.table(CARD)), 20)
    same(list(page.table("Balance")[0].values()),
         ["step", "100", "rank 0", "200", "2,100", "rank 17", "+950%"])
    width = page.find(f"{SHOWN} .chart").rect["width"]
    at_17 = MARGINS[0] + (width - sum(MARGINS)) * 17.5 / 20
    same(page.point(f"{SHOWN} .chart", offset=(int(at_17 - width / 2), 0))[:2],
         ["rank 17", "step: 2,100"])

    page.click(f'[data-card="{CARD}"] th button', "calls")
    page.press(Keys.TAB, Keys.TAB, Keys.DOWN, Keys.UP, Keys.ENTER)
    same(page.texts(".status strong"), ["rank 17"])
    same(page.texts(".choice button"), ["Top-down", "Bottom-up", "Calls"])
    same(page.point(".flame div", "step")[2], "2,100 calls")
