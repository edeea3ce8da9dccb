// See metrics.h.

#include "driver/model/metrics.h"

namespace tally::model {

const MetricFigure *MetricFigures::find(MetricId Id) const {
  if (All)
    for (const MetricFigure &One : *All)
      if (One.Id == Id)
        return &One;
  return nullptr;
}

void MetricFigures::add(const MetricFigure &More) {
  if (!All)
    All = std::make_unique<std::vector<MetricFigure>>();
  auto *Sum = const_cast<MetricFigure *>(find(More.Id));
  if (!Sum)
    return All->push_back(More);
  Sum->SelfIsLow |= More.SelfIsLow;
  Sum->SelfIsHigh |= More.SelfIsHigh;
  Sum->TotalIsLow |= More.TotalIsLow;
  Sum->Self += More.Self;
  Sum->Total += More.Total;
  Sum->FunctionTotal += More.FunctionTotal;
}

void MetricFigures::keepFunctionShare(bool IsRecursive) {
  if (!All)
    return;
  for (MetricFigure &One : *All) {
    One.Total = IsRecursive ? 0 : One.FunctionTotal;
    One.TotalIsLow &= !IsRecursive;
  }
}

} // namespace tally::model
