// The rest of the programs that the manual shows parts of.

#if defined(API)
struct Mesh {
  int Cells;
};
void exchange(struct Mesh *Mesh) {}
void step(struct Mesh *Mesh);
int main(void) { step(&(struct Mesh){7}); }
#elif defined(EVENTS)
void load(const char *Table, int Rows);
int main(void) { load("prices", 2); }
#else
void load(void) {}
void solve(void) {}
void save(void) {}
#endif
