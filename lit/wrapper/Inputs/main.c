// Calls work() three times and accessor() once, both in another file.

void work(void);
int accessor(void);

int main(void) {
  work();
  work();
  work();
  return accessor() - 3;
}
