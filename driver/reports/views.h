// The table of the views that `tally report` shows. Each subject has a folder of its own.

#ifndef TALLY_DRIVER_REPORTS_VIEWS_H
#define TALLY_DRIVER_REPORTS_VIEWS_H

#include "driver/reports/calls/calls.h"
#include "driver/reports/events/events.h"
#include "driver/reports/io/io.h"
#include "driver/reports/latency/latency.h"
#include "driver/reports/locks/locks.h"
#include "driver/reports/memory/memory.h"
#include "driver/reports/mpi/mpi.h"
#include "driver/reports/openmp/openmp.h"
#include "driver/reports/ranks/ranks.h"
#include "driver/reports/regions/regions.h"
#include "driver/reports/samples/samples.h"

namespace tally::reports {

enum ViewTraits : uint8_t {
  NoTraits = 0,
  TakesKind = 1,      // --only applies
  RefusesThreads = 2, // --threads is a mistake
  HoldsThreads = 4,   // it shows each thread anyway, so --threads does not repeat it
  IsOfTotals = 8,     // a metric sorts by its total
  ShowsShares = 16,   // of the time of all threads
  HasOwnOrder = 32,   // --sort takes only calls and name
};

struct ViewRow {
  const char *Option; // null for the default
  const char *ValueName;
  const char *Help;
  unsigned Traits; // ViewTraits
  void (*WriteText)(Printer &Out, analysis::Threads Scope);
  void (*WriteCsv)(CsvWriter &Out, analysis::Threads Scope);
  void (*WriteJson)(JsonWriter &Out, analysis::Threads Scope) = nullptr; // keys that it adds
};

/// In the order of View, and of the help.
inline constexpr ViewRow Views[] = {
    {nullptr, nullptr, nullptr, ShowsShares, writeFunctions, writeFunctionsCsv},
    {"--tree", nullptr, "Show the call tree", IsOfTotals | ShowsShares, writeTree, writeTreeCsv,
     writeTreeJson},
    {"--function", "NAME", "Show the callers and callees of a function", IsOfTotals,
     writeNeighbours, writeNeighboursCsv, writeNeighboursJson},
    {"--lines", "[FUNCTION]", "Show the hot lines and inlined functions, of all or of one",
     NoTraits, writeLines, writeLinesCsv, writeLinesJson},
    {"--kinds", nullptr, "Show the kinds of call that each function makes", TakesKind, writeKinds,
     writeKindsCsv},
    {"--sites", nullptr, "Show call sites, with their targets", TakesKind, writeSites,
     writeSitesCsv},
    {"--groups", nullptr, "Show the time in each group and library", NoTraits, writeGroups,
     writeGroupsCsv},
    {"--values", nullptr, "Show the values that the program recorded", NoTraits, writeValues,
     writeValuesCsv},
    {"--memory", nullptr, "Show where the memory is, and how it grew", HoldsThreads, writeMemory,
     writeMemoryCsv},
    {"--latency", nullptr, "Show percentiles and the slowest calls (TALLY_LATENCY)",
     RefusesThreads | HasOwnOrder, writeLatencies, writeLatenciesCsv},
    {"--locks", nullptr, "Show who waited for which lock, and who held it (TALLY_LOCKS)",
     RefusesThreads | HasOwnOrder, writeLocks, writeLocksCsv},
    {"--io", nullptr, "Show reads and writes by file, socket and pipe (TALLY_IO)",
     RefusesThreads | HasOwnOrder, writeIo, writeIoCsv},
    {"--events", nullptr, "Show the last events, oldest first", HoldsThreads, writeEvents,
     writeEventsCsv},
    {"--ranks", nullptr, "Set the ranks and nodes of a job side by side", RefusesThreads,
     writeRanks, writeRanksCsv},
    {"--mpi", nullptr, "Show a job's messages and collectives", RefusesThreads, writeCommunication,
     writeMpiCsv},
    {"--openmp", nullptr, "Show the work and the waiting in each parallel region", RefusesThreads,
     writeOpenMp, writeOpenMpCsv, writeOpenMpJson},
    {"--about", nullptr, "Show what ran, and how", RefusesThreads, writeAbout, writeAboutCsv},
};

inline const ViewRow &viewOf(const ReportOptions &Options) {
  return Views[static_cast<size_t>(Options.Shows)];
}
inline bool hasTrait(const ReportOptions &Options, ViewTraits Trait) {
  return (viewOf(Options).Traits & Trait) != 0;
}

// A whole report in each format, with the chosen view in it.
void writeText(const Report &Subject, llvm::raw_ostream &Stream);
void writeJson(const Report &Subject, llvm::raw_ostream &Stream);
void writeCsv(const Report &Subject, llvm::raw_ostream &Stream);

} // namespace tally::reports

#endif
