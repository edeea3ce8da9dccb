// See openmp.h.

#include "driver/model/openmp.h"

#include "pass/shared/names/openmp_names.h"

#include "llvm/ADT/STLExtras.h"

namespace tally::model {

TeamFigures &operator+=(TeamFigures &Sum, const TeamFigures &More) {
  Sum.Calls += More.Calls;
  Sum.WallNs += More.WallNs;
  Sum.MostThreads = std::max(Sum.MostThreads, More.MostThreads);
  Sum.JoinNs += More.JoinNs;
  Sum.Tasks += More.Tasks;
  for (size_t Doing = 0; Doing < Sum.Ns.size(); ++Doing)
    Sum.Ns[Doing] += More.Ns[Doing];
  return Sum;
}

bool isOfOpenMpRuntime(const Function &Fn) {
  if (Fn.IsRegion)
    return layout::isOpenMpWait(Fn.Symbol);
  return Fn.IsNative && (Fn.Symbol.starts_with("__kmp") || Fn.Symbol.starts_with("GOMP_") ||
                         Fn.Symbol.starts_with("gomp_"));
}

bool hasPausedOpenMp(const Process &One) {
  return llvm::any_of(One.Facts, [](const Fact &Known) {
    return std::string_view(Known.Name) == layout::OpenMpPauseFact;
  });
}

bool isMpiHelper(const Process &Of, const Thread &One) {
  constexpr uint64_t OfItsLife = 10;
  bool IsInTeam = Of.Teams && llvm::is_contained(Of.Teams->Members, One.Index);
  return Of.Mpi.IsOn && One.Index != 0 && One.IsSampled && !IsInTeam && One.OverheadNs == 0 &&
         One.Times.CpuNs < One.WallNs / OfItsLife;
}

bool isInsideRuntime(const Function &Caller, const Function &Fn) {
  return Fn.IsNative &&
         (isMpiCall(Caller) || (isOfOpenMpRuntime(Caller) && !outlinedPartOf(Fn.Symbol)));
}

} // namespace tally::model
