"""Goes through the page of hosts.test."""

from browser import SHOWN, report, same, shows, started

JOB = report()["job"]

with started() as page:
    page.open()
    [late] = [text for text in page.texts(".findings a") if "wait for rank 1 on far" in text]
    page.click(".findings a", late)
    same(page.table("Waiting for a partner")[0]["mostly for"], "rank 1 in refine")
    same({(row["from"], row["to"]) for row in page.table("The busiest pairs")},
         {("0", "1"), ("1", "0")})

    page.click("nav a", "Ranks")
    assert "on 2 nodes" in page.texts(f"{SHOWN} .tiles dd")
    same([(row["rank"], row["host"]) for row in page.table("Wall time of each rank")],
         [("1", "far"), ("0", "near")])
    nodes = {row["host"]: row for row in page.table("Nodes")}
    same({host: row["ranks"] for host, row in nodes.items()}, {"near": "0", "far": "1"})
    for rank in JOB["ranks"]:
        shows(nodes[rank["host"]]["outside MPI"], rank["wall_ns"] - rank["mpi_ns"])
