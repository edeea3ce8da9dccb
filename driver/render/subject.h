// What the user asked to see, and all that a view draws on.

#ifndef TALLY_DRIVER_RENDER_SUBJECT_H
#define TALLY_DRIVER_RENDER_SUBJECT_H

#include "driver/analysis/query.h"

namespace tally::render {

enum class Format : uint8_t { Text, Json, Csv, Html };
/// In the order of the table in reports/views.h.
enum class View : uint8_t {
  Flat,
  Tree,
  Function,
  Lines,
  Kinds,
  Sites,
  Groups,
  Values,
  Memory,
  Latency,
  Locks,
  Io,
  Events,
  Ranks,
  Mpi,
  OpenMp,
  About
};

struct ReportOptions {
  Format As = Format::Text;
  View Shows = View::Flat;
  std::string Function;                 // of View::Function or View::Lines
  std::vector<std::string> OnlyThreads; // by name or id; empty for all
  bool PerThread = false;
  bool GroupsEvents = false; // by thread
  bool FullNames = false;
  bool IsNet = false;
  std::string OutputFile; // empty for the command's usual stream
  analysis::Query Rows;
  size_t Width = 120; // of text
};

/// All that a view draws on.
struct Report {
  /// Select chooses rows by Wanted. ReadAgain is needed only if the profile has pools.
  Report(const model::Profile &Whole, const ReportOptions &Options, model::Names &Names,
         analysis::Query Wanted, analysis::Rereader ReadAgain = {});

  // A function's names, rationed; see Names::ration().
  llvm::StringRef symbol(model::FunctionId Fn) const { return Names.ration(Names.symbol(Fn)); }
  llvm::StringRef fullName(model::FunctionId Fn) const { return Names.ration(Names.full(Fn)); }
  llvm::StringRef briefName(model::FunctionId Fn) const { return Names.ration(Names.brief(Fn)); }

  /// Visits each thread with its own paths. What Visit is given lasts only for the call.
  void forEachThread(
      llvm::function_ref<void(const model::Process &, const model::Thread &)> Visit) const;

  const model::Profile &Whole;
  const ReportOptions &Options;
  model::Names &Names;
  mutable analysis::Selector Select; // it remembers which names matched
  analysis::Rereader ReadAgain;
  std::vector<const model::Thread *> AllThreads;
  std::vector<const analysis::Figure *> Figures;
  std::vector<model::MetricId> Metrics;
  bool HasCpuTimes;
  bool HasCounts; // false if nothing but samples was recorded, as of a program without probes
  std::vector<model::FunctionId> Centres; // the functions that Options.Function names
};

} // namespace tally::render

#endif
