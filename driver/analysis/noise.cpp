// See noise.h.

#include "driver/analysis/noise.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace tally::analysis {
namespace {

struct Summary {
  double Mean;
  double SquaredError; // of the mean
  double Count;
  double Freedom;
};

Summary summaryOf(std::vector<double> Values) {
  llvm::sort(Values);
  size_t Cut = Values.size() / 5;
  auto Count = static_cast<double>(Values.size());
  double Kept = Count - (2 * static_cast<double>(Cut));
  llvm::ArrayRef<double> Middle = llvm::ArrayRef(Values).drop_front(Cut).drop_back(Cut);
  double Mean = std::accumulate(Middle.begin(), Middle.end(), 0.0) / Kept;
  // For the spread, those that were cut count as the nearest that were not.
  for (double &One : Values)
    One = std::clamp(One, Middle.front(), Middle.back());
  double Centre = std::accumulate(Values.begin(), Values.end(), 0.0) / Count;
  double Squares = 0;
  for (double One : Values)
    Squares += (One - Centre) * (One - Centre);
  bool Varies = Middle.front() != Middle.back();
  return {Varies ? Mean : Middle.front(), Varies ? Squares / (Kept * (Kept - 1)) : 0, Count,
          Kept - 1};
}

/// The chance that Student's t lies within the bound whose ratio to sqrt(Freedom) is tan(Angle).
double chanceWithin(unsigned Freedom, double Angle) {
  double Cosine = std::cos(Angle);
  bool IsOdd = Freedom % 2 != 0;
  double Sum = 0;
  double Term = IsOdd ? Cosine : 1;
  for (unsigned Power = IsOdd ? 1 : 0; Power + 2 <= Freedom; Power += 2) {
    Sum += Term;
    Term *= Cosine * Cosine * (Power + 1) / (Power + 2);
  }
  Sum *= std::sin(Angle);
  return IsOdd ? 2 * (Angle + Sum) / llvm::numbers::pi : Sum;
}

} // namespace

double studentBound(unsigned Freedom, double Risk) {
  constexpr unsigned AsGoodAsInfinite = 200;
  constexpr int Halvings = 40;
  Freedom = std::clamp(Freedom, 1U, AsGoodAsInfinite);
  double Low = 0;
  double High = llvm::numbers::pi / 2;
  for (int Step = 0; Step < Halvings; ++Step) {
    double Middle = (Low + High) / 2;
    (chanceWithin(Freedom, Middle) < 1 - Risk ? Low : High) = Middle;
  }
  return std::sqrt(Freedom) * std::tan(Low);
}

MeanDifference compareMeans(std::vector<double> Old, std::vector<double> New, double Risk) {
  Summary First = summaryOf(std::move(Old));
  Summary Second = summaryOf(std::move(New));
  double Variance = First.SquaredError * First.Count;
  double OtherVariance = Second.SquaredError * Second.Count;
  if (First.Count == 1)
    First.SquaredError = Variance = OtherVariance;
  if (Second.Count == 1)
    Second.SquaredError = OtherVariance = Variance;
  double Squared = First.SquaredError + Second.SquaredError;
  if (Squared == 0)
    return {First.Mean, Second.Mean};
  double Freedom = std::max(First.Freedom, Second.Freedom);
  if (First.Count != 1 && Second.Count != 1)
    Freedom = Squared * Squared /
              ((First.SquaredError * First.SquaredError / First.Freedom) +
               (Second.SquaredError * Second.SquaredError / Second.Freedom));
  return {First.Mean, Second.Mean,
          studentBound(static_cast<unsigned>(std::lround(Freedom)), Risk) * std::sqrt(Squared),
          std::sqrt((Variance + OtherVariance) / 2)};
}

MeanDifference comparePairs(std::vector<double> Old, const std::vector<double> &New, double Risk) {
  std::vector<double> Changes;
  for (auto [Before, After] : llvm::zip(Old, New))
    Changes.push_back(After - Before);
  Summary Change = summaryOf(std::move(Changes));
  double Typical = summaryOf(std::move(Old)).Mean;
  return {Typical, std::max(Typical + Change.Mean, 0.0),
          studentBound(static_cast<unsigned>(Change.Freedom), Risk) *
              std::sqrt(Change.SquaredError),
          std::sqrt(Change.SquaredError * Change.Count / 2)};
}

} // namespace tally::analysis
