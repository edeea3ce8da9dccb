// See addresses.h.

#include "rt/light/addresses.h"

#include "rt/calls/functions.h"
#include "rt/calls/threads.h"
#include "rt/format/hash.h"
#include "rt/format/light_walk.h"
#include "rt/light/callers.h"
#include "rt/light/places.h"
#include "rt/os/loaded_code.h"
#include "rt/store/arena.h"
#include "rt/store/trie.h"

namespace tally::rt {
namespace {

using namespace layout;

LightAddress *Addresses;

auto isAt(uintptr_t Address) {
  return [Address](const LightAddress &Old) { return Old.Address == Address; };
}

LightAddress *findAddress(uintptr_t Address) {
  return findInTrie(Addresses, hashPair(Address, 0), isAt(Address));
}

LightAddress *addAddress(Thread &Me, uintptr_t Address) {
  return findOrAdd(Addresses, hashPair(Address, 0), isAt(Address), [&] {
    auto *New = load(TheLightCode) ? allocate<LightAddress>(Me, Part::Functions) : nullptr;
    if (New) {
      New->Address = Address;
      pushOnList(TheLightCode->NewestAddress, *New);
    }
    return New;
  });
}

/// Has every thread's counts for these addresses name their functions, and match no later call.
template <typename Test> void retireTargets(Test IsGone) {
  Image Records(TheHeader, mappedSize());
  ListWalk Lists(Records);
  Lists.forEach(load(TheHeader->NewestThread), [&](const Thread &Record) {
    LightWalk(Records, Lists).forEachCounter(*TheLightCode, Record, [&](const LightCounter &Found) {
      uintptr_t Target = Found.Target ? load(*Found.Target) : TargetIsGone;
      const LightAddress *Known = Target < TargetIsGone ? findAddress(Target) : nullptr;
      if (Function *Fn = Known ? load(Known->Fn) : nullptr; Fn && IsGone(*Known))
        store(const_cast<uintptr_t &>(*Found.Target),
              reinterpret_cast<uintptr_t>(Fn) + TargetIsGone);
    });
  });
}

/// Generated code has no library, and never had one.
bool isUnloaded(const LightAddress &Known) {
  const Function *Fn = load(Known.Fn);
  return Fn && Fn->Library && !findLoadedObject(Known.Address).IsKnown;
}

} // namespace

bool noteTarget(Thread &Me, uintptr_t Address) {
  LightAddress *Known = addAddress(Me, Address);
  if (Known && !load(Known->Fn))
    replace(Known->Fn, nullptr, nativeFunctionAt(Me, Address));
  return Known && load(Known->Fn);
}

void noteEntry(Thread &Me, uintptr_t Address, Function &Light) {
  LightAddress *Known = addAddress(Me, Address);
  Function *Before = Known ? load(Known->Fn) : nullptr;
  if (!Known || Before == &Light)
    return;
  // No stand-in may have seen the other function's library being unloaded.
  if (isLight(Before))
    retireTargets([&](const LightAddress &Other) { return &Other == Known; });
  else if (Before)
    store(Before->AwaitsSymbol, 0);
  store(Known->Fn, &Light);
}

Function *lightFunctionAt(uintptr_t Address) {
  LightAddress *Known = findAddress(Address);
  Function *Fn = Known ? load(Known->Fn) : nullptr;
  return isLight(Fn) ? Fn : nullptr;
}

void retireUnloadedTargets() {
  if (!load(TheLightCode) || !ownsProfile())
    return;
  forgetLightCallers();
  bool AnyIsGone = false;
  forEachInTrie(load(Addresses), [&](LightAddress &Known) {
    Known.IsUnloaded = isUnloaded(Known);
    AnyIsGone |= Known.IsUnloaded != 0;
  });
  if (!AnyIsGone)
    return;
  retireTargets([](const LightAddress &Known) { return Known.IsUnloaded != 0; });
  forEachInTrie(load(Addresses), [](LightAddress &Known) {
    if (Known.IsUnloaded != 0)
      store(Known.Fn, nullptr);
  });
}

void forgetAddressesInChild() {
  Addresses = nullptr;
  forgetLightCallers();
}

} // namespace tally::rt
