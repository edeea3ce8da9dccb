// See origins.h.

#include "rt/origins/origins.h"

#include "rt/calls/functions.h"
#include "rt/calls/tree.h"
#include "rt/samples/unwind/code_map.h"

namespace tally::rt {
namespace {

using namespace layout;
using namespace std::string_view_literals;

/// By CodeObject::Index.
const SampledObject *Objects[MostCodeObjects];
bool HasObjects;

const SampledObject *recordObject(Thread &Me, const CodeObject &Loaded) {
  if (const SampledObject *Known = load(Objects[Loaded.Index]))
    return Known;
  auto *New = allocateExtra<SampledObject>(Me);
  const Text *Path = New ? internText(Me, Loaded.Path) : nullptr;
  if (!Path)
    return nullptr;
  New->Path = Path;
  New->FileSize = Loaded.FileSize;
  New->ModifiedNs = Loaded.ModifiedNs;
  New->BuildIdSize = Loaded.BuildIdSize;
  copyBytes(New->BuildId, Loaded.BuildId, Loaded.BuildIdSize);
  store(HasObjects, true);
  store(Objects[Loaded.Index], New);
  return New;
}

} // namespace

std::string_view wrapLibraryFunctions(Binding *First, size_t Count) {
  if (!firstToDefine("gnu_get_libc_version"sv).exists())
    return "the program is linked statically"sv;
  Buffer<64> Interceptor;
  if (firstToDefine((Interceptor << "__interceptor_" << First->Symbol).view()).exists())
    return "a sanitizer has replaced libc's functions"sv;
  startCodeMap();
  Rebinder Work(First, Count);
  for (Binding *Each = First; Each != First + Count; ++Each) {
    ElfObject Definer = firstToDefine(Each->Symbol, /*WithProgram=*/false);
    if (!Definer.exists())
      continue;
    Each->Real = Definer.addressOf(Each->Symbol);
    Work.redefine(Definer, *Each);
  }
  // The loader takes its own locks while a thread's storage is only half made.
  Work.rebindAllBut(firstToDefine("__tls_get_addr"sv, /*WithProgram=*/false));
  return Work.hasSucceeded() ? ""sv : "the system forbids changes to the loader's tables"sv;
}

ObjectAddress recordAddress(Thread &Me, uintptr_t Address) {
  const CodeObject *Loaded = findCodeObject(Address);
  const SampledObject *Object = Loaded ? recordObject(Me, *Loaded) : nullptr;
  return {Object, Object ? Address - Loaded->Bias : 0};
}

Origin recordOrigin(Thread &Me, const AccountKey &Key, std::string_view Symbol) {
  auto &Via = const_cast<Slot &>(*Key.Via);
  Node *Here = Via.Callee ? &recordedNodeOf(nodeAt(Via.Callee)) : Me.Root;
  Origin Result = {Here, nullptr, 0, {}};
  if (Here->Fn && isNative(*Here->Fn)) {
    Result.Native = Here;
    // The slot knows its caller even where paths were cut.
    Result.Caller = Via.Index != 0 ? &recordedNodeOf(callerOf(Via)) : Here->Parent;
    Result.SiteIndex = Via.Index == EdgeIndex ? edgeOf(Via).SiteIndex : Via.Index;
  }
  bool IsFromProbedCode = Result.Native && same(viewOf(Here->Fn->Symbol), Symbol);
  if (!IsFromProbedCode && Key.ReturnAddress != 0)
    Result.Code = recordAddress(Me, Key.ReturnAddress - 1);
  return Result;
}

void forgetOriginsInChild() {
  if (!HasObjects)
    return;
  for (const SampledObject *&Known : Objects)
    Known = nullptr;
}

} // namespace tally::rt
