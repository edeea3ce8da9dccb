// Makes all threads wait that touch a range of shared memory, until the gate opens again.
//
// They wait inside their page faults, by userfaultfd, so no signal is involved and it does not
// matter which signals they block. The memory keeps its contents, and its file can be written
// meanwhile. A system call that touches the range fails with EFAULT instead of waiting: that is the
// condition on which the kernel lets any user do this. It needs Linux 5.14.

#ifndef TALLY_RT_OS_FAULT_GATE_H
#define TALLY_RT_OS_FAULT_GATE_H

#include "rt/os/descriptors.h"

namespace tally::rt {

/// The thread that has one must not touch the range, so it takes no signal for as long.
class FaultGate {
public:
  FaultGate();
  /// The threads go on, with whatever is mapped there by now.
  ~FaultGate();
  FaultGate(const FaultGate &) = delete;
  FaultGate &operator=(const FaultGate &) = delete;

  bool exists() const { return Faults.Number >= 0; }
  /// The range is a shared mapping of a file on a tmpfs.
  bool shut(uintptr_t Address, uint64_t Bytes);
  /// Moves the range, still shut, over what is mapped at Address. No thread can find a gap between
  /// the two. It takes another thread for a moment.
  bool moveTo(uintptr_t Address);

private:
  bool readUntilMoved() const;

  SignalsBlocked Blocked{UINT64_MAX};
  Descriptor Faults;
  uintptr_t Start = 0;
  uint64_t Size = 0;
};

} // namespace tally::rt

#endif
