// See records.h.

#include "rt/openmp/records.h"

#include "rt/calls/functions.h"
#include "rt/calls/threads.h"
#include "rt/calls/tree.h"
#include "rt/format/hash.h"
#include "rt/samples/records.h"
#include "rt/store/arena.h"

namespace tally::rt {
namespace {

using namespace layout;
using namespace std::string_view_literals;

uint64_t numberOf(const void *Address) { return reinterpret_cast<uintptr_t>(Address); }

/// The position is that of the construct only if probed code has called OpenMP's runtime itself.
/// Outer is the position of the region around it, which a body without probes leaves as it is.
void findPlace(const void *Return, const Node *Outer, OpenMpPlace &Into) {
  Slot &Via = *Position;
  const Site *Call = Via.Callee && nodeOf(Via.Callee) != Outer ? siteOf(Via) : nullptr;
  if (Call && startsWith(viewOf(Call->CalleeSymbol), "__kmpc_"sv)) {
    Into.Caller = callerOf(Via).Fn;
    Into.SiteIndex = Via.Index;
    return;
  }
  Into.Binary = locateCall(Return, Into.Address);
}

template <typename Record, typename Filler>
Record *findRecord(Thread &Me, Record *&Trie, Record *&Newest, uint64_t Hash, Filler Fill) {
  auto Make = [&] {
    auto *New = allocate<Record>(Me, Part::Threads);
    if (New) {
      New->Hash = Hash;
      Fill(*New);
      pushOnList(Newest, *New);
    }
    return New;
  };
  return findOrAdd(Trie, Hash, [&](const Record &Old) { return Old.Hash == Hash; }, Make);
}

} // namespace

OpenMpRegion *OpenMpRecords::region(const void *Return, const OpenMpRegion *Outer) const {
  uint32_t Level = Outer ? Outer->Level + 1 : 1;
  uint64_t Hash = hashPair(hashPair(numberOf(Position), Level), numberOf(Return));
  return findRecord(Me, Own.Regions, Own.NewestRegion, Hash, [&](OpenMpRegion &New) {
    New.Path = Position->Callee ? nodeOf(Position->Callee) : Me.Root;
    New.Level = Level;
    findPlace(Return, Outer ? Outer->Path : nullptr, New.Place);
  });
}

OpenMpShare *OpenMpRecords::shareOf(const OpenMpRegion &Region, uint32_t Member) const {
  uint64_t Hash = hashPair(numberOf(&Region), Member);
  return findRecord(Me, Own.Shares, Own.NewestShare, Hash, [&](OpenMpShare &New) {
    New.Region = &Region;
    New.Member = Member;
    New.Doing = OpenMpFinished;
  });
}

OpenMpShare *OpenMpRecords::partOf(const OpenMpShare &Whole, OpenMpConstruct Is,
                                   const void *Return) const {
  uint64_t Hash = hashPair(hashPair(Whole.Hash, numberOf(Position)), numberOf(Return));
  return findRecord(Me, Own.Shares, Own.NewestShare, Hash, [&](OpenMpShare &New) {
    New.Region = Whole.Region;
    New.Member = Whole.Member;
    New.Doing = OpenMpFinished;
    New.Is = Is;
    findPlace(Return, Whole.Region->Path, New.Place);
  });
}

Node *mirrorOf(Thread &Me, const Node &Path) {
  // The heads hold each function of the path once. Of a longer path, the inner end is kept.
  constexpr size_t MostFunctions = 256;
  Function *Functions[MostFunctions];
  size_t Count = 0;
  for (const Node *Head = Path.Head; Head->Parent && Count < MostFunctions;
       Head = Head->Parent->Head)
    Functions[Count++] = Head->Fn;
  Node *Mirror = Me.Root;
  while (Mirror && Count != 0)
    Mirror = findCallee(Me, *Mirror, *Functions[--Count]);
  return Mirror && Path.Fn ? findCallee(Me, *Mirror, *Path.Fn) : Mirror;
}

Node *waitingPlace(Thread &Me, Node &Parent, std::string_view Name) {
  Function Like;
  Like.Symbol = internText(Me, Name);
  Like.File = Like.Groups = Like.Library = nullptr;
  Like.Line = 0;
  Function *Fn = Like.Symbol ? regionFunction(Me, Like, nullptr) : nullptr;
  Node *Place = Fn ? findCallee(Me, Parent, *Fn) : nullptr;
  if (Place)
    Place->OpenedBy = Opener::MovedRegion;
  return Place;
}

} // namespace tally::rt
