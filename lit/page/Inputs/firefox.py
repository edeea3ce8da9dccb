"""Goes quickly through the page of server.c in Firefox."""

from browser import SHOWN, same, started_in_firefox
from selenium.webdriver.common.keys import Keys

with started_in_firefox() as page:
    page.open()
    page.driver.execute_script(
        "document.body.dataset.errors = '';"
        "addEventListener('error', error => document.body.dataset.errors += error.message)")
    tabs = page.texts("nav a")
    assert {"Source", "Latency", "Locks", "I/O", "Memory"} < set(tabs), tabs
    for tab in tabs:
        page.click("nav a", tab)
        assert page.texts(f"{SHOWN} tbody tr, {SHOWN} .flame div"), tab

    page.press("2")
    page.click(".choice button", "Calls")
    same(page.point(".flame div", "reply")[-1], "100 calls")
    whole = page.texts(".flame div")
    page.click(".flame div", "reply")
    same(page.texts(".flame div")[1:], ["main", "serve", "reply", "write"])
    page.back()
    same(page.texts(".flame div"), whole)

    page.press("3", "/", "reply")
    page.find(f"{SHOWN} tbody a").send_keys(Keys.ENTER)
    page.settle()
    same([(row["function"], row["calls"]) for row in page.table("Called by")], [("serve", "100")])
    same(page.find("body").get_attribute("data-errors"), "")
    page.reload()
    same(page.texts("aside h2"), ["reply"])
    page.press(Keys.ESCAPE)
    same((page.texts("aside h2"), page.focused().text), ([], "reply"))
