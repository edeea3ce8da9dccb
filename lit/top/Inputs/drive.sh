#!/usr/bin/env bash
# Usage: drive.sh TALLY PROGRAM. Uses `tally top` in tmux, as a person would.
set -euo pipefail
# shellcheck source=/dev/null
source "$(dirname "$0")/eventually.sh"
tally=$1 program=$2
# A socket's path must be short.
private=$(mktemp -d)

# tmux runs commands with the account's shell, which may be nologin.
in_tmux() { SHELL=$BASH tmux -f /dev/null -S "$private/socket" "$@"; }
screen() { in_tmux capture-pane -p; }
has() { screen | tr '\n' '|' | grep -E -- "$1" >/dev/null; }
lacks() { ! has "$1"; }
shows() { eventually has "$1" || { echo "not shown: $1" && screen && false; }; }
trap 'in_tmux kill-server; rm -rf "$private"' EXIT

in_tmux new-session -d -x 100 -y 30 \
  "$(printf %q "$tally") top --interval 0.1; echo status \$?; stty -a | grep -o ' echo '; sleep 100"
shows 'Waiting for a profiled process'

"$program" "$private/first" &
shows '1 process and 2 threads running; all threads over the last.* tock .*1 idle thread.*\[p:cpu\]'
in_tmux send-keys s
shows 'pause +parked.* tock .*\[s:self\]'
eventually lacks early

in_tmux send-keys c
shows 'function[^|]*\|[^|]* tock .*\[c:calls\]'
in_tmux send-keys n
shows 'function.* access .* main .* tick .* tock .*\[n:name\]'
in_tmux send-keys a
shows 'since the start.* early '
in_tmux send-keys a Down Down
shows '; thread [0-9]+ over.*\|> [^|]*pause +parked.*100% +100% +0 +pause'
eventually lacks tock
in_tmux send-keys Escape
shows 'all threads.* tock '

in_tmux resize-window -x 50 -y 14
shows '^1 process.*more functions\|q:quit[^|]*\|$'
in_tmux resize-window -x 3 -y 2
in_tmux resize-window -x 100 -y 30
shows 'all threads.* tock .*space:pause'

"$program" "$private/second" &
second=$!
shows '2 processes and 4 threads running'
eventually test -e "$private/first"
rm "$private/first"
shows '1 process and 2 threads running'
kill -KILL "$second"
shows "Waiting for a profiled process.*$second +killed"

in_tmux send-keys Space
shows PAUSED
in_tmux send-keys q
shows 'status 0\| echo'
