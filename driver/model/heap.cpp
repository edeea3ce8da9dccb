// See heap.h.

#include "driver/model/heap.h"

#include "llvm/ADT/STLExtras.h"

#include <tuple>

namespace tally::model {

HeapFigures &operator+=(HeapFigures &Sum, const HeapFigures &More) {
  static_cast<HeapCounts &>(Sum) += More;
  Sum.Failures += More.Failures;
  Sum.FailedBytes = std::max(Sum.FailedBytes, More.FailedBytes);
  Sum.Sizes.resize(std::max(Sum.Sizes.size(), More.Sizes.size()));
  for (size_t Class = 0; Class < More.Sizes.size(); ++Class)
    Sum.Sizes[Class] += More.Sizes[Class];
  auto ComesFirst = [](const HeapLine &A, const HeapLine &B) {
    return std::tie(A.Line, A.IsPool, A.File) < std::tie(B.Line, B.IsPool, B.File);
  };
  for (const HeapLine &One : More.Lines) {
    auto Place = llvm::lower_bound(Sum.Lines, One, ComesFirst);
    if (Place != Sum.Lines.end() && !ComesFirst(One, *Place))
      Place->Sum += One.Sum;
    else
      Sum.Lines.insert(Place, One);
  }
  return Sum;
}

} // namespace tally::model
