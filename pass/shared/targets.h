// The targets that Tally has probes and a runtime for. The wrappers ask this too.

#ifndef TALLY_PASS_SHARED_TARGETS_H
#define TALLY_PASS_SHARED_TARGETS_H

namespace tally {

/// Takes an llvm::Triple, whose header moves between versions of LLVM.
template <typename Triple> bool isSupported(const Triple &Target) {
  if (!Target.isOSLinux() || Target.isAndroid())
    return false;
  return (Target.getArch() == Triple::x86_64 && !Target.isX32()) ||
         (Target.getArch() == Triple::aarch64 && Target.getEnvironment() != Triple::GNUILP32);
}

} // namespace tally

#endif
