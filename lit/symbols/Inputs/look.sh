#!/bin/bash
# Usage: look.sh names|lines BINARY PATTERN...
# Looks up the first instruction of BINARY whose disassembly matches each pattern. The lookup goes
# to the file $AT, if that is set, and finds separate debug files under ./debug. Only GNU's
# objdump, which $OBJDUMP may name, knows some kinds of PLT.
set -eu
level=$1 binary=$2
shift 2

identity=$(llvm-readelf --notes "$binary" | sed -n 's/.*Build ID: //p')
[[ -n $identity ]] || identity=$(stat -c '%s:%.9Y' "$binary" | tr -d .)
code=$("${OBJDUMP:-llvm-objdump}" -d --no-show-raw-insn "$binary")
for pattern; do
  grep -E -m1 "$pattern" <<<"$code" | grep -Eo '^ *[0-9a-f]+'
done | "$SYMBOLS_TOOL" "$level" "${AT:-$PWD/$binary}" "$identity" "$PWD/debug"
