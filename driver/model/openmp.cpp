// See openmp.h.

#include "driver/model/openmp.h"

#include "pass/shared/names/openmp_names.h"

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

bool isInsideRuntime(const Function &Caller, const Function &Fn) {
  return Fn.IsNative &&
         (isMpiCall(Caller) || (isOfOpenMpRuntime(Caller) && !outlinedPartOf(Fn.Symbol)));
}

} // namespace tally::model
