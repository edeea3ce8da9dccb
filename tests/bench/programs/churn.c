// Does nothing but replace small blocks at random: the worst case for heap accounting.

#include <stdlib.h>

enum { SlotCount = 4096 };
void *Slots[SlotCount];

int main(int ArgumentCount, char **Arguments) {
  long Rounds = ArgumentCount > 1 ? atol(Arguments[1]) : 1;
  unsigned Random = 1;
  for (long I = 0; I < Rounds * 1000000; ++I) {
    Random = (Random * 1664525) + 1013904223;
    void **Slot = &Slots[(Random >> 12) % SlotCount];
    free(*Slot);
    *Slot = malloc(16 + (Random >> 25));
  }
}
