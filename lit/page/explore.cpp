// A user can click and type through the page of one process. Its figures are the report's, and
// names that look like markup stay text.
//
// REQUIRES: browser
// RUN: %tally-cxx -O1 -g -pthread %s -o %t
// RUN: env TALLY_HEAP=1 TALLY_METRICS=cpu %t '</script><!--<script>"&amp;@profile@'
// RUN: %browse/explore.py %tally

#include "../Inputs/subject.h"

#include <cstdlib>
#include <pthread.h>
#include <tally/tally.h>

struct Shape {
  virtual void draw() const = 0;
};
struct Circle : Shape {
  void draw() const override { WORK(); }
};
struct Square : Shape {
  void draw() const override { WORK(); }
};

void *volatile Block;

KEPT void odd() asm("</script><img src=x onerror='alert(1)'>");
KEPT void odd() { SLEEP_MS(20); }

KEPT void hold() {
  TALLY_VALUE("<b>depth\"", -1.5);
  TALLY_VALUE("<b>depth\"", 2.5);
  Block = malloc(3 << 20);
  WORK();
}

KEPT void paint(const Shape &Item, int Times) {
  REPEAT(Times) { Item.draw(); }
  WORK();
}

KEPT void *worker(void * /*Unused*/) {
  pthread_setname_np(pthread_self(), "</script>\"'");
  paint(Square(), 100000);
  SLEEP_MS(10);
  return nullptr;
}

int main() {
  pthread_t Worker;
  pthread_create(&Worker, nullptr, worker, nullptr);
  pthread_join(Worker, nullptr);
  TALLY_LOG("first %s", "<b>\"bold\"</b></script>");
  paint(Circle(), 300000);
  {
    TALLY_REGION("<b>nap", "</script>");
    odd();
  }
  hold();
  TALLY_LOG("last %d", 42);
}
