#!/bin/bash
# Usage: warns_once.sh CAUSE REMEDY COMMAND...
# Fails unless subject.c runs to its end after one warning, which matches the two patterns.
output=$("${@:3}" 2>&1; echo "status $?")
echo "$output"
[[ $output == "tally: warning: "*$1*$'\ntally: note: '*$2*$'\ndone\nstatus 7' ]] &&
  (($(wc -l <<<"$output") == 4))
