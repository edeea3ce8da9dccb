// Reads this process's memory at addresses that may be wrong, or unmapped at any moment.
//
// The kernel makes every copy, so nothing here can fault. Checking a page and then reading it would
// leave another thread the time to unmap it. Where process_vm_readv is refused, every read fails.

#ifndef TALLY_RT_SAMPLES_UNWIND_PROCESS_MEMORY_H
#define TALLY_RT_SAMPLES_UNWIND_PROCESS_MEMORY_H

#include <climits>
#include <cstddef>
#include <cstdint>
#include <sys/uio.h>

namespace tally::rt {

constexpr uintptr_t SmallestPage = 4096;

/// Returns how many bytes were copied, which is fewer than Size if the rest cannot be read.
size_t readMemory(uintptr_t From, void *To, size_t Size);

/// Makes many small reads with few system calls. Its buffers are too large for a signal stack, so
/// it borrows them from a pool for as long as it lives. It makes a limited number of system calls,
/// after which every read fails: that bounds the time that garbage can take.
class MemoryReader {
public:
  static constexpr size_t TableWindowSize = 2048;
  static constexpr size_t SpareSize = PATH_MAX;

  MemoryReader();
  ~MemoryReader();
  MemoryReader(const MemoryReader &) = delete;
  MemoryReader &operator=(const MemoryReader &) = delete;

  /// Whether reads may now fail though the memory is there.
  bool isSpent() const { return CallsLeft == 0; }

  /// Copies the pieces end to end, up to the first byte that cannot be read, and returns the size.
  size_t gather(const iovec *Pieces, size_t Count, void *To);
  size_t copy(uintptr_t From, void *To, size_t Size) {
    iovec Piece = {reinterpret_cast<void *>(From), Size};
    return gather(&Piece, 1, To);
  }
  /// Reads what is there now, for memory that changes.
  template <typename Record> bool readAfresh(uintptr_t Address, Record &Into) {
    return copy(Address, &Into, sizeof(Record)) == sizeof(Record);
  }

  /// Reads from a copy of a stretch of the stack.
  bool readStack(uintptr_t Address, uint64_t &Into) {
    return (Stack.holds(Address, sizeof(Into)) || fillStack(Address)) && Stack.take(Address, Into);
  }
  /// Reads from a copy of one of two stretches of an object's tables.
  template <typename Record> bool read(uintptr_t Address, Record &Into) {
    return fetch(Address, sizeof(Record)) && Table.take(Address, Into);
  }
  /// Makes sure that reads within these bytes need no further system call.
  bool fetch(uintptr_t Address, size_t Size) {
    return Table.holds(Address, Size) || fillTable(Address, Size);
  }
  void forgetTables() { Table.Filled = OtherTable.Filled = 0; }

  /// SpareSize bytes for the caller's own use, if the reader is not spent from the start.
  char *spare() const { return Spare; }

private:
  struct Window {
    bool holds(uintptr_t Address, size_t Size) const {
      return Address - Start < Filled && Size <= Filled - (Address - Start);
    }
    template <typename Record> bool take(uintptr_t Address, Record &Into) const {
      __builtin_memcpy(&Into, Bytes + (Address - Start), sizeof(Record));
      return true;
    }
    char *Bytes = nullptr;
    uintptr_t Start = 0;
    size_t Filled = 0;
  };

  bool fillStack(uintptr_t Address);
  bool fillTable(uintptr_t Address, size_t Size);

  Window Stack;
  Window Table;
  Window OtherTable;
  char *Spare = nullptr;
  int32_t *Borrower = nullptr;
  int32_t Tid;
  uint32_t CallsLeft = 0;
};

} // namespace tally::rt

#endif
