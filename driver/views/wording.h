// Words that more than one format uses.

#ifndef TALLY_DRIVER_VIEWS_WORDING_H
#define TALLY_DRIVER_VIEWS_WORDING_H

#include "driver/model/profile.h"
#include "rt/wording.h"

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringExtras.h"

namespace tally::views {

static_assert(std::size(CallKindNames) == static_cast<size_t>(CallKind::Callback) + 1 &&
              CallKindCount == static_cast<size_t>(CallKind::Callback));

inline llvm::StringRef nameOf(CallKind Kind) { return CallKindNames[static_cast<size_t>(Kind)]; }

/// Of a mask with a bit for each CallKind.
inline llvm::SmallVector<llvm::StringRef> kindNames(uint32_t Kinds) {
  llvm::SmallVector<llvm::StringRef> Names;
  for (size_t Kind = 0; Kind < std::size(CallKindNames); ++Kind)
    if ((Kinds >> Kind & 1) != 0)
      Names.push_back(CallKindNames[Kind]);
  return Names;
}

inline const char *keywordOf(model::Ending Ended) {
  switch (Ended) {
  case model::Ending::Exit:
    return "exit";
  case model::Ending::Signal:
    return "signal";
  case model::Ending::Running:
    return "running";
  case model::Ending::Exec:
    return "exec";
  case model::Ending::Killed:
    break;
  }
  return "killed";
}

inline const char *keywordOf(layout::Timing Mode) {
  switch (Mode) {
  case layout::Timing::Exact:
    return "exact";
  case layout::Timing::Off:
    return "off";
  case layout::Timing::Adaptive:
    break;
  }
  return "adaptive";
}

inline std::string commandOf(const model::Process &Process) {
  return llvm::join(Process.Arguments, " ");
}

using wording::shareOf;

} // namespace tally::views

#endif
