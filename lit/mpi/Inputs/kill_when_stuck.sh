#!/bin/bash
# Usage: kill_when_stuck.sh TALLY COMMAND...
# Runs a job of 4 ranks that deadlocks, and ends it as a batch system would once all are waiting.
tally=$1
"${@:2}" >/dev/null 2>&1 &
job=$!
trap 'kill "$job"; wait "$job"' EXIT
until [ "$("$tally" report 2>/dev/null | grep -cE '^  rank .: in MPI_(Recv|Waitall|Bcast|Comm_disconnect)')" = 4 ]; do
  kill -0 "$job" || exit 1
  sleep 0.2
done
