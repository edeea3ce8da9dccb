// The light probes for AArch64. See light_assembly.h.
//
// Hooks take their arguments in x15 and x14. x16 and x17 are the probes' scratch registers.

#include "pass/light_assembly.h"

#include <algorithm>
#include <cstdlib>

namespace tally {
namespace {

using layout::LightHandle;
using layout::LightSite;
using std::string;
using std::to_string;

string field(const char *Base, size_t At) {
  return "[" + string(Base) + ", #" + to_string(At) + "]\n";
}

string findHandle(const string &Handle) {
  return "adrp x15, " + Handle + "\nadd x15, x15, :lo12:" + Handle + "\n";
}

/// Sets x15. An addition takes twelve bits, which may be shifted by twelve.
string findCounter(string Base, int64_t Offset) {
  constexpr uint64_t Largest = 0xfff;
  string Start = Offset < 0 ? "sub x15, " : "add x15, ";
  string Code;
  uint64_t Left = std::abs(Offset);
  for (; Left > Largest; Base = "x15") {
    uint64_t Part = std::min(Left >> 12, Largest);
    Code += Start + Base + ", #" + to_string(Part) + ", lsl #12\n";
    Left -= Part << 12;
  }
  return Code + Start + Base + ", #" + to_string(Left) + "\n";
}

/// Adds one to the counter at x15. It is atomic because a signal handler may count there too.
string countUp(llvm::StringRef Features) {
  if (("," + Features.str() + ",").find(",+lse,") != string::npos)
    return "mov x17, #1\nstadd x17, [x15]";
  return "1: ldxr x17, [x15]\nadd x17, x17, #1\nstxr w16, x17, [x15]\ncbnz w16, 1b";
}

/// From the site in x15 and the target in x14 to the target's entry in x15, if the flags say equal.
string lookUp() {
  static_assert(offsetof(LightSite, Mask) == offsetof(LightSite, Multiplier) + 4);
  return "ldp w16, w17, " + field("x15", offsetof(LightSite, Multiplier)) +
         "mul x16, x16, x14\nand x16, x17, x16, lsr #32\nldr w17, " +
         field("x15", offsetof(LightSite, Table)) +
         "add x16, x16, x17\nadd x16, x15, x16\nldr x17, [x16]\ncmp x17, x14\ncsel x15, x16, x15, "
         "eq\n";
}

constexpr const char *CallChanges = ",~{x16},~{x17},~{lr}";

class LightAArch64 final : public LightAssembly {
  Snippet findPlace() const override {
    return {findHandle("$1") + assemblyForAArch64().findOffset(TALLY_ABI_NAME(light_word), "x16") +
                "mrs x17, tpidr_el0\nldr x16, [x17, x16]\nldr x17, " +
                field("x15", offsetof(LightHandle, Place)) + "adds x16, x16, x17\nlsl x16, x16, #" +
                to_string(layout::LightShift) + "\ncsel x15, x16, x15, cs\nb.cs 1f\nbl $2\n1:",
            string("={x15},S,i") + CallChanges};
  }
  const char *missHook() const override { return TALLY_ABI_NAME(light_place); }
  Snippet findPlaceBriefly() const override {
    return {findHandle("$1") + "bl $2", string("={x15},S,i") + CallChanges};
  }

  Snippet count(llvm::StringRef Features, int64_t Offset) const override {
    return {findCounter("$0", Offset) + countUp(Features), "r,~{x15},~{x16},~{x17}"};
  }
  Snippet countTarget(llvm::StringRef Features, int64_t Offset, bool Hashes) const override {
    return {findCounter("$1", Offset) + "ldr x17, [x15]\ncmp x17, x14\nb.eq 2f\n" +
                (Hashes ? lookUp() + "b.eq 2f\n" : "") + "bl $3\n2: add x15, x15, #" +
                to_string(offsetof(layout::LightTarget, Calls)) + "\n" + countUp(Features),
            string("={x14},r,0,i,~{x15}") + CallChanges};
  }
  string findTarget() const override {
    return LandingPad + lookUp() +
           "b.ne 1f\nret\n1: " + assemblyForAArch64().jumpTo(TALLY_ABI_NAME(light_target));
  }

  Snippet announce() const override {
    return {findHandle("$0") + "bl $2", string("S,{x14},i,~{x15}") + CallChanges};
  }
};

} // namespace

const LightAssembly &lightAssemblyForAArch64() {
  static const LightAArch64 Only;
  return Only;
}

} // namespace tally
