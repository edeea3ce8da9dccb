// Text for standard error that is safe to make in a signal handler, even one that has interrupted
// malloc or found the heap in ruins. Demangling needs malloc, so a copy of the process does that;
// if the copy fails, the names stay as the linker has them.

#ifndef TALLY_RT_PRINT_TRANSCRIPT_H
#define TALLY_RT_PRINT_TRANSCRIPT_H

#include "rt/format/image.h"
#include "rt/print/text.h"

namespace tally::rt {

class Transcript {
public:
  /// How long to wait for a reader of standard error.
  enum class Patience : uint8_t { Endless, Brief };

  Transcript();
  ~Transcript();
  Transcript(const Transcript &) = delete;
  Transcript &operator=(const Transcript &) = delete;

  /// The process's own records, which it may have written over.
  const Image &records() const { return Records; }

  Transcript &operator<<(std::string_view Text);
  Transcript &operator<<(const Cell &Text) { return *this << Text.view(); }
  Transcript &operator<<(uint64_t Number) { return *this << (Cell() << Number); }
  Transcript &addSpaces(size_t Count);
  Transcript &alignRight(const Cell &Text, size_t Width);
  Transcript &addName(const layout::Function *Address);
  void endLine() { add('\n'); }

  void print(Patience Waits);

private:
  void add(char Char);

  Image Records;
  char *Chars = nullptr;
  size_t Size = 0;
  size_t Capacity = 0;
  size_t MangledNames = 0;
};

} // namespace tally::rt

#endif
