// Calls each of 20,000 four-byte functions three times, from one site.

extern char first[];

int main(void) {
#pragma clang loop unroll(disable)
  for (long Call = 0; Call < 3 * 20000; ++Call)
    ((void (*)(void))(first + (4 * (Call % 20000))))();
}
