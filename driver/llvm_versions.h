// All that differs, for the driver, between the versions of LLVM from 14 on.
//
// The driver is written for LLVM 19. Before 16, the build includes this header in every file,
// and it fills in what is missing under the names that 19 has.

#ifndef TALLY_DRIVER_LLVM_VERSIONS_H
#define TALLY_DRIVER_LLVM_VERSIONS_H

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Config/llvm-config.h"

#if LLVM_VERSION_MAJOR < 16
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Parallel.h"
#include "llvm/Support/StringSaver.h"

#include <optional>

namespace llvm {

template <typename T, unsigned Room> ArrayRef(const SmallVector<T, Room> &) -> ArrayRef<T>;

template <typename Range> bool all_equal(Range &&All) { return llvm::empty(All) || is_splat(All); }

#if LLVM_VERSION_MAJOR < 15
template <typename Range> auto drop_end(Range &&All, size_t Count = 1) {
  return make_range(adl_begin(All), std::prev(adl_end(All), Count));
}

inline void parallelFor(size_t Begin, size_t End, function_ref<void(size_t)> Work) {
  parallelForEachN(Begin, End, Work);
}
#endif

namespace cl {
class ExpansionContext {
public:
  ExpansionContext(BumpPtrAllocator &Storage, TokenizerCallback Split)
      : Saver(Storage), Split(Split) {}

  /// As in later versions, an argument that names no file stays as it is.
  Error expandResponseFiles(SmallVectorImpl<const char *> &Words) {
    ExpandResponseFiles(Saver, Split, Words);
    for (StringRef Word : Words)
      if (Word.consume_front("@") && sys::fs::exists(Word))
        return make_error<StringError>(
            (MemoryBuffer::getFile(Word) ? "recursive expansion of: '" : "cannot read '") + Word +
                "'",
            inconvertibleErrorCode());
    return Error::success();
  }

private:
  StringSaver Saver;
  TokenizerCallback Split;
};
} // namespace cl

} // namespace llvm
#endif

namespace tally {
template <typename Action> [[nodiscard]] auto atScopeExit(Action Run) {
#if LLVM_VERSION_MAJOR >= 22
  return llvm::scope_exit(std::move(Run));
#else
  return llvm::make_scope_exit(std::move(Run));
#endif
}
} // namespace tally

// Clang's table of options, which only the wrappers need.
#ifdef TALLY_WRAPPER
#include "clang/Driver/Types.h"
#include "llvm/Option/ArgList.h"

#if LLVM_VERSION_MAJOR >= 22
#include "clang/Options/Options.h"
#else
#include "clang/Driver/Options.h"
#endif

#if LLVM_VERSION_MAJOR < 16
#include "llvm/ADT/Triple.h"
#include "llvm/Support/Host.h"
#else
#include "llvm/TargetParser/Host.h"
#include "llvm/TargetParser/Triple.h"
#endif

namespace tally::wrapper {

constexpr bool LldLoadsPlugins = LLVM_VERSION_MAJOR > 14;

/// An option that this Clang lacks has a number that matches nothing.
namespace options {
#if LLVM_VERSION_MAJOR >= 22
using namespace clang::options;
using clang::getDriverOptTable;
#else
using namespace clang::driver::options;
using clang::driver::getDriverOptTable;
#endif
#if LLVM_VERSION_MAJOR >= 21
constexpr ID OPT__migrate = LastOption;
#endif
#if LLVM_VERSION_MAJOR < 15
constexpr ID OPT_fmodule_header = LastOption;
constexpr ID OPT_fmodule_header_EQ = LastOption;
#endif
} // namespace options

inline llvm::opt::InputArgList parseOptions(llvm::ArrayRef<const char *> Words,
                                            [[maybe_unused]] bool ForFlang,
                                            unsigned &MissingValues) {
  using namespace options;
  unsigned MissingAt = 0;
#if LLVM_VERSION_MAJOR < 18
  // Among the options of other drivers is an -E that takes a value.
  unsigned OfOthers = NoDriverOption | CLOption | FlangOnlyOption;
#if LLVM_VERSION_MAJOR > 14
  OfOthers |= DXCOption | CLDXCOption;
#endif
  return getDriverOptTable().ParseArgs(Words, MissingAt, MissingValues, 0, OfOthers);
#else
  return getDriverOptTable().ParseArgs(Words, MissingAt, MissingValues,
                                       llvm::opt::Visibility(ForFlang ? FlangOption : ClangOption));
#endif
}

inline bool isAcceptedByFlang(clang::driver::types::ID Type) {
#if LLVM_VERSION_MAJOR < 15
  return clang::driver::types::isFortran(Type);
#else
  return clang::driver::types::isAcceptedByFlang(Type);
#endif
}

} // namespace tally::wrapper
#endif

#endif
