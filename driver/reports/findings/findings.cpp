// See findings.h.

#include "driver/reports/findings/findings.h"

#include "driver/reports/findings/rules.h"

namespace tally::reports {
namespace {

struct Rule {
  const char *Name;
  rules::Finding (*Apply)(Printer &Out);
  const char *Evidence; // where the text report has it; null if its heading says the same already
};

constexpr const char *AtTheEnd = "see the end of this report";

constexpr Rule Rules[] = {
    {"crash", rules::crash, AtTheEnd},
    {"mpi_abort", rules::mpiAbort, AtTheEnd},
    {"deadlock", rules::deadlock, AtTheEnd},
    {"stuck_ranks", rules::stuckRanks, AtTheEnd},
    {"killed", rules::killed, nullptr},
    {"late_rank", rules::lateRank, nullptr},
    {"imbalanced_region", rules::imbalancedRegion, "--openmp"},
    {"contended_lock", rules::contendedLock, "--locks"},
    {"mostly_waiting", rules::mostlyWaiting, "--tree --sort blocked"},
    {"hot_line", rules::hotLine, "--lines"},
    {"heap_holder", rules::heapHolder, "--memory"},
    {"one_target", rules::oneTarget, "--sites --only virtual"},
};

} // namespace

void writeFindings(Printer &Out) {
  bool IsFirst = true;
  for (const Rule &One : Rules) {
    std::string Text = One.Evidence ? One.Apply(Out).Text : "";
    if (Text.empty())
      continue;
    if (std::exchange(IsFirst, false))
      Out.blankLine();
    Out.prose(Text + " (" + One.Evidence + ").", Tone::Warm);
  }
}

void putFindings(JsonWriter &Json) {
  Printer Names(Json.Subject, llvm::nulls());
  Json.attributeArray("findings", [&] {
    for (const Rule &One : Rules) {
      rules::Finding Found = One.Apply(Names);
      if (!Found.Text.empty())
        Json.object([&] {
          Json.put({{"rule", One.Name},
                    {"text", Found.Text + "."},
                    {"file", nullUnless(Found.Line != 0, Found.File)},
                    {"line", nullUnless(Found.Line != 0, Found.Line)}});
        });
    }
  });
}

} // namespace tally::reports
