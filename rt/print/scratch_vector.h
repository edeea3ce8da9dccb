// As much of std::vector as the shared arithmetic needs, without malloc or exceptions.

#ifndef TALLY_RT_PRINT_SCRATCH_VECTOR_H
#define TALLY_RT_PRINT_SCRATCH_VECTOR_H

#include "rt/os/system.h"

#include <csetjmp>
#include <sys/mman.h>
#include <utility>

namespace tally::rt {

/// Where a vector that cannot grow jumps to. The process is exiting, so what leaks is no loss.
inline jmp_buf OutOfScratchMemory;

// NOLINTBEGIN(readability-identifier-naming): std::vector's names.
template <typename Element> class ScratchVector {
public:
  ScratchVector() = default;
  ScratchVector(ScratchVector &&Other) noexcept
      : Elements(std::exchange(Other.Elements, nullptr)), Count(std::exchange(Other.Count, 0)),
        Bytes(std::exchange(Other.Bytes, 0)) {}
  ScratchVector &operator=(ScratchVector &&) = delete;
  ~ScratchVector() {
    if (Elements)
      sys(SYS_munmap, Elements, Bytes);
  }

  void push_back(const Element &Value) {
    makeRoom(Count + 1);
    Elements[Count++] = Value;
  }
  void resize(size_t NewCount) {
    makeRoom(NewCount);
    for (size_t I = Count; I < NewCount; ++I)
      Elements[I] = Element();
    Count = NewCount;
  }

  size_t size() const { return Count; }
  bool empty() const { return Count == 0; }
  Element *begin() const { return Elements; }
  Element *end() const { return Elements + Count; }
  Element &operator[](size_t Index) const { return Elements[Index]; }

private:
  void makeRoom(size_t Needed) {
    // NOLINTNEXTLINE(bugprone-sizeof-expression): elements may be pointers.
    size_t NeededBytes = Needed * sizeof(Element);
    if (NeededBytes <= Bytes)
      return;
    size_t NewBytes = roundUp(2 * NeededBytes, size_t{1} << 16);
    long Address = Elements ? sys(SYS_mremap, Elements, Bytes, NewBytes, MREMAP_MAYMOVE)
                            : reinterpret_cast<long>(mapMemory(NewBytes));
    if (Address <= 0)
      longjmp(OutOfScratchMemory, 1);
    Elements = reinterpret_cast<Element *>(Address);
    Bytes = NewBytes;
  }

  Element *Elements = nullptr;
  size_t Count = 0;
  size_t Bytes = 0;
};
// NOLINTEND(readability-identifier-naming)

} // namespace tally::rt

#endif
