// See heap.h.

#include "rt/print/heap.h"

#include "rt/calls/functions.h"
#include "rt/calls/threads.h"
#include "rt/heap/accounts.h"
#include "rt/memory/sampler.h"
#include "rt/print/memory.h"
#include "rt/print/text.h"
#include "rt/store/sections.h"

#include <link.h>

// The C++ library's, if the program has one. A type_info is a vtable's address and then a name.
extern "C" [[gnu::weak, gnu::visibility("default")]] const char *const *
__cxa_current_exception_type();

namespace tally::rt {
namespace {

using namespace layout;
using namespace std::string_view_literals;

constexpr size_t NumberWidth = 16;

/// Only the first failure of each process is told, as a program may try smaller and smaller sizes.
int32_t ToldInProcess;
TALLY_THREAD_LOCAL bool LastFailureWasTold;

template <typename Action> void forEachAccountOf(const Node &Path, Action Act) {
  for (const auto *Each = findSection<HeapAccount>(Path.Sections); Each;
       Each = findSection<HeapAccount>(Each->Head.Previous))
    if (countsInSums(lineOf(*Each)))
      Act(*Each);
}

template <typename Action> void forEachAccount(Action Act) {
  Act(nullptr, *TheHeap->Unprobed);
  for (const Thread *Each = load(TheHeader->NewestThread); Each; Each = Each->Previous)
    for (const Node *Path = load(Each->NewestNode); Path; Path = Path->Previous)
      forEachAccountOf(*Path, [&](const HeapAccount &Account) { Act(Path, Account); });
}

uint64_t bytesAtPeak(const HeapAccount &Account) { return peakBytesIn(Account, TheHeap->Peak); }

/// The accounts of one path's lines, added up.
struct Holder {
  const Node *Path;
  uint64_t LiveBytes;
  uint64_t PeakBytes;
  uint64_t Allocations;
  uint64_t Bytes;
};

void printHolders(uint64_t Holder::*Weight, bool MayAllocate) {
  Holder Top[10] = {};
  Holder Next = {};
  auto Rank = [&] {
    for (Holder &Place : Top)
      if (Next.Allocations != 0 && (Place.Allocations == 0 || Next.*Weight > Place.*Weight))
        std::swap(Place, Next);
    Next = {};
  };
  forEachAccount([&](const Node *Path, const HeapAccount &Account) {
    if (Path != Next.Path)
      Rank();
    Next = {Path, Next.LiveBytes + liveBytesIn(Account), Next.PeakBytes + bytesAtPeak(Account),
            Next.Allocations + allocationsIn(Account), Next.Bytes + Account.Bytes};
  });
  Rank();
  {
    Line Titles;
    for (std::string_view Title : {"live bytes"sv, "at the peak"sv, "allocations"sv, "asked for"sv})
      Titles.alignRight(Title, NumberWidth);
    Titles << "  call path"sv;
  }
  for (const Holder &Each : Top) {
    if (Each.Allocations == 0)
      continue;
    Line Out;
    for (uint64_t Number : {Each.LiveBytes, Each.PeakBytes, Each.Allocations, Each.Bytes})
      Out.alignRight(groupDigits(Number), NumberWidth);
    addPath(Out << "  "sv, Each.Path, MayAllocate);
  }
}

void printTotals() {
  HeapSum Asked = {};
  HeapSum Live = {};
  uint64_t Peak = 0;
  forEachAccount([&](const Node *, const HeapAccount &Account) {
    Asked = {Asked.Blocks + allocationsIn(Account), Asked.Bytes + Account.Bytes};
    Live = {Live.Blocks + liveBlocksIn(Account), Live.Bytes + liveBytesIn(Account)};
    Peak += bytesAtPeak(Account);
  });
  Line() << "tally: heap: "sv << groupDigits(Asked.Blocks)
         << (Asked.Blocks == 1 ? " allocation of "sv : " allocations of "sv)
         << groupDigits(Asked.Bytes) << " bytes; "sv << groupDigits(Live.Bytes)
         << " bytes live in "sv << groupDigits(Live.Blocks)
         << (Live.Blocks == 1 ? " block; "sv : " blocks; "sv) << groupDigits(Peak)
         << " at the peak"sv;
}

void printSizes() {
  Line().alignRight("allocations"sv, NumberWidth) << "  size in bytes"sv;
  uint64_t Sizes[SizeClassCount] = {};
  forEachAccount([&](const Node *, const HeapAccount &Account) {
    for (size_t Class = 0; Class < SizeClassCount; ++Class)
      Sizes[Class] += Account.Sizes[Class];
  });
  for (size_t Class = 0; Class < SizeClassCount; ++Class) {
    bool IsLast = isLastClass(Class);
    if (Sizes[Class] != 0)
      Line().alignRight(groupDigits(Sizes[Class]), NumberWidth)
          << (IsLast ? "  over "sv : "  up to "sv)
          << groupDigits(largestSizeIn(IsLast ? Class - 1 : Class));
  }
}

void printOutOfMemory(uint64_t Size) {
  {
    Line Out;
    Cell Who;
    Who << static_cast<uint64_t>(TheHeader->Pid);
    if (TheHeader->Rank >= 0)
      Who << ", rank " << static_cast<uint64_t>(TheHeader->Rank);
    Out << "tally: out of memory in "sv << baseName(viewOf(TheHeader->Executable)) << " (pid "sv
        << Who << "): "sv;
    if (Size != 0)
      Out << "cannot allocate "sv << groupDigits(Size) << " bytes"sv;
    else
      Out << "uncaught std::bad_alloc"sv;
  }
  addPath(Line() << "tally: call path: "sv, allocatingNode(), /*MayAllocate=*/false);
  sampleMemory();
  Line() << "tally: resident memory, in bytes"sv;
  printResidentMemory(/*MayAllocate=*/false);
  if (TheHeap) {
    printTotals();
    printHolders(&Holder::LiveBytes, /*MayAllocate=*/false);
  } else {
    Line() << "tally: note: run with TALLY_HEAP=1 to see which call paths hold the heap"sv;
  }
}

/// In a library that was loaded late, a thread's first use of its storage would call malloc, and
/// malloc may be what has aborted.
bool hasExceptionState() {
  auto Visit = [](dl_phdr_info *Object, size_t, void *) {
    auto Offset = reinterpret_cast<uintptr_t>(&__cxa_current_exception_type) - Object->dlpi_addr;
    for (const auto *Each = Object->dlpi_phdr; Each != Object->dlpi_phdr + Object->dlpi_phnum;
         ++Each)
      if (Each->p_type == PT_LOAD && Offset - Each->p_vaddr < Each->p_memsz)
        return Object->dlpi_tls_data ? 1 : -1;
    return 0;
  };
  return __cxa_current_exception_type && dl_iterate_phdr(Visit, nullptr) > 0;
}

} // namespace

void printHeap() {
  if (!TheHeap)
    return;
  printTotals();
  printHolders(&Holder::PeakBytes, /*MayAllocate=*/true);
  printSizes();
}

void reportFailedAllocation(uint64_t Size) {
  if (!TheHeap || IsMuted || !Canary.IsOwnProcess || !noteFailure(Size))
    return;
  LastFailureWasTold =
      __atomic_exchange_n(&ToldInProcess, TheHeader->Pid, __ATOMIC_RELAXED) != TheHeader->Pid;
  if (LastFailureWasTold)
    callLibc([&] { printOutOfMemory(Size); });
}

void reportUncaughtBadAlloc() {
  const Node *Last = nodeOf(Position->Callee);
  bool HasCalledAbort = Last && Last->Fn && Last->Fn->Does == Role::Aborts;
  if (HasCalledAbort || !hasExceptionState())
    return;
  const char *const *Type = __cxa_current_exception_type();
  if (!Type || !same(viewOf(Type[1]), "St9bad_alloc"sv))
    return;
  const Node *Path = allocatingNode();
  const HeapAccount *Account = nullptr;
  if (Path)
    forEachAccountOf(*Path,
                     [&](const HeapAccount &One) { Account = One.Failures != 0 ? &One : Account; });
  bool HasFailedHere = Account != nullptr;
  if (!HasFailedHere)
    noteFailure(0);
  if (!HasFailedHere || !LastFailureWasTold)
    printOutOfMemory(HasFailedHere ? Account->FailedBytes : 0);
}

} // namespace tally::rt
