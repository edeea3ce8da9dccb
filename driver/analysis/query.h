// Which rows the user asked for, and in what order.

#ifndef TALLY_DRIVER_ANALYSIS_QUERY_H
#define TALLY_DRIVER_ANALYSIS_QUERY_H

#include "driver/analysis/figures.h"
#include "driver/analysis/sums.h"
#include "driver/model/names.h"

#include <optional>

namespace tally::analysis {

/// The rows to show, and how many more there would be without Query::Top.
template <typename Row> struct Shown {
  std::vector<Row> Rows;
  size_t Omitted = 0;
};

struct Query {
  std::optional<llvm::StringRef> Sort; // one of sortKeys(), or a metric; each view has its default
  std::optional<model::MetricId> Metric; // the one that Sort names
  bool SortsByMetricTotal = false;       // and not by its self
  size_t Top = 0;                        // 0 for all rows
  std::vector<std::string> Filters;      // a name must hold one of these, if there are any
  std::vector<std::string> Excludes;     // and none of these
  std::vector<std::string> Groups;       // a function must be in one of these, if there are any
  std::optional<CallKind> Kind;

  bool hasFilters() const { return !Filters.empty() || !Excludes.empty(); }
  /// Whether Filters and Excludes keep a row that goes by these names.
  bool keeps(llvm::ArrayRef<llvm::StringRef> Names) const;
  bool asksForGroup(llvm::StringRef Group) const;
  /// How many of Count rows are shown.
  size_t shownOf(size_t Count) const { return Top == 0 ? Count : std::min(Top, Count); }
  Query withAllRows() const;

  template <typename Row> Shown<Row> keepTop(std::vector<Row> Rows) const {
    size_t Omitted = Rows.size() - shownOf(Rows.size());
    Rows.resize(Rows.size() - Omitted);
    return {std::move(Rows), Omitted};
  }
};

struct TreeRow {
  model::Path Node; // its Parent is the Id of a row, if Depth is not 0
  uint32_t Id = 0;  // its position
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
  llvm::Expected<std::vector<model::FunctionId>>
  findAmong(llvm::StringRef Name, llvm::ArrayRef<model::FunctionId> Known, llvm::StringRef WhyNot);
  /// Whether the filters keep a row that goes by any of these functions' names.
  bool keeps(llvm::ArrayRef<model::FunctionId> Fns);

  bool isInGroups(model::FunctionId Fn) const;

private:
  bool mentions(model::FunctionId Fn, llvm::ArrayRef<std::string> Words);
  bool isExcluded(model::FunctionId Fn) { return mentions(Fn, Wanted.Excludes); }
  bool isWanted(model::FunctionId Fn) {
    return (Wanted.Filters.empty() || mentions(Fn, Wanted.Filters)) && isInGroups(Fn);
  }
  bool nameComesFirst(model::FunctionId A, model::FunctionId B);
  /// Whether one function with its figures comes before another.
  using Order = std::function<bool(model::FunctionId, const model::Figures &, model::FunctionId,
                                   const model::Figures &)>;
  Order orderBy(llvm::StringRef Key);
  template <typename Row> void filterAndSort(std::vector<Row> &Rows, llvm::StringRef Default);
  std::vector<model::PathId> filterPaths(const std::vector<model::Path> &Paths);

  Query Wanted;
  model::Names &Names;
  llvm::DenseMap<std::pair<const char *, const std::string *>, bool> Mentions;
};

} // namespace tally::analysis

#endif
