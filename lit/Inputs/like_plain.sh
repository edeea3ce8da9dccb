#!/bin/bash
# Usage: like_plain.sh COMPILER WRAPPER PROGRAM ARGUMENTS...
# Builds PROGRAM with and without Tally, and fails unless both print the same and end the same way,
# but for the report of a crash. Only this run's profile is left in $TALLY_OUTPUT.
set -eu
compiler=$1 wrapper=$2 program=$3
shift 3

outcome() { "$1" 2>&1 && echo "status 0" || echo "status $?"; }

"$compiler" "$@" -o "$program.plain"
"$wrapper" "$@" -o "$program"
rm -rf "${TALLY_OUTPUT:?}"
ulimit -c 0
outcome "$program.plain" >"$program.expected"
crash_report='/^tally: .* got SIG/,/^tally: the profile /d'
outcome "$program" | sed "$crash_report" | diff "$program.expected" -
