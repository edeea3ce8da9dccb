// The instructions of each light probe, for one architecture. rt/light/hooks_*.S is the other side,
// and rt/format/light.h explains the records.
//
// Each comment lists the probe's results, then its inputs: operands are numbered in that order.
// Offsets count from the function's place among the thread's counters. Features are those of the
// function's target, as in "+neon,+lse".

#ifndef TALLY_PASS_LIGHT_ASSEMBLY_H
#define TALLY_PASS_LIGHT_ASSEMBLY_H

#include "pass/assembly.h"
#include "rt/format/light.h"
#include "rt/format/probes.h"

#include "llvm/ADT/StringRef.h"

namespace tally {

class LightAssembly {
public:
  virtual ~LightAssembly() = default;

  /// place <- handle, the hook named by missHook()
  virtual Snippet findPlace() const = 0;
  virtual const char *missHook() const = 0;
  /// Shorter and slower. place <- handle, place hook
  virtual Snippet findPlaceBriefly() const = 0;

  /// Whether the code generator makes one instruction of a load, an addition and a store.
  virtual bool addsToMemory() const { return false; }
  /// <- place
  virtual Snippet count(llvm::StringRef Features, int64_t Offset) const = 0;
  /// target <- place, target, the routine that findTarget() is the body of. With Hashes, it needs
  /// that only for a target that the table lacks.
  virtual Snippet countTarget(llvm::StringRef Features, int64_t Offset, bool Hashes) const = 0;
  /// It goes from a site to the entry of any target but its first.
  virtual std::string findTarget() const = 0;

  /// <- handle, site index or 0, announce hook
  virtual Snippet announce() const = 0;
};

const LightAssembly &lightAssemblyForAArch64();
const LightAssembly &lightAssemblyForX86();

} // namespace tally

#endif
