// Two threads, and calls of each kind.

#include "../../Inputs/subject.h"

#include <pthread.h>

namespace shapes {
struct Shape {
  [[gnu::noinline]] virtual void draw(int) { WORK(); }
};
} // namespace shapes

static shapes::Shape *volatile Drawn;

KEPT void step() { WORK(); }
static void (*volatile Pointer)() = step;

KEPT void *worker(void *) {
  pthread_setname_np(pthread_self(), "esc\033[2J");
  REPEAT(2000) step();
  return nullptr;
}

int main() {
  Drawn = new shapes::Shape();
  REPEAT(30) Drawn->draw(1);
  REPEAT(4) Pointer();
  pthread_t Thread;
  pthread_create(&Thread, nullptr, worker, nullptr);
  pthread_join(Thread, nullptr);
}
