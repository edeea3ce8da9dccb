// Secrets reach no profile, and those in an older profile reach no report, export or merged file.
//
// RUN: %tally-cc -O2 %s -o %t
// RUN: env TALLY_PRINT=about SLURM_SUBMIT_LINE='job.sh --password hunter2' \
// RUN:   %t db://bob:hunter2@db/x -phunter2 --requirepass hunter2 -p 8080 2>&1 | FileCheck %s
// RUN: not grep -a hunter2 "$TALLY_OUTPUT"/*
// CHECK: command {{.*}} db://***@db/x -p*** --requirepass *** -p 8080
// CHECK: env.SLURM_SUBMIT_LINE (withheld)
// CHECK: note.database (withheld)
//
// Changing harmless words into secrets' names gives what an older runtime would have recorded.
// RUN: rm "$TALLY_OUTPUT"/* && env SLURM_SUBMIT_LINE='job.sh --harmless hunter2' \
// RUN:   %t --harmless hunter2 -p 8080 && sed -i s/harmless/password/g "$TALLY_OUTPUT"/*
// RUN: grep -a hunter2 "$TALLY_OUTPUT"/* > /dev/null
// RUN: %tally report --about | FileCheck %s --check-prefix=OLD
// RUN: %tally report --format json > %t.shown && %tally export --format callgrind >> %t.shown
// RUN: not grep hunter2 %t.shown
// OLD: command {{.*}} --password *** -p 8080
// OLD: env.SLURM_SUBMIT_LINE (withheld)
//
// RUN: %tally merge -o %t.tally && %tally report --about %t.tally | FileCheck %s --check-prefix=OLD
// RUN: %python -c 'import struct, sys; d = sys.stdin.buffer.read(); \
// RUN:   name, size = struct.unpack_from("<IQ", d, 20); \
// RUN:   sys.stdout.buffer.write(d[48 + name:][:size])' < %t.tally | zstd -d > %t.unpacked
// RUN: grep -a -e --password %t.unpacked > /dev/null && not grep -a hunter2 %t.unpacked

#include <tally/tally.h>

int main(void) { tally_note("database", "{\"user\": \"bob\", \"password\": \"hunter2\"}"); }
