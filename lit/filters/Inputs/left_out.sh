#!/bin/bash
# left_out.sh COMPILER [ARGS]: prints on one line the functions of main.cpp that get no probes.
set -euo pipefail
"$@" -Rpass-missed=tally -fno-caret-diagnostics -S -emit-llvm -o /dev/null \
  "$(dirname "$0")/main.cpp" 2>&1 |
  sed -nE "s/.*remark: '(.*)' is not probed.*/\1/p" | LC_ALL=C sort | paste -sd ';' | sed 's/.*/[&]/'
