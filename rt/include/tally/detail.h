/* How <tally/tally.h> is built. Names that end in an underscore are not for programs to use. */

#ifndef TALLY_DETAIL_H
#define TALLY_DETAIL_H

#include <stdint.h>

#ifdef __cplusplus
#define TALLY_C_BEGIN_ extern "C" {
#define TALLY_C_END_ }
#define TALLY_NULL_ __null
#define TALLY_DOUBLE_(Number) static_cast<double>(Number)
#else
#define TALLY_C_BEGIN_
#define TALLY_C_END_
#define TALLY_NULL_ 0
#define TALLY_DOUBLE_(Number) ((double)(0 + (Number)))
#endif

#define TALLY_JOIN_NOW_(First, Second) First##Second
#define TALLY_JOIN_(First, Second) TALLY_JOIN_NOW_(First, Second)
#define TALLY_UNIQUE_(Prefix) TALLY_JOIN_(Prefix, __COUNTER__)

/* Around each use of TALLY_UNIQUE_: under -pedantic, Clang 22 objects to its counter. */
#if defined(__clang__) && __clang_major__ >= 22
#define TALLY_COUNTED_                                                                             \
  _Pragma("clang diagnostic push") _Pragma("clang diagnostic ignored \"-Wc2y-extensions\"")
#define TALLY_COUNTED_END_ _Pragma("clang diagnostic pop")
#else
#define TALLY_COUNTED_
#define TALLY_COUNTED_END_
#endif

/* Where a macro stands. A literal's hashes are kept here, so that its text is read only once. */
struct tally_place_ {
  uint64_t NameHash;
  uint64_t Key;
  const char *File;
  int Line;
  int IsLiteral;
};

#ifdef TALLY_DISABLE

#define TALLY_API_ __attribute__((__always_inline__, __unused__)) static inline
/* These check an expression and mark its variables as used, but do not evaluate it. */
#define TALLY_CALL_(Call) (0 ? (Call) : (void)0)
#define TALLY_SCOPED_(Type, End, Begin)                                                            \
  __attribute__((__unused__)) const Type TALLY_UNIQUE_(tally_scope_) = 0 ? (Begin) : 0
#define TALLY_DEFINE_PLACE_(Place, Name, Groups)
#define TALLY_PLACE_(Place) TALLY_NULL_

#else

/* The section tells the pass that a call of the function is none of the program's own. */
#define TALLY_API_                                                                                 \
  __attribute__((__visibility__("default"), __nothrow__, __section__(".text.tally_api")))
#define TALLY_CALL_(Call) (Call)
/* End gets the address of what Begin gave, when the scope is left. */
#define TALLY_SCOPED_(Type, End, Begin)                                                            \
  __attribute__((__cleanup__(End), __unused__)) const Type TALLY_UNIQUE_(tally_scope_) = (Begin)
#define TALLY_DEFINE_PLACE_(Place, Name, Groups)                                                   \
  static struct tally_place_ Place = {0, 0, __FILE__, __LINE__,                                    \
                                      __builtin_constant_p(Name) & __builtin_constant_p(Groups)};
#define TALLY_PLACE_(Place) (&(Place))

#endif

#if defined(__clang__) && !defined(TALLY_DISABLE)
#define TALLY_GROUP_(Groups) __attribute__((__annotate__("tally.groups=" Groups)))
#else
#define TALLY_GROUP_(Groups)
#endif

#define TALLY_STATEMENT_(Name, Groups, Function, ...)                                              \
  do {                                                                                             \
    TALLY_DEFINE_PLACE_(tally_here_, Name, Groups)                                                 \
    TALLY_CALL_(Function(__VA_ARGS__, TALLY_PLACE_(tally_here_)));                                 \
  } while (0)
#define TALLY_REGION_AT_(Place, Name, Groups)                                                      \
  TALLY_DEFINE_PLACE_(Place, Name, Groups)                                                         \
  TALLY_SCOPED_(uint64_t, tally_end_scope_, tally_begin_scope_(Name, Groups, TALLY_PLACE_(Place)))

#define TALLY_REGION_(Name, Groups, ...)                                                           \
  TALLY_COUNTED_ TALLY_REGION_AT_(TALLY_UNIQUE_(tally_place_), Name, Groups) TALLY_COUNTED_END_
#define TALLY_BEGIN_(Name, Groups, ...) TALLY_STATEMENT_(Name, Groups, tally_begin_, Name, Groups)
#define TALLY_END_(Name) TALLY_STATEMENT_(Name, "", tally_end_, Name)
#define TALLY_VALUE_(Name, Number)                                                                 \
  TALLY_STATEMENT_(Name, "", tally_value_, Name, TALLY_DOUBLE_(Number))
#define TALLY_ALLOCATED_(Address, Size) TALLY_STATEMENT_("", "", tally_allocated_, Address, Size)
#define TALLY_LOG_(...) TALLY_CALL_(tally_log_(__VA_ARGS__))
#define TALLY_MARK_(...)                                                                           \
  TALLY_COUNTED_ TALLY_SCOPED_(int, tally_mark_end_, tally_mark_begin_(__VA_ARGS__))               \
      TALLY_COUNTED_END_

TALLY_C_BEGIN_
TALLY_API_ void tally_begin_(const char *Name, const char *Groups, struct tally_place_ *Place);
TALLY_API_ void tally_end_(const char *Name, struct tally_place_ *Place);
TALLY_API_ uint64_t tally_begin_scope_(const char *Name, const char *Groups,
                                       struct tally_place_ *Place);
TALLY_API_ void tally_end_scope_(const uint64_t *Token);
TALLY_API_ void tally_value_(const char *Name, double Sample, struct tally_place_ *Place);
TALLY_API_ void tally_allocated_(const void *Address, uint64_t Size, struct tally_place_ *Place);
TALLY_API_ void tally_freed_(const void *Address);
__attribute__((__format__(__printf__, 1, 2))) TALLY_API_ void tally_log_(const char *Format, ...);
__attribute__((__format__(__printf__, 1, 2))) TALLY_API_ int tally_mark_begin_(const char *Format,
                                                                               ...);
TALLY_API_ void tally_mark_end_(const int *Mark);
TALLY_C_END_

#endif
