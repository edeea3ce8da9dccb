// See stand_ins.h.

#include "rt/openmp/stand_ins.h"

#include "rt/about/facts.h"
#include "rt/calls/threads.h"
#include "rt/format/openmp.h"
#include "rt/openmp/teams.h"
#include "rt/origins/origins.h"

namespace tally::rt {
namespace {

using namespace std::string_view_literals;

/// What compilers tell libomp of a construct's place.
struct Ident {
  static constexpr int32_t IsLoop = 0x200;
  static constexpr int32_t AnyKind = 0xe00;

  int32_t Reserved;
  int32_t Flags;
  int32_t MoreReserved[2];
  const char *Source;
};

enum Entry : uint8_t { Loop4, Loop4u, Loop8, Loop8u, Doacross, Pause, EntryCount };

Binding Bindings[EntryCount] = {};
bool ArePlaced;
bool ToolsHaveEnded;
TALLY_THREAD_LOCAL Ident MarkedPlace;

template <Entry Which, typename Function> Function *real(Function * /*Like*/) {
  return reinterpret_cast<Function *>(Bindings[Which].Real);
}

/// Flang does not say that its loops are loops, and libomp warns of that once a tool listens. The
/// call must stay a tail call, since libomp takes its return address for the loop's place.
template <Entry Which, typename Step>
void startLoop(const Ident *Place, int32_t Member, int32_t Schedule, int32_t *IsLast, void *Lower,
               void *Upper, void *Stride, Step Increment, Step Chunk) {
  if (Place && (Place->Flags & Ident::AnyKind) == 0) {
    MarkedPlace = *Place;
    MarkedPlace.Flags |= Ident::IsLoop;
    Place = &MarkedPlace;
  }
  real<Which>(startLoop<Which, Step>)(Place, Member, Schedule, IsLast, Lower, Upper, Stride,
                                      Increment, Chunk);
}

/// A tool hears of this wait only when it is over.
void awaitIteration(const Ident *Place, int32_t Member, const int64_t *Iteration) {
  bool IsFollowed = beginOrderedWait();
  real<Doacross>(awaitIteration)(Place, Member, Iteration);
  if (IsFollowed)
    endOrderedWait();
}

/// After a hard pause libomp starts afresh, but without a tool, and it has no way to take one
/// again.
int pauseOpenMp(int Kind) {
  int Result = real<Pause>(pauseOpenMp)(Kind);
  if (layout::Thread *Me = replace(ToolsHaveEnded, true, false) ? currentThread() : nullptr)
    recordFact(*Me, layout::OpenMpPauseFact, "hard"sv);
  return Result;
}

template <Entry Which, typename Function> void bind(std::string_view Symbol, Function *StandIn) {
  Bindings[Which] = {Symbol, reinterpret_cast<uintptr_t>(StandIn), 0};
}

} // namespace

void placeOpenMpStandIns() {
  constexpr std::string_view Mark = "__kmpc_for_static_init_4";
  if (!findExporter(Mark).Object.IsKnown)
    return;
  bind<Loop4>(Mark, startLoop<Loop4, int32_t>);
  bind<Loop4u>("__kmpc_for_static_init_4u"sv, startLoop<Loop4u, int32_t>);
  bind<Loop8>("__kmpc_for_static_init_8"sv, startLoop<Loop8, int64_t>);
  bind<Loop8u>("__kmpc_for_static_init_8u"sv, startLoop<Loop8u, int64_t>);
  bind<Doacross>("__kmpc_doacross_wait"sv, awaitIteration);
  bind<Pause>("__kmpc_pause_resource"sv, pauseOpenMp);
  ArePlaced = wrapLibraryFunctions(Bindings, EntryCount).empty() && Bindings[Loop4].Real != 0;
}

bool hasOpenMpStandIns(uintptr_t Address) {
  return ArePlaced &&
         findLoadedObject(Address).Dynamic == findLoadedObject(Bindings[Loop4].Real).Dynamic;
}

void noteToolsEnd() { store(ToolsHaveEnded, true); }

} // namespace tally::rt
