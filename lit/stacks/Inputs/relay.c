// The other half of a recursion through two files.

void abroad(long Left);
void use(long Value);

void relay(long Left) {
  use(1), use(2), use(3);
  abroad(Left - 1);
  use(4), use(5);
  __asm__ volatile("");
}
