#!/bin/bash
# Usage: cross_compiler.sh ARCHITECTURE COMPILER ARGUMENTS...
# Compiles for ARCHITECTURE. A program moves to NAME.elf, and a script that runs it under qemu-user
# takes its place, so the kernel needs no binfmt_misc entry.
set -eu
architecture=$1 compiler=$2
shift 2

"$compiler" "--target=$architecture-linux-gnu" "$@"

program=a.out previous=''
for argument; do
  case $argument in -c | -S | -E | -r | -shared) exit ;; esac
  [[ $previous != -o ]] || program=$argument
  previous=$argument
done
[[ -x $program ]] || exit 0

mv "$program" "$program.elf"
cat >"$program" <<SCRIPT
#!/bin/sh
exec qemu-$architecture -L /usr/$architecture-linux-gnu -0 "\$0" "\$0.elf" "\$@"
SCRIPT
chmod +x "$program"
