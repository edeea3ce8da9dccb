// The table of the formats that `tally export` writes, each of which has a file of its own.

#ifndef TALLY_DRIVER_EXPORTS_FORMATS_H
#define TALLY_DRIVER_EXPORTS_FORMATS_H

#include "driver/analysis/sums.h"
#include "driver/model/names.h"
#include "driver/support/output.h"

namespace tally::exports {

/// A number that each path has of its own, leaving out its callees.
struct Weight {
  const char *Option; // for --weight
  const char *Name;   // in an export
  const char *Key;    // of its figure in analysis/figures.cpp
};

inline constexpr Weight Weights[] = {{"time", "time", "self_ns"},
                                     {"calls", "calls", "calls"},
                                     {"allocations", "alloc_objects", "alloc_count"},
                                     {"bytes", "alloc_space", "alloc_bytes"},
                                     {"live-bytes", "inuse_space", "live_bytes"},
                                     {"cpu", "cpu", "cpu_ns"}};

/// All that an export draws on.
struct Export {
  const model::Profile &Whole;
  model::Names &Names;
  analysis::Rereader ReadAgain = {}; // for a format that TakesPools
  const Weight *By = Weights;        // for a format that HasOneWeight
  bool WithSource = true;            // for the page
};

llvm::Error writeHtml(const Export &Subject, llvm::raw_ostream &Out);
llvm::Error writePerfetto(const Export &Subject, llvm::raw_ostream &Out);
llvm::Error writePprof(const Export &Subject, llvm::raw_ostream &Out);
llvm::Error writeCallgrind(const Export &Subject, llvm::raw_ostream &Out);
llvm::Error writeFolded(const Export &Subject, llvm::raw_ostream &Out);
llvm::Error writeSpeedscope(const Export &Subject, llvm::raw_ostream &Out);
llvm::Error writeTau(const Export &Subject, AddFile Add);
bool isFromTauExport(llvm::StringRef Path);

enum FormatTraits : uint8_t {
  NoTraits = 0,
  HasOneWeight = 1,
  ShowsNotes = 2,
  ShowsEvents = 4,
  TakesPools = 8, // see model/path_pool.h
  ShowsStaticData = 16,
  ShowsLines = 32,
};

struct Format {
  const char *Name;
  const char *Help;
  llvm::Error (*WriteFile)(const Export &Subject, llvm::raw_ostream &Out); // null for a folder
  uint8_t Traits = NoTraits;                                               // FormatTraits
  llvm::Error (*WriteFolder)(const Export &Subject, AddFile Add) = nullptr;
  IsOwnFile IsOwn = nullptr;
};

inline constexpr Format Formats[] = {
    {"html", "One page for a browser, which works offline", writeHtml,
     ShowsNotes | ShowsEvents | TakesPools | ShowsStaticData | ShowsLines},
    {"pprof", "For pprof, and the services that take its format", writePprof, ShowsLines},
    {"callgrind", "For KCachegrind and callgrind_annotate", writeCallgrind, ShowsLines},
    {"folded", "A line for each call path, for flamegraph.pl", writeFolded, HasOneWeight},
    {"speedscope", "A flame graph for each thread, for speedscope", writeSpeedscope, HasOneWeight},
    {"tau", "A folder, for ParaProf and Hatchet", nullptr, NoTraits, writeTau, isFromTauExport},
    {"perfetto", "The last events as a timeline, in trace-event JSON", writePerfetto, ShowsEvents},
};

inline constexpr const Format &PageFormat = Formats[0];

} // namespace tally::exports

#endif
