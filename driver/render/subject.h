// What the user asked to see, and all that a view draws on.

#ifndef TALLY_DRIVER_RENDER_SUBJECT_H
#define TALLY_DRIVER_RENDER_SUBJECT_H

#include "driver/analysis/query.h"

namespace tally::render {

enum class Format : uint8_t { Text, Json, Csv };
enum class View : uint8_t {
  Flat,
  Tree,
  Function,
  Kinds,
  Sites,
  Groups,
  Values,
  Memory,
  Events,
  Ranks,
  About,
  Mpi
};

struct ReportOptions {
  Format As = Format::Text;
  View Shows = View::Flat;
  std::string Function; // of View::Function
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
  const model::Profile &Whole;
  const ReportOptions &Options;
  model::Names &Names;
  analysis::Selector &Select;
  analysis::Threads AllThreads;
  llvm::ArrayRef<model::FunctionId> Centres; // the functions that Options.Function names
  std::vector<model::MetricId> Metrics = {};
};

} // namespace tally::render

#endif
