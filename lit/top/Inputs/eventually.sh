# shellcheck shell=bash
# eventually COMMAND...: runs it until it succeeds, for at most a minute.
eventually() {
  local deadline=$((SECONDS + 60))
  until "$@"; do
    ((SECONDS < deadline)) || return 1
    sleep 0.1
  done
}
