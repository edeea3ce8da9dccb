#!/bin/bash
# Usage: kill_when_deadlocked.sh TALLY COMMAND...
# Runs the job of deadlock.c, and ends it once a report shows every rank in its last place.
tally=$1
"${@:2}" >/dev/null 2>&1 &
job=$!
trap 'kill "$job"; wait "$job"' EXIT
places='ranks 0-2 waited|^  rank 4: in MPI_Barrier|dawdle > pause$'
# Waiting ranks spin, so a test that fails must not leave them at it for long.
while ((SECONDS < 60)) && kill -0 "$job"; do
  sleep 0.4
  seen=$("$tally" report --top all 2>/dev/null | grep -oE "$places" | sort -u | wc -l)
  ((seen == 3)) && exit 0
done
exit 1
