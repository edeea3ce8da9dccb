// See regions.h.

#include "driver/model/regions.h"

#include <algorithm>
#include <cmath>

namespace tally::model {

double deviationOf(const Value &Samples) {
  return Samples.Count == 0 ? 0 : std::sqrt(Samples.Scatter / static_cast<double>(Samples.Count));
}

void addValue(std::vector<Value> &Sum, const Value &More) {
  auto At = std::partition_point(Sum.begin(), Sum.end(),
                                 [&](const Value &One) { return One.Name < More.Name; });
  if (At == Sum.end() || At->Name != More.Name) {
    Sum.insert(At, More);
    return;
  }
  At->NotFinite += More.NotFinite;
  if (More.Count == 0)
    return;
  // NaN stands for an unknown extreme, and makes the extreme of the sum unknown too.
  if (At->Count == 0 || std::isnan(More.Least) || More.Least < At->Least)
    At->Least = More.Least;
  if (At->Count == 0 || std::isnan(More.Most) || More.Most > At->Most)
    At->Most = More.Most;
  auto Before = static_cast<double>(At->Count);
  double Share = static_cast<double>(More.Count) / (Before + static_cast<double>(More.Count));
  double Distance = More.Mean - At->Mean;
  At->Mean += Distance * Share;
  At->Scatter += More.Scatter + (Before * Share * Distance * Distance);
  At->Count += More.Count;
}

} // namespace tally::model
