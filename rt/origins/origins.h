// What the wrappers of locks and of I/O share: rebinding, a clock, and accounts by origin.
//
// Each thread has its own accounts. Their memory is bounded apart from that of call paths: when it
// runs short, new accounts first lose their origin and then their subject, so that sums stay exact.

#ifndef TALLY_RT_ORIGINS_ORIGINS_H
#define TALLY_RT_ORIGINS_ORIGINS_H

#include "rt/calls/clock.h"
#include "rt/calls/threads.h"
#include "rt/format/hash.h"
#include "rt/format/origins.h"
#include "rt/os/rebinding.h"
#include "rt/store/arena.h"
#include "rt/store/mapping.h"
#include "rt/store/sections.h"

namespace tally::rt {

/// Puts the wrappers in the place of the functions, and returns what stands in the way if anything
/// does. The first function is the one that a sanitizer would take over. Calls libc.
std::string_view wrapLibraryFunctions(Binding *First, size_t Count);

/// The clock, less the time for which the program has paused recording.
inline uint64_t readUnpausedClock() {
  uint64_t Now = readClock();
  return Now - layout::pausedTicksAt(load(TheHeader->Pauses), Now);
}

/// Empty unless Address is in a program or library.
layout::ObjectAddress recordAddress(layout::Thread &Me, uintptr_t Address);
/// For a call of the function named Symbol.
layout::Origin recordOrigin(layout::Thread &Me, const layout::AccountKey &Key,
                            std::string_view Symbol);
void forgetOriginsInChild();

inline bool operator==(const layout::AccountKey &First, const layout::AccountKey &Second) {
  return First.Subject == Second.Subject && First.Via == Second.Via &&
         First.ReturnAddress == Second.ReturnAddress;
}

inline uint64_t hashOf(const layout::AccountKey &Key) {
  return hashPair(hashPair(reinterpret_cast<uintptr_t>(Key.Subject), Key.ReturnAddress),
                  reinterpret_cast<uintptr_t>(Key.Via));
}

/// Finds or makes an account in one of the thread's sets. Made counts those of all threads. Null if
/// the profile cannot grow.
template <typename Set>
auto *accountIn(Set &Accounts, layout::Thread &Me, layout::AccountKey Key, std::string_view Symbol,
                uint32_t &Made) {
  using Account = std::remove_pointer_t<decltype(Accounts.Newest)>;
  constexpr uint32_t MostWithOrigin = 65536;
  auto Matches = [&](const Account &Old) { return Old.Key == Key; };
  auto Find = [&] { return findInTrie(Accounts.ByKey, hashOf(Key), Matches); };
  Account *Found = Find();
  if (!Found && load(Made) >= MostWithOrigin) {
    Key = {Key.Subject, nullptr, 0};
    Found = Find();
  }
  if (!Found && load(Made) >= 2 * MostWithOrigin) {
    Key = {};
    Found = Find();
  }
  Account *New = Found ? nullptr : allocateExtra<Account>(Me);
  if (!New)
    return Found;
  fetchAdd(Made, 1);
  New->Key = Key;
  if (Key.Via)
    New->From = recordOrigin(Me, Key, Symbol);
  pushOnList(Accounts.Newest, *New);
  return addToTrie(Accounts.ByKey, hashOf(Key), Matches, New);
}

} // namespace tally::rt

#endif
