// GCC describes this frame with DWARF expressions, both for its address and for saved registers.

#include <alloca.h>

__attribute__((force_align_arg_pointer)) int realigned(int Size, void (*Callback)(void *)) {
  _Alignas(64) char Room[64];
  Callback(Room);
  Callback(alloca(Size));
  return Size;
}
