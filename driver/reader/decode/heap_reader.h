// Reads the records of heap accounting.

#ifndef TALLY_DRIVER_READER_DECODE_HEAP_READER_H
#define TALLY_DRIVER_READER_DECODE_HEAP_READER_H

#include "driver/reader/decode/catalog_access.h"
#include "rt/format/heap.h"
#include "rt/format/list_walk.h"

namespace tally::reader {

class HeapReader {
public:
  HeapReader(const Image &Records, CatalogAccess &Code);

  /// Path is in the image.
  model::HeapFigures figuresOf(const layout::Node &Path);
  /// Account is in the image, or null.
  model::HeapFigures figuresOf(const layout::HeapAccount *Account) const;
  /// Adds what belongs to no path, once Into has its threads and Tally's other memory.
  void complete(model::Process &Into) const;

private:
  bool hasLine(const layout::HeapAccount &Account) const;

  const Image &Records;
  CatalogAccess &Code;
  ListWalk Lists;
  const layout::HeapTotals *Totals;
};

} // namespace tally::reader

#endif
