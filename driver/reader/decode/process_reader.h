// Turns the records of one profile into a process of the model.

#ifndef TALLY_DRIVER_READER_DECODE_PROCESS_READER_H
#define TALLY_DRIVER_READER_DECODE_PROCESS_READER_H

#include "driver/reader/decode/catalog_access.h"
#include "driver/reader/decode/elf_symbols.h"
#include "rt/format/image.h"

#include <memory>

namespace tally::reader {

class SampledBinaries;

struct DecodeOptions {
  bool IsNet = false; // see model::Profile
  /// The events of thousands of ranks take gigabytes, so only a view that shows them asks for them.
  bool ReadsEvents = false;
  /// What is known of sampled code, which profiles share. Without it, each reads the files anew.
  std::shared_ptr<SampledBinaries> Binaries = {};
  uint64_t AllTicks = 0; // how long the report's processes ran, added up
};

/// Adds to Losses whatever could not be read. Many threads may be in here at once.
model::Process decodeProcess(const Image &Records, llvm::StringRef Path, bool IsLive,
                             const DecodeOptions &How, ElfSymbols &Symbols, CatalogAccess &Code,
                             std::vector<Problem> &Losses);

} // namespace tally::reader

#endif
