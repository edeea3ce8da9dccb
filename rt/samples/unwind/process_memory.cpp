// See process_memory.h.

#include "rt/samples/unwind/process_memory.h"

#include "rt/samples/unwind/shared_state.h"

#include <algorithm>

namespace tally::rt {
namespace {

constexpr uint32_t MostCalls = 4096;

struct Buffers {
  char Stack[SmallestPage];
  char Tables[2][MemoryReader::TableWindowSize];
  char Spare[MemoryReader::SpareSize];
};

struct Loan {
  int32_t Borrower; // a thread's id, or 0
  Buffers *Lent;
};

// Timers fire on the kernel's tick, which all processors have at the same moment.
Loan Pool[256];

Loan *borrow(int32_t Tid) {
  for (Loan &Next : Pool)
    if (load(Next.Borrower) == 0 && replace(Next.Borrower, 0, Tid))
      return &Next;
  // A child process inherits the loans of threads that it does not have.
  for (Loan &Next : Pool)
    if (int32_t Other = load(Next.Borrower);
        (Other == 0 || !threadExists(Other)) && replace(Next.Borrower, Other, Tid))
      return &Next;
  return nullptr;
}

/// The process's id would not do, since it has no memory once the main thread has ended.
size_t gatherAs(long Tid, const iovec *Pieces, size_t Count, void *To) {
  iovec Whole = {To, 0};
  for (size_t I = 0; I < Count; ++I)
    Whole.iov_len += Pieces[I].iov_len;
  return static_cast<size_t>(
      std::max(sys(SYS_process_vm_readv, Tid, &Whole, 1, Pieces, Count, 0), 0L));
}

} // namespace

size_t readMemory(uintptr_t From, void *To, size_t Size) {
  iovec Piece = {reinterpret_cast<void *>(From), Size};
  return gatherAs(sys(SYS_gettid), &Piece, 1, To);
}

MemoryReader::MemoryReader() : Tid(static_cast<int32_t>(sys(SYS_gettid))) {
  Loan *Mine = borrow(Tid);
  Borrower = Mine ? &Mine->Borrower : nullptr;
  if (Buffers *Room = Mine ? mapOnce(Mine->Lent) : nullptr) {
    Stack.Bytes = Room->Stack;
    Table.Bytes = Room->Tables[0];
    OtherTable.Bytes = Room->Tables[1];
    Spare = Room->Spare;
    CallsLeft = MostCalls;
  }
}

MemoryReader::~MemoryReader() {
  if (Borrower)
    store(*Borrower, 0);
}

size_t MemoryReader::gather(const iovec *Pieces, size_t Count, void *To) {
  if (isSpent())
    return 0;
  --CallsLeft;
  return gatherAs(Tid, Pieces, Count, To);
}

bool MemoryReader::fillStack(uintptr_t Address) {
  // A frame's saved registers lie close together, but are not read in the order of their addresses.
  constexpr uintptr_t Margin = 128;
  Stack.Start = Address - std::min(Address % SmallestPage, Margin);
  Stack.Filled = copy(Stack.Start, Stack.Bytes, sizeof(Buffers::Stack));
  return Stack.holds(Address, sizeof(uint64_t));
}

bool MemoryReader::fillTable(uintptr_t Address, size_t Size) {
  std::swap(Table, OtherTable);
  if (!Table.holds(Address, Size)) {
    Table.Start = Address;
    Table.Filled = copy(Address, Table.Bytes, TableWindowSize);
  }
  return Table.holds(Address, Size);
}

} // namespace tally::rt
