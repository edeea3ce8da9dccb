/* How <tally/tally.h> is built. Names that end in an underscore are not for programs to use. */

#ifndef TALLY_DETAIL_H
#define TALLY_DETAIL_H

#include <stdint.h>

#ifdef __cplusplus
#define TALLY_C_BEGIN_ extern "C" {
#define TALLY_C_END_ }
#else
#define TALLY_C_BEGIN_
#define TALLY_C_END_
#endif

#define TALLY_DECLARATIONS_BEGIN_                                                                  \
  _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Wunused-parameter\"")          \
      TALLY_C_BEGIN_
#define TALLY_DECLARATIONS_END_ TALLY_C_END_ _Pragma("GCC diagnostic pop")

#ifdef TALLY_DISABLE

#define TALLY_API_ __attribute__((__always_inline__, __unused__)) static inline
/* Each ends in a declaration, which takes the semicolon that follows. */
#define TALLY_OR_NOTHING_                                                                          \
  {                                                                                                \
  }                                                                                                \
  struct tally_unused_
#define TALLY_OR_ZERO_                                                                             \
  {                                                                                                \
    return 0;                                                                                      \
  }                                                                                                \
  struct tally_unused_
/* Checks an expression and marks its variables as used, but does not evaluate it. */
#define TALLY_CALL_(Call) (0 ? (void)(Call) : (void)0)

#else

/* The section tells the pass that a call of the function is none of the program's own. */
#define TALLY_API_                                                                                 \
  __attribute__((__visibility__("default"), __nothrow__, __section__(".text.tally_api")))
#define TALLY_OR_NOTHING_
#define TALLY_OR_ZERO_
#define TALLY_CALL_(Call) ((void)(Call))

#endif

#define TALLY_JOIN_NOW_(First, Second) First##Second
#define TALLY_JOIN_(First, Second) TALLY_JOIN_NOW_(First, Second)

/* Where a macro stands. A literal's hashes are kept here, so that its text is read only once. */
struct tally_place_ {
  uint64_t NameHash;
  uint64_t Key;
  const char *File;
  int Line;
  int IsLiteral;
};

#ifdef TALLY_DISABLE
#define TALLY_WITH_PLACE_(Name, Call)                                                              \
  do {                                                                                             \
    extern struct tally_place_ tally_here_;                                                        \
    TALLY_CALL_(Call);                                                                             \
  } while (0)
#else
#define TALLY_WITH_PLACE_(Name, Call)                                                              \
  do {                                                                                             \
    static struct tally_place_ tally_here_ = {0, 0, __FILE__, __LINE__,                            \
                                              __builtin_constant_p(Name)};                         \
    TALLY_CALL_(Call);                                                                             \
  } while (0)
#endif

/* Begin gives an int, and End gets its address when the scope is left. */
#ifdef TALLY_DISABLE
#define TALLY_SCOPED_(End, Begin)                                                                  \
  __attribute__((__unused__)) const int TALLY_JOIN_(tally_scope_, __COUNTER__) = 0 ? Begin : 0
#else
#define TALLY_SCOPED_(End, Begin)                                                                  \
  __attribute__((__cleanup__(End), __unused__)) const int TALLY_JOIN_(tally_scope_, __COUNTER__) = \
      Begin
#endif

TALLY_DECLARATIONS_BEGIN_
__attribute__((__format__(__printf__, 1, 2))) TALLY_API_ void tally_log_(const char *Format,
                                                                         ...) TALLY_OR_NOTHING_;
__attribute__((__format__(__printf__, 1, 2))) TALLY_API_ int tally_mark_begin_(const char *Format,
                                                                               ...) TALLY_OR_ZERO_;
TALLY_API_ void tally_mark_end_(const int *Mark) TALLY_OR_NOTHING_;
TALLY_API_ void tally_value_(const char *Name, double Sample,
                             struct tally_place_ *Place) TALLY_OR_NOTHING_;
TALLY_DECLARATIONS_END_

#endif
