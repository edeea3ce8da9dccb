// How far the means of two sets of measurements may differ by chance.
//
// This is Yuen's test. It leaves out the lowest and the highest fifth of each set, so that a few
// disturbed runs neither move a mean nor hide a change, and it lets the sets differ in spread.

#ifndef TALLY_DRIVER_ANALYSIS_NOISE_H
#define TALLY_DRIVER_ANALYSIS_NOISE_H

#include <vector>

namespace tally::analysis {

struct MeanDifference {
  double Old = 0;
  double New = 0;
  double Margin = 0; // the true difference is within this of the one that was measured
  double Spread = 0; // the standard deviation of one measurement
};

/// Risk is the chance that the true difference lies outside the margin. Neither set may be empty.
/// One that has a single measurement is taken to vary as the other does.
MeanDifference compareMeans(std::vector<double> Old, std::vector<double> New, double Risk);

/// For measurements that were made in pairs, one right after the other, so that both met the
/// machine in the same state. There must be at least two pairs.
MeanDifference comparePairs(std::vector<double> Old, const std::vector<double> &New, double Risk);

/// The bound that Student's t exceeds, on either side, with that chance.
double studentBound(unsigned Freedom, double Risk);

} // namespace tally::analysis

#endif
