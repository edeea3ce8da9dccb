// What a program says through <tally/tally.h>: values, and regions that did not match.

#ifndef TALLY_DRIVER_MODEL_REGIONS_H
#define TALLY_DRIVER_MODEL_REGIONS_H

#include "llvm/ADT/StringRef.h"

#include <cstdint>
#include <vector>

namespace tally::model {

/// The samples of one value on a path, or on many together.
struct Value {
  llvm::StringRef Name; // interned
  uint64_t Count = 0;
  uint64_t NotFinite = 0; // NaNs and infinities, which the other fields leave out
  double Least = 0;
  double Most = 0;
  double Mean = 0;
  double Scatter = 0; // the sum of the squared distances from Mean
};

/// The population standard deviation.
double deviationOf(const Value &Samples);

/// Sum is in the order of its names, and stays so.
void addValue(std::vector<Value> &Sum, const Value &More);

struct RegionFault {
  llvm::StringRef Name; // interned
  uint64_t MissingEnds = 0;
  uint64_t StrayEnds = 0;
};

} // namespace tally::model

#endif
