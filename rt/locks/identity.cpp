// See identity.h.

#include "rt/locks/identity.h"

#include "rt/origins/origins.h"

namespace tally::rt {

uint32_t TagSalt;

namespace {

using namespace layout;

/// Variables past the first limit go by their first use, and all locks past the second share a row.
constexpr uint32_t MostVariables = 4096;
constexpr uint32_t MostLocks = 65536;
uint32_t VariablesMade;
uint32_t LocksMade;
Lock *Locks;

/// A lock whose tag has been pushed out of its row counts as new at its next use.
constexpr unsigned RowBits = 13;
struct alignas(32) TagRow {
  uint64_t Tags[4];
};
TagRow Rows[1 << RowBits];

struct TablePlace {
  explicit TablePlace(const void *Address) {
    uint64_t Hash = (reinterpret_cast<uintptr_t>(Address) ^ TagSalt) * 0x9e3779b97f4a7c15;
    Row = &Rows[Hash >> (64 - RowBits)];
    Check = static_cast<uint32_t>(Hash >> (32 - RowBits)) | 1;
  }

  uint64_t *find() const {
    for (uint64_t &Tag : Row->Tags)
      if (load(Tag) >> 32 == Check)
        return &Tag;
    return nullptr;
  }
  uint64_t &findRoom() const {
    for (uint64_t &Tag : Row->Tags)
      if (load(Tag) == 0 || load(Tag) >> 32 == Check)
        return Tag;
    return Row->Tags[(Check / 2) % std::size(Row->Tags)];
  }

  TagRow *Row;
  uint32_t Check;
};

bool isRecord(const Lock *Guess) {
  return Guess && reinterpret_cast<uintptr_t>(Guess + 1) - TheHeader->Base <= mappedSize();
}

auto hasHash(uint64_t Hash) {
  return [Hash](const Lock &Old) { return Old.Hash == Hash; };
}

Lock *addLock(Thread &Me, uint64_t Hash, LockKind Kind, ObjectAddress Variable = {}) {
  return findOrAdd(Locks, Hash, hasHash(Hash), [&] {
    auto *New = allocateExtra<Lock>(Me);
    if (New) {
      New->Hash = Hash;
      New->Variable = Variable;
      New->Kind = Kind;
      fetchAdd(LocksMade, 1);
    }
    return New;
  });
}

/// Null unless the lock is a variable of a program or library.
Lock *recordOfVariable(Thread &Me, uintptr_t Address, LockKind Kind) {
  // Asking the loader is slow, and a program may make millions of locks on its heap and stacks.
  constexpr uintptr_t SmallestPage = 4096;
  static uintptr_t PagesOfNoObject[1024];
  uintptr_t Page = Address / SmallestPage;
  uintptr_t &Remembered = PagesOfNoObject[Page % std::size(PagesOfNoObject)];
  LoadedObject Holder = load(Remembered) != Page ? findLoadedObject(Address) : LoadedObject();
  if (!Holder.IsKnown) {
    store(Remembered, Page);
    return nullptr;
  }
  // Another library may come to lie at the same address.
  uint64_t Hash = hashPair(hashBytes(Holder.Path), Address);
  if (Lock *Known = findInTrie(Locks, Hash, hasHash(Hash));
      Known || load(VariablesMade) >= MostVariables)
    return Known;
  fetchAdd(VariablesMade, 1);
  return addLock(Me, Hash, Kind, recordAddress(Me, Address));
}

Lock *recordOfNewLock(Thread &Me, uintptr_t Address, LockKind Kind, const AccountKey &Use) {
  if (Lock *Variable = recordOfVariable(Me, Address, Kind))
    return Variable;
  uint64_t Hash = hashPair(hashOf(Use), static_cast<uint64_t>(Kind));
  if (Lock *Known = findInTrie(Locks, Hash, hasHash(Hash)))
    return Known;
  return addLock(Me, load(LocksMade) < MostLocks ? Hash : OtherLocks, Kind);
}

} // namespace

void startLockIdentities() {
  TagSalt = static_cast<uint32_t>(hashPair(readClock(), TheHeader->Pid)) | 1;
  VariablesMade = LocksMade = 0;
  Locks = nullptr;
}

Lock *findLockInTable(const void *Address) {
  TablePlace Place(Address);
  uint64_t *Tag = Place.find();
  return Tag ? lockInTag(load(*Tag), Place.Check) : nullptr;
}

Identity identifyLock(Thread &Me, void *Address, LockKind Kind, AccountKey Use) {
  if (Lock *Known = guessLock(Address, Kind); isRecord(Known))
    return {Known, false};
  TablePlace Place(Address);
  uint64_t *Spare = spareWordIn(Address, Kind);
  uint64_t &Word = Spare ? *Spare : Place.findRoom();
  uint32_t Check = Spare ? TagSalt : Place.Check;
  uint64_t Old = load(Word);
  if (Lock *Known = lockInTag(Old, Check); isRecord(Known))
    return {Known, false};
  Lock *New = recordOfNewLock(Me, reinterpret_cast<uintptr_t>(Address), Kind, Use);
  uint64_t Offset = (reinterpret_cast<uintptr_t>(New) - TheHeader->Base) / sizeof(uint64_t);
  if (!New || Offset > UINT32_MAX || replace(Word, Old, uint64_t{Check} << 32 | Offset))
    return {New, New != nullptr};
  // Another thread has used the lock for the first time at the same moment.
  Lock *Winner = guessLock(Address, Kind);
  return {isRecord(Winner) ? Winner : New, false};
}

void forgetLock(const void *Address) {
  if (uint64_t *Tag = TablePlace(Address).find())
    store(*Tag, 0);
}

} // namespace tally::rt
