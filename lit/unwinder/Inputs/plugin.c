// Each ROOM gives a library of the same size, whose one function has a frame of another size.

#ifndef ROOM
#define ROOM 8
#endif

int enter(void (*Callback)(void)) {
  char Room[ROOM];
  Room[0] = 1;
  __asm__ volatile("" : : "r"(Room) : "memory");
  Callback();
  return Room[0];
}
