// What the user asked to see, and the one entry to all views of a profile.

#ifndef TALLY_DRIVER_VIEWS_REPORT_H
#define TALLY_DRIVER_VIEWS_REPORT_H

#include "driver/analysis/query.h"

namespace tally::views {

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

/// Writes nothing if it fails.
llvm::Error writeReport(const model::Profile &Whole, const ReportOptions &Options,
                        llvm::raw_ostream &Out);

void writeText(const Report &Subject, llvm::raw_ostream &Stream);
void writeJson(const Report &Subject, llvm::raw_ostream &Out);
void writeCsv(const Report &Subject, llvm::raw_ostream &Out);

} // namespace tally::views

#endif
