// Puts something in every kind of record. With an argument it is then killed.

#include "../../Inputs/subject.h"

#include <csignal>
#include <cstdlib>
#include <pthread.h>
#include <tally/tally.h>

struct Shape {
  virtual void draw() = 0;
};

struct Dot : Shape {
  void draw() override { WORK(); }
};

struct Line : Shape {
  void draw() override { Sink = Sink + 2; }
};

static void *volatile Block;

KEPT void leaf() { WORK(); }
static void (*volatile Pointer)() = leaf;

KEPT void paint(Shape &Item) {
  Item.draw();
  WORK();
}

KEPT void descend(int Depth) {
  if (Depth > 0)
    descend(Depth - 1);
  WORK();
}

TALLY_GROUP("storage") KEPT void hoard() {
  REPEAT(5) Block = std::malloc(1000);
  std::free(Block);
  Block = new long;
}

KEPT void *helper(void *) {
  tally_name_thread("helper");
  REPEAT(100000) leaf();
  return nullptr;
}

int main(int Count, char **) {
  tally_note("input", "small");
  pthread_t Thread;
  pthread_create(&Thread, nullptr, helper, nullptr);
  pthread_join(Thread, nullptr);
  tally_snapshot("joined");

  Dot First;
  Line Second;
  for (int Step = 0; Step < 3; ++Step) {
    TALLY_REGION("step", "solver");
    TALLY_MARK("step %d", Step);
    TALLY_VALUE("size", 10 * Step);
    TALLY_LOG("%s %.1f", "half", Step / 2.0);
    paint(Step ? static_cast<Shape &>(First) : Second);
    Pointer();
    SLEEP_MS(2);
  }
  descend(9);
  hoard();
  if (Count > 1)
    std::raise(SIGKILL);
}
