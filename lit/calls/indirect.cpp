// Tables of operations and pointers to members look like vtables, but their calls are indirect.
//
// RUN: %run-cxx %O %s && %facts | FileCheck %s

#include "../Inputs/subject.h"

struct File;
struct Operations {
  void (*Open)(File *);
  void (*Close)(File *);
};
struct File {
  const Operations *Table;
  void (**Array)(File *);
};
struct Widget {
  [[gnu::noinline]] void plain() { Count = Count + 1; }
  [[gnu::noinline]] virtual void overridable() { WORK(); }
  volatile int Count = 0;
};

KEPT void openFile(File * /*unused*/) { WORK(); }
KEPT void closeFile(File * /*unused*/) { WORK(); }

// CHECK-DAG: site use -> openFile indirect calls=1
// CHECK-DAG: site use -> closeFile indirect calls=1
// CHECK-DAG: site use -> closeFile indirect calls=1
KEPT void use(File *Any) {
  Any->Table->Open(Any);
  Any->Table->Close(Any);
  Any->Array[1](Any);
}

// CHECK-DAG: site apply -> _ZN6Widget5plainEv indirect calls=1
// CHECK-DAG: site apply -> _ZN6Widget11overridableEv indirect calls=1
KEPT void apply(Widget &Any, void (Widget::*Member)()) { (Any.*Member)(); }

// Nothing but its being a member sets this table apart from a vtable.
// CHECK-DAG: site _ZN7Machine4stepEv -> onStep indirect calls=1
struct Machine {
  void (**Handlers)(Machine &);
  [[gnu::noinline]] void step() { Handlers[1](*this); }
};
KEPT void onStep(Machine & /*unused*/) { WORK(); }

// CHECK-DAG: kinds direct={{[0-9]+}} virtual=0 indirect=6
int main() {
  const Operations Table = {openFile, closeFile};
  void (*Array[])(File *) = {openFile, closeFile};
  File One = {&Table, Array};
  use(&One);
  void (*Handlers[])(Machine &) = {nullptr, onStep};
  Machine{Handlers}.step();
  Widget Two;
  apply(Two, &Widget::plain);
  apply(Two, &Widget::overridable);
}
