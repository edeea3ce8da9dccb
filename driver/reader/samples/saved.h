// The names and lines that a merged file keeps, so that it can be read without its binaries.

#ifndef TALLY_DRIVER_READER_SAMPLES_SAVED_H
#define TALLY_DRIVER_READER_SAMPLES_SAVED_H

#include "driver/reader/runs/sources.h"
#include "driver/reader/samples/binaries.h"

#include <set>

namespace tally::reader {

/// Gives Binaries what the merged files among Sources have saved.
void addSavedSymbols(llvm::ArrayRef<Source> Sources, SampledBinaries &Binaries,
                     std::vector<Problem> &Losses);

/// Gathers the addresses of the profiles that are being merged.
class SymbolSaver {
public:
  explicit SymbolSaver(llvm::ArrayRef<Source> Sources);

  /// Any thread may call it.
  void add(const Image &Records);
  /// The path of each binary, with text for loadSymbols().
  std::vector<std::pair<std::string, std::string>> save();

private:
  SampledBinaries Binaries{symbols::Detail::Lines};
  std::mutex Lock;
  std::map<model::BinaryIndex, std::set<uint64_t>> Addresses;
};

} // namespace tally::reader

#endif
