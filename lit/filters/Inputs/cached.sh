#!/bin/bash
# cached.sh inside|outside CLANG: compiles a.c as its filter and the plugin change. Each time it
# prints whether ccache had the object, and which function is left out.
set -euo pipefail
where=$1
clang=$2
export CCACHE_DIR=$PWD/cache CCACHE_STATSLOG=$PWD/log
export CCACHE_SLOPPINESS=include_file_mtime,include_file_ctime
rm -rf cache

compile() {
  local flags=(--tally-filter=filter -Rpass-missed=tally -MD -c "$PWD/a.c")
  rm -f log
  if [ "$where" = outside ]; then
    ccache bin/tally-cc "${flags[@]}" 2>remarks
  else
    bin/tally-cc ccache "$clang" "${flags[@]}" 2>remarks
  fi
  echo "$(grep -q cache_hit log && echo cached || echo compiled)" \
    "$(sed -nE "s/.*'(.*)' is not probed.*/\1/p" remarks)"
}

echo 'SCOREP_REGION_NAMES_BEGIN EXCLUDE first' >filter
compile
compile
echo 'SCOREP_REGION_NAMES_BEGIN EXCLUDE second' >filter
compile
echo >>lib/libtally-pass.so
compile
compile
