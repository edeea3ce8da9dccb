// Turns the figures of one file's threads into the model's, giving their functions and sites the
// identities that all files share.

#ifndef TALLY_DRIVER_READER_DECODE_THREAD_READER_H
#define TALLY_DRIVER_READER_DECODE_THREAD_READER_H

#include "driver/reader/decode/catalog_access.h"
#include "driver/reader/decode/elf_symbols.h"
#include "driver/reader/decode/heap_reader.h"
#include "driver/reader/decode/metrics_reader.h"
#include "rt/format/thread_walk.h"

namespace tally::reader {

class ThreadReader {
public:
  ThreadReader(const Image &Records, ElfSymbols &Symbols, CatalogAccess &Code)
      : Records(Records), Symbols(Symbols), Code(Code), Lists(Records), Heap(Records, Code),
        Metrics(Records), TextBytesLeft(Records.size()) {}

  /// Figures has at least the root.
  model::Thread read(const layout::Thread &Record, const ThreadFigures<std::vector> &Figures);
  /// For each node of the thread that was read last, its path.
  llvm::ArrayRef<model::PathId> pathIds() const { return Ids; }
  /// Record is in the image, or null.
  model::FunctionId functionOf(const layout::Function *Record);
  /// Caller is in the image, with its sites up to that of this slot.
  model::SiteId siteOf(const layout::Function *Caller, uint32_t SiteIndex);
  /// The function whose sites Record has: itself, unless it is a region.
  model::FunctionId hostOf(const layout::Function *Record);
  llvm::StringRef groupsOf(const layout::Function &Record);
  void addValues(const layout::Node &Path, std::vector<model::Value> &Into);
  std::vector<model::RegionFault> faultsOf(const layout::Thread &Record);
  /// Whether a name was missing.
  bool isDamaged() const { return Damaged; }
  const HeapReader &heap() const { return Heap; }
  const model::Metering &metering() const { return Metrics.metering(); }

private:
  llvm::StringRef textAt(const layout::Text *Address);

  const Image &Records;
  ElfSymbols &Symbols;
  CatalogAccess &Code;
  ListWalk Lists;
  HeapReader Heap;
  MetricsReader Metrics;
  llvm::DenseMap<const layout::Text *, llvm::StringRef> Texts;
  llvm::DenseMap<const layout::Function *, model::FunctionId> Functions;
  llvm::DenseMap<std::pair<const layout::Function *, uint32_t>, model::SiteId> Sites;
  std::vector<model::PathId> Ids;
  size_t TextBytesLeft;
  bool Damaged = false;
};

} // namespace tally::reader

#endif
