// Names the frames of one profile's stacks, and makes functions of them.

#ifndef TALLY_DRIVER_READER_SAMPLES_FRAMES_H
#define TALLY_DRIVER_READER_SAMPLES_FRAMES_H

#include "driver/reader/decode/catalog_access.h"
#include "driver/reader/samples/binaries.h"

#include "llvm/ADT/SmallVector.h"

#include <deque>

namespace tally::reader {

struct Frame {
  const layout::StackFrame *Caller = nullptr;
  SampledBinary *Binary = nullptr; // null for generated code
  model::CodeAddress At;
  llvm::StringRef Symbol; // interned; made from its address unless IsNamed
  llvm::StringRef Unit;   // see symbols::FunctionName
  llvm::StringRef Library;
  uint32_t Flags = 0; // layout::FrameFlags
  bool IsNamed = false;
  bool IsInLibc = false; // or in another part of the C library, such as libm
  std::optional<model::FunctionId> Fn;

  bool has(layout::FrameFlags Flag) const { return (Flags & Flag) != 0; }
  /// Probes share some routines, which lie among the program's own code.
  bool isProbeRoutine() const { return Symbol.starts_with("__tally_"); }
  bool findsEdges() const { return Symbol.starts_with("__tally__hidden__tally_edge_"); }
};

/// The file's name as the loader knows it: "libz.so.1" for "/lib/libz.so.1.2.13".
llvm::StringRef libraryOf(const SampledBinary &Binary);
bool isPartOfLibc(llvm::StringRef Library);
/// Whether it is a function whose name had to be made from its library's.
bool isUnnamed(const model::Function &Fn);
/// A constructor or destructor has two symbols, which differ in one digit.
bool differInOneDigit(llvm::StringRef A, llvm::StringRef B);

using Stack = llvm::SmallVector<Frame *, 32>; // the outermost frame is first

class FrameReader {
public:
  FrameReader(const Image &Records, SampledBinaries &Binaries, CatalogAccess &Code)
      : Records(Records), Binaries(Binaries), Code(Code) {}

  /// Empty if it is null or makes no sense.
  Stack stackAt(const layout::StackFrame *Innermost);
  /// Frames with the symbol of this function, which the profile has a record of, then stand for it.
  void know(model::FunctionId Fn);
  /// So do those in the function that starts there, whatever its symbol, and if it has none.
  void knowAt(model::FunctionId Fn, llvm::StringRef Library, uint64_t Address);
  model::FunctionId functionOf(Frame &One);
  /// These two are for an address that is in no stack. Object need not be in the image.
  SampledBinary *binaryOf(const layout::SampledObject *Object);
  model::FunctionId functionAt(const layout::SampledObject *Object, uint64_t Address);
  bool isDamaged() const { return Damaged; }

private:
  Frame *frameAt(const layout::StackFrame *Address);
  void name(Frame &One, uint32_t IntoFunction);

  const Image &Records;
  SampledBinaries &Binaries;
  CatalogAccess &Code;
  std::deque<Frame> Frames;
  llvm::DenseMap<const layout::StackFrame *, Frame *> ByAddress;
  llvm::DenseMap<const layout::SampledObject *, SampledBinary *> Objects;
  /// By interned symbol, which static functions may share.
  llvm::DenseMap<const char *, llvm::SmallVector<model::FunctionId, 1>> Known;
  /// By library, without its version, and address.
  llvm::DenseMap<std::pair<llvm::StringRef, uint64_t>, model::FunctionId> Starts;
  /// Stacks share frames, so a damaged file could describe far more steps than it has bytes.
  uint64_t StepsLeft = 16 * Records.size();
  bool Damaged = false;
};

} // namespace tally::reader

#endif
