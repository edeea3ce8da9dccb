// The decoders of the sections that describe a whole process. Those that return a flag give false
// if a record made no sense and was left out.

#ifndef TALLY_DRIVER_READER_DECODE_SECTIONS_H
#define TALLY_DRIVER_READER_DECODE_SECTIONS_H

#include "driver/reader/decode/thread_reader.h"
#include "driver/reader/samples/binaries.h"

namespace tally::reader {

bool readMemory(const Image &Records, ThreadReader &Functions, model::Memory &Into);
model::EventLog readEvents(const Image &Records, llvm::ArrayRef<const layout::Thread *> Threads,
                           ThreadReader &Functions);
/// Into must have its threads and its wall time already.
bool readCommunication(const Image &Records, ThreadReader &Reader, CatalogAccess &Code,
                       SampledBinaries &Binaries, model::Process &Into);
/// Into must have its threads already.
bool readOpenMp(const Image &Records, llvm::ArrayRef<const layout::Thread *> Threads,
                ThreadReader &Reader, CatalogAccess &Code, SampledBinaries &Binaries,
                model::Process &Into);

inline model::CodeAddress addressOf(const Image &Records, const layout::SampledObject *Binary,
                                    uint64_t Address, SampledBinaries &Binaries) {
  const layout::SampledObject *Found = Records.find(Binary);
  return Found ? model::CodeAddress(Binaries.find(identityOf(Records, *Found)).Index, Address)
               : model::CodeAddress();
}

} // namespace tally::reader

#endif
