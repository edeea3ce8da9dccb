// Libraries that take each other's place are told apart, with or without build ids, and the rules
// of one are never used for another.
//
// RUN: mkdir %t && cd %t && %clangxx %s %unwinder -o program
// DEFINE: %{plugin} = %clang -O2 -shared -fPIC -Wl,--build-id %S/Inputs/plugin.c
// RUN: %{plugin} -DROOM=300 -o a.so && %{plugin} -DROOM=400 -o b.so && ./program id
// RUN: %{plugin} -DROOM=300 -o a.so -Wl,--build-id=none
// RUN: %{plugin} -DROOM=400 -o b.so -Wl,--build-id=none && ./program none
// RUN: %{plugin} -DROOM=300 -o a.so -Wl,-Ttext-segment=0x10000000
// RUN: %{plugin} -DROOM=400 -o b.so -Wl,-Ttext-segment=0x10000000 && ./program id

#include "Inputs/walks.h"

#include <dlfcn.h>
#include <filesystem>
#include <set>
#include <sys/mman.h>

namespace fs = std::filesystem;

FRAME void inner() { walkFromHere(); }
FRAME void outer(int (*Enter)(void (*)())) { Enter(inner); }

const CodeObject *walkThrough(void *Library) {
  EXPECT(Library);
  auto *Enter = (int (*)(void (*)()))dlsym(Library, "enter");
  outer(Enter);
  EXPECT(LastWalk.IsWhole && LastWalk.has(inner, Enter, outer));
  const CodeObject *Object = findCodeObject(addressOf(Enter));
  dlclose(Library);
  EXPECT(Object && !findCodeObject(addressOf(Enter)));
  return Object;
}

int main(int, char **Arguments) {
  startCodeMap();
  outer([](void (*Callback)()) { return Callback(), 0; });
  bool HasIds = Arguments[1] == std::string("id");

  // Both have the same name, as when a plugin is rebuilt.
  std::set<const CodeObject *> Objects[2];
  for (int Round = 0; Round < 40; ++Round) {
    const char *Original = Round % 2 ? "a.so" : "b.so";
    fs::remove("plugin.so");
    fs::create_hard_link(Original, "plugin.so");
    const CodeObject *Object = walkThrough(dlopen("./plugin.so", RTLD_NOW));
    EXPECT(fs::equivalent(Object->Path, "plugin.so") && Object->Path[0] == '/');
    EXPECT(Object->buildId().empty() == !HasIds);
    EXPECT(Object->FileSize == (HasIds ? 0 : fs::file_size(Original)));
    Objects[Round % 2].insert(Object);
    EXPECT(Objects[1 - Round % 2].count(Object) == 0);
  }
#ifdef __x86_64__ // qemu does not use an address again
  EXPECT(Objects[0].size() < 5 && Objects[1].size() < 5);
  walkThrough(dlmopen(LM_ID_NEWLM, "./a.so", RTLD_NOW));

  void *Library = dlopen("./b.so", RTLD_NOW);
  fs::path Folder = fs::current_path();
  fs::current_path("/");
  EXPECT(walkThrough(Library)->Path == (Folder / "b.so").string());
#endif
}
