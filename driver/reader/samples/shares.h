// Divides a time in proportion to weights.

#ifndef TALLY_DRIVER_READER_SAMPLES_SHARES_H
#define TALLY_DRIVER_READER_SAMPLES_SHARES_H

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <vector>

namespace tally::reader {

using Amounts = std::vector<uint64_t>;

/// What is left of A without B, if anything.
constexpr uint64_t excessOf(uint64_t A, uint64_t B) { return A - std::min(A, B); }

/// Ns goes no lower than 0.
constexpr void addChange(uint64_t &Ns, int64_t Change) {
  Ns = Change < 0 ? excessOf(Ns, -Change) : Ns + Change;
}

inline uint64_t sumOf(const Amounts &All) {
  return std::accumulate(All.begin(), All.end(), uint64_t{0});
}

/// Part / Whole, and no more than 1.
inline double partOf(uint64_t Part, uint64_t Whole) {
  return Part < Whole ? static_cast<double>(Part) / static_cast<double>(Whole) : 1;
}

/// Value * Part / Whole, and no more than Value.
inline uint64_t scaled(uint64_t Value, uint64_t Part, uint64_t Whole) {
  if (Part == 0 || Part >= Whole)
    return Part == 0 ? 0 : Value;
  return static_cast<uint64_t>(static_cast<__uint128_t>(Value) * Part / Whole);
}

/// Adds to Into shares that add up to exactly Ns, and returns 0. If all weights are 0, it adds
/// nothing and returns Ns.
inline uint64_t shareOut(uint64_t Ns, const Amounts &Weights, Amounts &Into) {
  uint64_t WeightLeft = sumOf(Weights);
  for (size_t At = 0; At < Weights.size() && Ns != 0; ++At) {
    uint64_t Share = scaled(Ns, Weights[At], WeightLeft);
    Into[At] += Share;
    Ns -= Share;
    WeightLeft -= Weights[At];
  }
  return Ns;
}

/// The sum of each group, at the place of its number. No number is beyond the last place.
inline Amounts sumByGroup(const std::vector<uint32_t> &Groups, const Amounts &Each) {
  Amounts Sums(Each.size());
  for (size_t At = 0; At < Each.size(); ++At)
    Sums[Groups[At]] += Each[At];
  return Sums;
}

/// Parts of Own, in proportion, that add up in each group to the lesser of the sums of Own and
/// Other.
inline Amounts matchWithinGroups(const std::vector<uint32_t> &Groups, const Amounts &Own,
                                 const Amounts &Other) {
  Amounts WeightLeft = sumByGroup(Groups, Own);
  Amounts Left = sumByGroup(Groups, Other);
  Amounts Parts(Own.size());
  for (size_t At = 0; At < Own.size(); ++At) {
    uint32_t Group = Groups[At];
    Parts[At] = scaled(Own[At], Left[Group], WeightLeft[Group]);
    Left[Group] -= Parts[At];
    WeightLeft[Group] -= Own[At];
  }
  return Parts;
}

/// What the sampled times do not explain of Ns is shared by the numbers of calls.
inline Amounts divideBySamples(uint64_t Ns, const Amounts &Sampled, const Amounts &Calls) {
  // Where samples explain most of the time, the rest is their own error.
  constexpr uint64_t PartsPerNegligible = 4;
  uint64_t UnseenNs = excessOf(Ns, sumOf(Sampled));
  UnseenNs = UnseenNs > Ns / PartsPerNegligible ? UnseenNs : 0;
  Amounts Shares(Calls.size());
  shareOut(UnseenNs, Calls, Shares);
  shareOut(Ns - UnseenNs, Sampled, Shares);
  return Shares;
}

} // namespace tally::reader

#endif
