// The arithmetic of spreads.

#include "driver/model/ranks.h"

#include <cmath>
#include <tuple>

namespace tally::model {

Spread &operator+=(Spread &Sum, const Spread &More) {
  if (Sum.Count == 0 || More.Count == 0)
    return Sum = Sum.Count == 0 ? More : Sum;
  if (std::tie(More.Least, More.LeastRank) < std::tie(Sum.Least, Sum.LeastRank)) {
    Sum.Least = More.Least;
    Sum.LeastRank = More.LeastRank;
  }
  if (std::tie(Sum.Most, More.MostRank) < std::tie(More.Most, Sum.MostRank)) {
    Sum.Most = More.Most;
    Sum.MostRank = More.MostRank;
  }
  // A plain sum of squares would lose a small deviation among large values.
  double Gap = More.Mean - Sum.Mean;
  double Step = Gap * More.Count / (static_cast<double>(Sum.Count) + More.Count);
  Sum.Squares += More.Squares + (Gap * Step * Sum.Count);
  Sum.Mean += Step;
  Sum.Count += More.Count;
  return Sum;
}

double deviationOf(const Spread &Values) {
  return Values.Count == 0 ? 0 : std::sqrt(Values.Squares / Values.Count);
}

double imbalanceOf(const Spread &Values) {
  return Values.Mean <= 0 ? 0 : std::max((static_cast<double>(Values.Most) / Values.Mean) - 1, 0.0);
}

} // namespace tally::model
