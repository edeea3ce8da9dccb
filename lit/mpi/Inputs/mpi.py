"""Prints the `mpi` of `tally report --mpi` as lines, having checked that it adds up.

Usage: mpi.py TALLY [REPORT ARGUMENTS]

    op NAME calls=N sent=MESSAGES/BYTES received=MESSAGES/BYTES [failed=N] [cancelled=N] ...
    site NAME CALLER:LINE [size=N] calls=N sent=... received=...       all ranks together
    rank N NAME CALLER:LINE ...                                        the same for one rank
    sizes NAME LARGEST=SENT/RECEIVED ...
    pair FROM>TO sent=... received=... ROUTE
"""

import json
import subprocess
import sys

COUNTS = ["calls", "messages_sent", "bytes_sent", "messages_received", "bytes_received"]


def traffic(row):
    return (f"sent={row['messages_sent']}/{row['bytes_sent']} "
            f"received={row['messages_received']}/{row['bytes_received']}")


def figures(row):
    rare = "".join(f" {key}={row[key]}" for key in ["failed", "cancelled", "abandoned"] if row[key])
    return f"calls={row['calls']} {traffic(row)}{rare}"


def site(row):
    size = f" size={row['comm_size']}" if "comm_size" in row else ""
    return f"{row['name']} {row['caller']}:{row['line']}{size} {figures(row)}"


def total(rows, key):
    return sum(row[key] for row in rows)


def check(mpi):
    wrapped = [row for row in mpi["operations"] if row["kind"] != "other"]
    by_rank = [row for rank in mpi["ranks"] for row in rank["sites"]]
    for key in COUNTS:
        assert total(wrapped, key) == total(mpi["sites"], key) == total(by_rank, key), key
    pairwise = [row for row in wrapped if row["kind"] == "point_to_point"]
    for key in COUNTS[1:]:
        assert total(pairwise, key) == total(mpi["matrix"], key) == mpi["point_to_point"][key], key
    for row in wrapped:
        for way in ["sent", "received"]:
            assert total(row["sizes"], way) == row[f"messages_{way}"], row


def main():
    command = [sys.argv[1], "report", "--mpi", "--format", "json", *sys.argv[2:]]
    mpi = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)["mpi"]
    check(mpi)
    lines = [f"op {row['name']} {figures(row)}" for row in mpi["operations"]]
    lines += [f"sizes {row['name']} " + " ".join(
        f"{size['max_bytes']}={size['sent']}/{size['received']}" for size in row["sizes"])
        for row in mpi["operations"] if row["sizes"]]
    lines += [f"site {site(row)}" for row in mpi["sites"]]
    lines += [f"rank {rank['rank']} {site(row)}" for rank in mpi["ranks"] for row in rank["sites"]]
    lines += [f"pair {row['from']}>{row['to']} {traffic(row)} {row['route']}"
              for row in mpi["matrix"]]
    print("\n".join(sorted(lines)))


main()
