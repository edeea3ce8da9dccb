// Words that more than one format uses.

#ifndef TALLY_DRIVER_RENDER_WORDING_H
#define TALLY_DRIVER_RENDER_WORDING_H

#include "driver/model/profile.h"
#include "driver/support/text.h"
#include "rt/format/wording.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringExtras.h"

#include <cmath>

namespace tally::render {

static_assert(std::size(CallKindNames) == static_cast<size_t>(CallKind::Callback) + 1 &&
              CallKindCount == static_cast<size_t>(CallKind::Callback));

inline llvm::StringRef nameOf(CallKind Kind) { return CallKindNames[static_cast<size_t>(Kind)]; }

/// Whether a site of this kind may call more than one function.
inline bool hasTargets(CallKind Kind) {
  return Kind == CallKind::Virtual || Kind == CallKind::Indirect;
}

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

inline std::string commandOf(const model::Process &Process) {
  return llvm::join(Process.Arguments, " ");
}

inline const char *keywordOf(model::BinaryState State) {
  constexpr const char *Keywords[] = {"same", "unchecked", "changed", "gone"};
  return Keywords[static_cast<size_t>(State)];
}

inline llvm::StringRef keywordOf(layout::MpiKind Kind) {
  constexpr const char *Keywords[] = {"point_to_point", "collective", "completion",
                                      "other",          "one_sided",  "file"};
  return Keywords[static_cast<size_t>(Kind)];
}

inline llvm::StringRef keywordOf(layout::LimitKind Kind) {
  return layout::LimitNames[static_cast<size_t>(Kind)];
}

inline const char *keywordOf(layout::Timing Mode) {
  return Mode == layout::Timing::Exact ? "exact" : Mode == layout::Timing::Off ? "off" : "adaptive";
}

inline const char *keywordOf(layout::EventKind Kind) {
  return layout::EventKindNames[static_cast<size_t>(Kind)];
}

/// Of a position in what analysis::sumToolBytes() returns.
inline const char *toolPartName(size_t Part) {
  return Part < layout::PartCount ? layout::PartNames[Part] : layout::UnusedPartName;
}

/// " (rank 3)", or nothing.
inline std::string rankTag(const model::Process &One) {
  return One.Rank >= 0 ? " (rank " + std::to_string(One.Rank) + ")" : "";
}

/// `thread 1 "worker" (tid 42)`
inline std::string labelOf(const model::Thread &Thread) {
  std::string Label = "thread " + std::to_string(Thread.Index);
  if (!Thread.Name.empty())
    Label += " \"" + Thread.Name + "\"";
  return Label + " (tid " + std::to_string(Thread.Tid) + ")";
}

/// "main > load > read", with the names that NameOf gives.
inline std::string pathText(llvm::ArrayRef<model::FunctionId> Frames, bool IsCut,
                            llvm::function_ref<llvm::StringRef(model::FunctionId)> NameOf) {
  return (IsCut ? "... > " : "") +
         llvm::join(llvm::to_vector(llvm::map_range(Frames, NameOf)), " > ");
}

using wording::shareOf;

/// "12%", or "~12%"
inline std::string wholePercent(double Share, bool IsEstimated = false) {
  return (IsEstimated ? "~" : "") + percentage(Share, /*HasDecimal=*/false);
}

/// Four decimals, since the last digits of a double differ between compilers.
inline double roundedShare(double Share) { return std::round(Share * 1e4) / 1e4; }

} // namespace tally::render

#endif
