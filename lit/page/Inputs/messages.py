"""Goes through the page of messages.c."""

from browser import report, same, shows, started
from selenium.webdriver.common.keys import Keys

with started() as page:
    page.open()
    page.click("nav a", "Messages")
    same(len(page.texts(".cells rect")), 3)
    same(page.point(".cells rect"), ["rank 0 to rank 1", "5.00 KiB in 5 messages"])
    page.click(".cells rect")
    page.press(Keys.DOWN)
    same(page.texts(".matrix + p"), ["rank 1 to rank 1: nothing"])
    page.press(Keys.RIGHT, Keys.RIGHT)
    same(page.texts(".matrix + p"), ["rank 1 to rank 2: 10.0 KiB in 5 messages"])
    page.click(".choice button", "Messages")
    same(page.texts("output span"), ["", "5"])

    same([tuple(row.values()) for row in page.table("The busiest pairs")],
         [("2", "0", "5", "15.0 KiB"), ("1", "2", "5", "10.0 KiB"), ("0", "1", "5", "5.00 KiB")])
    same({row["size"]: row["messages"] for row in page.table("Sizes of the messages sent")},
         {"over 512 B, up to 1 KiB": "5", "over 1 KiB, up to 2 KiB": "5",
          "over 2 KiB, up to 4 KiB": "5"})
    rows = {row["operation"]: row for row in page.table("Operations")}
    operations = report()["mpi"]["operations"]
    same(set(rows), {expected["name"] for expected in operations})
    for expected in operations:
        row = rows[expected["name"]]
        shows(row["calls"], expected["calls"])
        shows(row["sent"] or "0", expected["bytes_sent"])
        shows(row["received"] or "0", expected["bytes_received"])
    same(rows["MPI_Sendrecv"]["received"], "30.0 KiB")
