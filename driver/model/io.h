// What TALLY_IO recorded of a process.

#ifndef TALLY_DRIVER_MODEL_IO_H
#define TALLY_DRIVER_MODEL_IO_H

#include "driver/model/origin.h"

namespace tally::model {

struct IoFigures {
  uint64_t Reads = 0;
  uint64_t Writes = 0;
  uint64_t Syncs = 0;
  uint64_t BytesRead = 0;
  uint64_t BytesWritten = 0;
  uint64_t Ns = 0;
  uint64_t Errors = 0;
  uint64_t WouldBlock = 0; // the errors that were EAGAIN

  uint64_t calls() const { return Reads + Writes + Syncs; }
  uint64_t bytes() const { return BytesRead + BytesWritten; }
};

inline IoFigures &operator+=(IoFigures &Sum, const IoFigures &More) {
  Sum.Reads += More.Reads;
  Sum.Writes += More.Writes;
  Sum.Syncs += More.Syncs;
  Sum.BytesRead += More.BytesRead;
  Sum.BytesWritten += More.BytesWritten;
  Sum.Ns += More.Ns;
  Sum.Errors += More.Errors;
  Sum.WouldBlock += More.WouldBlock;
  return Sum;
}

/// What one thread did with one file from one origin.
struct FileUse {
  llvm::StringRef File; // interned
  Origin By;
  IoFigures Sum;
};

struct IoLog {
  std::vector<FileUse> Uses;
};

} // namespace tally::model

#endif
