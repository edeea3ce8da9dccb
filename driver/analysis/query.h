// Which rows the user asked for, and in what order.

#ifndef TALLY_DRIVER_ANALYSIS_QUERY_H
#define TALLY_DRIVER_ANALYSIS_QUERY_H

#include "driver/analysis/sums.h"
#include "driver/model/names.h"

#include <optional>

namespace tally::analysis {

enum class SortKey : uint8_t { Self, Total, Calls, PerCall, Name, MetricSelf, MetricTotal };

struct Query {
  std::optional<SortKey> Sort;       // each view has its default
  size_t Top = 0;                    // 0 for all rows
  std::vector<std::string> Filters;  // a name must hold one of these, if there are any
  std::vector<std::string> Excludes; // and none of these
  std::vector<std::string> Groups;   // a function must be in one of these, if there are any
  std::optional<CallKind> Kind;
  model::MetricId Metric = 0; // to sort by
};

bool asksForGroup(const Query &Wanted, llvm::StringRef Group);

/// The rows to show, and how many more there would be without Query::Top.
template <typename Row> struct Shown {
  std::vector<Row> Rows;
  size_t Omitted = 0;
};

struct TreeRow {
  model::Path Node; // its Parent is the position of a row, if Depth is not 0
  uint32_t Depth = 0;
};

class Selector {
public:
  Selector(Query Wanted, model::Names &Names) : Wanted(std::move(Wanted)), Names(Names) {}

  Shown<FunctionRow> functions(Threads Scope);
  /// Those that make calls, by default in the order of how many.
  Shown<FunctionRow> callingFunctions(Threads Scope);
  /// A filter keeps the sites whose caller or any of whose targets it matches.
  Shown<SiteRow> sites(std::vector<SiteRow> Rows);
  Shown<Neighbour> neighbours(std::vector<Neighbour> Rows);
  /// In depth-first order. A filter keeps what is above and below a match; Top keeps the heaviest.
  Shown<TreeRow> tree(Threads Scope);

  /// The functions that Name means: by symbol, by full or short name, or else by part of one.
  llvm::Expected<std::vector<model::FunctionId>> find(llvm::StringRef Name, Threads Scope);

  bool isInGroups(model::FunctionId Fn) const;

private:
  bool mentions(model::FunctionId Fn, llvm::ArrayRef<std::string> Words);
  bool isExcluded(model::FunctionId Fn) { return mentions(Fn, Wanted.Excludes); }
  bool isWanted(model::FunctionId Fn) {
    return (Wanted.Filters.empty() || mentions(Fn, Wanted.Filters)) && isInGroups(Fn);
  }
  bool comesBefore(SortKey Key, model::FunctionId FnA, const model::Figures &A,
                   model::FunctionId FnB, const model::Figures &B);
  template <typename Row> void filterAndSort(std::vector<Row> &Rows, SortKey Default);
  template <typename Row> Shown<Row> keepTop(std::vector<Row> Rows) const;
  std::vector<model::PathId> filterPaths(const std::vector<model::Path> &Paths);

  Query Wanted;
  model::Names &Names;
  llvm::DenseMap<std::pair<const char *, const std::string *>, bool> Mentions;
};

} // namespace tally::analysis

#endif
