// What a stand-in is given. See stand_ins.h.

#ifndef TALLY_RT_PROCESS_PASSED_CALL_H
#define TALLY_RT_PROCESS_PASSED_CALL_H

#include <cstddef>

namespace tally::rt {

/// A call on its way to libc. Every argument of these functions is a word.
struct Call {
  long (*Real)(long, long, long, long, long, long, long);
  long Arguments[7];

  [[gnu::always_inline]] long make() const {
    return Real(Arguments[0], Arguments[1], Arguments[2], Arguments[3], Arguments[4], Arguments[5],
                Arguments[6]);
  }
  int number(size_t Index) const { return static_cast<int>(Arguments[Index]); }
  template <typename Target> Target *pointer(size_t Index) const {
    return reinterpret_cast<Target *>(Arguments[Index]);
  }
};

inline bool hasFailed(long Result) { return static_cast<int>(Result) == -1; }

} // namespace tally::rt

#endif
