// See transcript.h.

#include "rt/print/transcript.h"

#include "rt/calls/process_copy.h"
#include "rt/format/fortran_names.h"
#include "rt/store/mapping.h"
#include "rt/store/messages.h"

#include <algorithm>
#include <climits>
#include <poll.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

namespace tally::rt {
namespace {

using namespace std::string_view_literals;

// A mangled name stands between these, which no other text can hold.
constexpr char NameStart = 1;
constexpr char NameEnd = 0;
constexpr size_t LongestName = 1024;

/// In memory that is shared with the copy. Its bytes follow it.
struct Demangling {
  std::string_view Marked;
  size_t Size; // 0 until it is done
};

void demangleAll(void *Argument) {
  auto &Job = *static_cast<Demangling *>(Argument);
  auto *To = reinterpret_cast<char *>(&Job + 1);
  size_t Size = 0;
  for (std::string_view Rest = Job.Marked; !Rest.empty();) {
    std::string_view Text = takeUntil(Rest, NameStart);
    Size += Text.copy(To + Size, Text.size());
    std::string_view Name = takeUntil(Rest, NameEnd);
    if (const char *Demangled = Name.empty() ? nullptr : demangle(Name.data()))
      Name = viewOf(Demangled).substr(0, LongestName);
    Size += Name.copy(To + Size, Name.size());
  }
  store(Job.Size, Size);
}

/// Copying the page tables takes about 25 ms for each gigabyte.
bool isQuickToCopy() {
  constexpr long MostKilobytes = 8L << 20;
  rusage Used;
  return sys(SYS_getrusage, RUSAGE_SELF, &Used) == 0 && Used.ru_maxrss <= MostKilobytes;
}

void write(std::string_view Text, Transcript::Patience Waits) {
  while (!Text.empty()) {
    // A pipe that is ready takes this much at once. Whole lines stay apart from other processes'.
    std::string_view Piece = Text.substr(0, PIPE_BUF / 2);
    if (size_t LastLine = Piece.rfind('\n'); LastLine != std::string_view::npos)
      Piece = Piece.substr(0, LastLine + 1);
    pollfd Ready = {STDERR_FILENO, POLLOUT, 0};
    timespec Brief = {1, 0};
    if (Waits == Transcript::Patience::Brief && sys(SYS_ppoll, &Ready, 1, &Brief) == 0)
      return;
    writeToStandardError(Piece);
    Text = after(Text, Piece.size());
  }
}

} // namespace

Transcript::Transcript() : Records(TheHeader, mappedSize()) {}

Transcript::~Transcript() {
  if (Chars)
    sys(SYS_munmap, Chars, Capacity);
}

void Transcript::add(char Char) {
  // The last byte stays zero, to end a name that memory ran out in.
  if (Size + 1 >= Capacity) {
    size_t More = std::max<size_t>(2 * Capacity, size_t{1} << 16);
    long Address = Chars ? sys(SYS_mremap, Chars, Capacity, More, MREMAP_MAYMOVE)
                         : reinterpret_cast<long>(mapMemory(More));
    if (Address <= 0)
      return;
    Chars = reinterpret_cast<char *>(Address);
    Capacity = More;
  }
  Chars[Size++] = Char;
}

Transcript &Transcript::operator<<(std::string_view Text) {
  for (size_t I = 0; I < Text.size(); ++I)
    add(printable(Text, I));
  return *this;
}

Transcript &Transcript::addSpaces(size_t Count) {
  for (; Count != 0; --Count)
    add(' ');
  return *this;
}

Transcript &Transcript::alignRight(const Cell &Text, size_t Width) {
  return addSpaces(Width - std::min(Width, Text.view().size())) << Text;
}

Transcript &Transcript::addName(const layout::Function *Address) {
  const layout::Function *Fn = Records.find(Address);
  if (!Fn)
    return *this << "?"sv;
  std::string_view Symbol = Records.text(Fn->Symbol).substr(0, LongestName);
  if (Symbol.empty())
    return *this << baseName(Records.text(Fn->File)) << "+"sv << formatHex(Fn->Address);
  if (!startsWith(Symbol, "_Z"sv))
    return writeFortranName(Symbol, *this) ? *this : *this << Symbol;
  ++MangledNames;
  add(NameStart);
  *this << Symbol;
  add(NameEnd);
  return *this;
}

void Transcript::print(Patience Waits) {
  constexpr uint64_t CpuNs = 500'000'000;
  constexpr uint64_t WaitNs = 500'000'000;
  size_t JobBytes = sizeof(Demangling) + Size + (MangledNames * LongestName);
  auto *Job = static_cast<Demangling *>(
      MangledNames != 0 && isQuickToCopy() ? mapSharedMemory(JobBytes) : nullptr);
  if (Job) {
    Job->Marked = {Chars, Size};
    runInCopy(CpuNs, WaitNs, demangleAll, Job);
  }
  if (Job && Job->Size != 0) {
    write({reinterpret_cast<char *>(Job + 1), Job->Size}, Waits);
  } else {
    char *End = std::remove_if(Chars, Chars + Size,
                               [](char Char) { return Char == NameStart || Char == NameEnd; });
    write({Chars, static_cast<size_t>(End - Chars)}, Waits);
  }
  if (Job)
    sys(SYS_munmap, Job, JobBytes);
}

} // namespace tally::rt
