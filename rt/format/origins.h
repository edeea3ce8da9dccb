// Where a call of a lock or I/O function came from, and the start of every record that counts such
// calls for one thread.

#ifndef TALLY_RT_FORMAT_ORIGINS_H
#define TALLY_RT_FORMAT_ORIGINS_H

#include "rt/format/samples.h"

namespace tally::layout {

/// An instruction or a variable in a program or library.
struct ObjectAddress {
  const SampledObject *Object; // null if there is none
  uint64_t Address;            // as the object's ELF file counts
};

/// All of it is zero in a record that was made after memory had run short.
struct Origin {
  const Node *Caller; // the innermost probed call, or the thread's root
  const Node *Native; // the code without probes that Caller was in, or null
  uint64_t SiteIndex; // of Caller's call of Native, as in an Edge
  ObjectAddress Code; // the call instruction, where code without probes made the call
};

/// What tells one thread's accounts apart.
struct AccountKey {
  const void *Subject;     // a Lock or the Text of a file's name; null after memory has run out
  const Slot *Via;         // runtime: the thread's position
  uintptr_t ReturnAddress; // runtime
};

static_assert(sizeof(Origin) == 40 && sizeof(AccountKey) == 24);

} // namespace tally::layout

#endif
