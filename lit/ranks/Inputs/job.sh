#!/bin/sh
# Usage: job.sh NAME SIZE "RANK..." COMMAND...
# Runs those ranks of a job at once, with the variables that a launcher would give them.
export PMI_JOBID="$1" PMI_SIZE="$2"
ranks=$3
shift 3
for rank in $ranks; do
  PMI_RANK=$rank "$@" &
done
wait
