// See wrappers.h.

#include "rt/heap/wrappers.h"

#include "rt/calls/moments.h"
#include "rt/heap/accounts.h"
#include "rt/heap/own_entries.h"
#include "rt/os/rebinding.h"
#include "rt/os/system.h"
#include "rt/store/messages.h"

#include <iterator>
#include <utility>

namespace tally::rt {
namespace {

using namespace std::string_view_literals;

/// What a function's arguments mean. None has more than three, and all are words.
enum class Shape : uint8_t {
  Size,
  CountAndSize,
  AlignmentAndSize,
  PlaceAlignmentAndSize,
  BlockAndSize,
  Release,
  New,
  AlignedNew,
};

struct Wrapped {
  std::string_view Symbol;
  Shape Takes;
};

/// libc's reallocarray calls realloc, and the C++ library's operators call malloc and free. So
/// those are wrapped only in an allocator that has its own.
constexpr Wrapped Functions[] = {
    {"malloc", Shape::Size},
    {"aligned_alloc", Shape::AlignmentAndSize},
    {"calloc", Shape::CountAndSize},
    {"realloc", Shape::BlockAndSize},
    {"memalign", Shape::AlignmentAndSize},
    {"posix_memalign", Shape::PlaceAlignmentAndSize},
    {"valloc", Shape::Size},
    {"pvalloc", Shape::Size},
    {"free", Shape::Release},
    {"free_sized", Shape::Release},
    {"free_aligned_sized", Shape::Release},
    {"mallocx", Shape::Size},
    {"rallocx", Shape::BlockAndSize},
    {"dallocx", Shape::Release},
    {"sdallocx", Shape::Release},
    {"_Znwm", Shape::New},
    {"_Znam", Shape::New},
    {"_ZnwmRKSt9nothrow_t", Shape::New},
    {"_ZnamRKSt9nothrow_t", Shape::New},
    {"_ZnwmSt11align_val_t", Shape::AlignedNew},
    {"_ZnamSt11align_val_t", Shape::AlignedNew},
    {"_ZnwmSt11align_val_tRKSt9nothrow_t", Shape::AlignedNew},
    {"_ZnamSt11align_val_tRKSt9nothrow_t", Shape::AlignedNew},
    {"_ZdlPv", Shape::Release},
    {"_ZdaPv", Shape::Release},
    {"_ZdlPvm", Shape::Release},
    {"_ZdaPvm", Shape::Release},
    {"_ZdlPvRKSt9nothrow_t", Shape::Release},
    {"_ZdaPvRKSt9nothrow_t", Shape::Release},
    {"_ZdlPvSt11align_val_t", Shape::Release},
    {"_ZdaPvSt11align_val_t", Shape::Release},
    {"_ZdlPvmSt11align_val_t", Shape::Release},
    {"_ZdaPvmSt11align_val_t", Shape::Release},
    {"_ZdlPvSt11align_val_tRKSt9nothrow_t", Shape::Release},
    {"_ZdaPvSt11align_val_tRKSt9nothrow_t", Shape::Release},
};
enum KnownIndex : uint8_t { Malloc, AlignedAlloc, Mallocx = 11, FirstOfOtherAllocators = Mallocx };
static_assert(Functions[Mallocx].Symbol == "mallocx"sv);

/// Those of the allocator, and then libc's own where that is another. A library that is opened with
/// RTLD_DEEPBIND finds libc's first.
constexpr size_t FunctionCount = std::size(Functions);
Binding Bindings[FunctionCount + FirstOfOtherAllocators] = {};

template <typename Result = void *>
Result callReal(size_t Index, uintptr_t First, uintptr_t Second = 0, uintptr_t Third = 0) {
  using Function = Result (*)(uintptr_t, uintptr_t, uintptr_t);
  return reinterpret_cast<Function>(Bindings[Index].Real)(First, Second, Third);
}

void *noteResult(void *Address, uint64_t Size) {
  if (Address)
    return noteAllocation(Address, Size);
  if (Size != 0)
    onFailedAllocation(Size);
  return nullptr;
}

void *reallocate(size_t Index, uintptr_t Old, uint64_t Size, uintptr_t Flags) {
  Block Before = noteRelease(reinterpret_cast<void *>(Old));
  void *Address = callReal(Index, Old, Size, Flags);
  if (!Address && Size != 0)
    undoRelease(reinterpret_cast<void *>(Old), Before);
  return noteResult(Address, Size);
}

/// An exception would pass the wrapper unseen. jemalloc's operators are its malloc followed by
/// the handling of a failure, so there the first step is taken here.
void *allocateObject(size_t Index, uint64_t Size, uintptr_t Second, uintptr_t Third) {
  if (Bindings[Mallocx].Real == 0)
    return noteResult(callReal(Index, Size, Second, Third), Size);
  bool IsAligned = Functions[Index].Takes == Shape::AlignedNew;
  void *Address = IsAligned ? callReal(AlignedAlloc, Second, Size) : callReal(Malloc, Size);
  if (noteResult(Address, Size))
    return Address;
  Address = callReal(Index, Size, Second, Third);
  return Address ? noteResult(Address, Size) : nullptr;
}

template <size_t Index> void *wrapper(uintptr_t First, uintptr_t Second, uintptr_t Third) {
  constexpr Shape Takes = Functions[Index % FunctionCount].Takes;
  if constexpr (Takes == Shape::Size) {
    return noteResult(callReal(Index, First, Second), First);
  } else if constexpr (Takes == Shape::CountAndSize) {
    uint64_t Size = 0;
    bool Overflows = __builtin_mul_overflow(First, Second, &Size);
    return noteResult(callReal(Index, First, Second), Overflows ? UINT64_MAX : Size);
  } else if constexpr (Takes == Shape::AlignmentAndSize) {
    void *Address = callReal(Index, First, Second);
    return Address || errno == ENOMEM ? noteResult(Address, Second) : nullptr;
  } else if constexpr (Takes == Shape::PlaceAlignmentAndSize) {
    intptr_t Error = callReal<int>(Index, First, Second, Third);
    if (Error == 0 || Error == ENOMEM)
      noteResult(Error == 0 ? *reinterpret_cast<void **>(First) : nullptr, Third);
    return reinterpret_cast<void *>(Error);
  } else if constexpr (Takes == Shape::BlockAndSize) {
    return reallocate(Index, First, Second, Third);
  } else if constexpr (Takes == Shape::Release) {
    return release(reinterpret_cast<void *>(First), Second, Third,
                   reinterpret_cast<Releaser>(Bindings[Index].Real));
  } else {
    return allocateObject(Index, First, Second, Third);
  }
}

template <size_t... Indices> void fillBindings(std::index_sequence<Indices...> /*All*/) {
  ((Bindings[Indices] = {Functions[Indices % FunctionCount].Symbol,
                         reinterpret_cast<uintptr_t>(&wrapper<Indices>), 0}),
   ...);
}

void redefineLibcsOwn(const ElfObject &Allocator, const ElfObject &Libc) {
  Rebinder Work(Bindings + FunctionCount, std::size(Bindings) - FunctionCount);
  for (Binding *Each = Bindings + FunctionCount; Each != std::end(Bindings); ++Each) {
    Each->Real = Allocator.addressOf(Each->Symbol) != 0 ? Libc.addressOf(Each->Symbol) : 0;
    Work.redefine(Libc, *Each);
  }
}

/// Returns what stands in the way, if anything does.
std::string_view rebindAllocator() {
  ElfObject Allocator = firstToDefine("malloc"sv);
  ElfObject Libc = firstToDefine("gnu_get_libc_version"sv);
  if (!Libc.exists() || !Allocator.exists())
    return "the program is linked statically"sv;
  if (Allocator.addressOf("__interceptor_malloc"sv) != 0)
    return "a sanitizer has replaced malloc"sv;
  if (Allocator.isProgram())
    return "the program has its own malloc"sv;
  bool IsGlibc = Allocator.is(Libc);
  bool HasOwnEntries = coverOwnEntries();
  setBlockSpacing(IsGlibc && !HasOwnEntries ? 5 : 4); // glibc's smallest chunk has 32 bytes
  // Any other library with a malloc may be one that passes its calls on to libc's.
  if (!IsGlibc && (HasOwnEntries || Allocator.addressOf("mallocx"sv) != 0))
    redefineLibcsOwn(Allocator, Libc);
  Rebinder Work(Bindings, FunctionCount);
  for (size_t Index = 0; Index < FunctionCount; ++Index) {
    Binding &Each = Bindings[Index];
    const ElfObject &Definer = Allocator.addressOf(Each.Symbol) != 0 ? Allocator : Libc;
    Each.Real = Definer.addressOf(Each.Symbol);
  }
  for (size_t Index = 0; Index < FunctionCount; ++Index) {
    const Binding &Each = Bindings[Index];
    // Where one of the allocator's functions calls another, the block must not be counted twice.
    // But a program may have its own operator new over any allocator.
    if (!IsGlibc && Each.Real != 0 &&
        firstToDefine(Each.Symbol).addressOf(Each.Symbol) == Each.Real)
      Work.keepInnerCalls(Allocator, Each);
    Work.redefine(Allocator.addressOf(Each.Symbol) != 0 ? Allocator : Libc, Each);
  }
  Work.rebindAllBut(IsGlibc ? ElfObject() : Allocator);
  return Work.hasSucceeded() ? ""sv : "the system forbids changes to the loader's tables"sv;
}

} // namespace

void startHeapAccounting() {
  fillBindings(std::make_index_sequence<std::size(Bindings)>());
  std::string_view Obstacle = rebindAllocator();
  if (Obstacle.empty())
    return openHeapAccounts();
  warn({"cannot account for the heap: "sv, Obstacle, "; running without heap figures"sv},
       {"TALLY_HEAP needs malloc to come from a shared library, such as glibc or jemalloc"sv});
}

} // namespace tally::rt
