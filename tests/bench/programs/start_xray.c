// Linked into a program, it runs XRay's profiling mode from start to exit. XRay's variables only
// select that mode, and record nothing.

#include <stdlib.h>

// XRay's header is C++ only.
// NOLINTBEGIN(readability-identifier-naming)
int __xray_log_select_mode(const char *Mode);
int __xray_log_init_mode(const char *Mode, const char *Options);
int __xray_patch(void);
// NOLINTEND(readability-identifier-naming)

[[gnu::constructor, clang::xray_never_instrument]] static void startXray(void) {
  enum { Selected = 0, Initialised = 2, Patched = 1 };
  if (__xray_log_select_mode("xray-profiling") != Selected ||
      __xray_log_init_mode("xray-profiling", "") != Initialised || __xray_patch() != Patched)
    abort();
}
