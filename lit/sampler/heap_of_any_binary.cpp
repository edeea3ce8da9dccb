// `tally run --heap` gives each block of a program without probes to the path that allocated it.
//
// RUN: %clangxx %O %s -o %t && %tally run --heap -- %t 2> /dev/null
// RUN: %facts --check 'row("nodes")["alloc_count"] == 3000 and row("nodes")["live_bytes"] == 72000' \
// RUN:   --check 'row("names")["alloc_bytes"] == 4000 and row("names")["live_bytes"] == 0' \
// RUN:   --check 'sorted(p["alloc_count"] for p in report["paths"] if p["symbol"] == "nodes") == [1000, 2000]' \
// RUN:   > /dev/null

#include "../Inputs/subject.h"

#include <cstdlib>
#include <cstring>

static char *volatile Kept;
static const char *volatile Name = "abc";

KEPT void nodes() { Kept = new char[24]; }
KEPT void once() { nodes(), WORK(); }
KEPT void twice() { nodes(), nodes(), WORK(); }
KEPT void names() {
  Kept = strdup(Name);
  std::free(Kept);
}

int main() { REPEAT(1000) once(), twice(), names(); }
