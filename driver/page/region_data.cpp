// The sums of groups, and the statistics of values.

#include "driver/analysis/regions.h"
#include "driver/page/data.h"

#include <cmath>

namespace tally::page {

void writeGroupsAndValues(const Report &Subject, OStream &Json) {
  using analysis::GroupRow;
  using analysis::ValueRow;
  model::Names &Names = Subject.Names;
  std::vector<GroupRow> Groups = analysis::sumGroups(Subject.Whole.Code, Subject.AllThreads);
  Columns(Json, "groups", Groups)
      .add("name", [&](const GroupRow &Row) { return Names.ration(Row.Name); })
      .add("members", &GroupRow::Members)
      .addFigures(&GroupRow::Sum);

  auto Statistic = [](auto Get) {
    return [Get](const ValueRow &Row) {
      double Number = std::invoke(Get, Row.Samples);
      return Row.Samples.Count != 0 && std::isfinite(Number) ? std::optional(Number) : std::nullopt;
    };
  };
  std::vector<ValueRow> Values = analysis::sumValues(Subject.AllThreads);
  Columns(Json, "values", Values)
      .add("name", [&](const ValueRow &Row) { return Names.ration(Row.Samples.Name); })
      .add("path", [](const ValueRow &Row) { return llvm::json::Array(Row.Path); })
      .add("count", [](const ValueRow &Row) { return Row.Samples.Count; })
      .add("not_finite", [](const ValueRow &Row) { return Row.Samples.NotFinite; })
      .add("min", Statistic(&model::Value::Least))
      .add("max", Statistic(&model::Value::Most))
      .add("mean", Statistic(&model::Value::Mean))
      .add("deviation", Statistic([](const model::Value &One) { return deviationOf(One); }));
}

} // namespace tally::page
