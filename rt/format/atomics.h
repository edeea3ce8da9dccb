// Access to a field that another thread, a signal handler or another process may be using.

#ifndef TALLY_RT_FORMAT_ATOMICS_H
#define TALLY_RT_FORMAT_ATOMICS_H

#include <type_traits>

namespace tally::rt {

template <typename Value> Value load(const Value &From) {
  Value Result;
  __atomic_load(&From, &Result, __ATOMIC_ACQUIRE);
  return Result;
}
template <typename Value> void store(Value &To, std::common_type_t<Value> New) {
  __atomic_store(&To, &New, __ATOMIC_RELEASE);
}
template <typename Value>
bool replace(Value &To, std::common_type_t<Value> Expected, std::common_type_t<Value> New) {
  return __atomic_compare_exchange(&To, &Expected, &New, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE);
}
template <typename Value> Value fetchAdd(Value &To, std::common_type_t<Value> Amount) {
  return __atomic_fetch_add(&To, Amount, __ATOMIC_RELAXED);
}

} // namespace tally::rt

#endif
