// See source_text.h.

#include "driver/symbols/source_text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MD5.h"
#include "llvm/Support/MemoryBuffer.h"

#include <set>

using namespace llvm;

namespace tally::symbols {
namespace {

SourceState checkFile(const SourceFile &File, uint64_t BuiltNs) {
  sys::fs::file_status Status;
  if (sys::fs::status(File.Path, Status) == std::errc::no_such_file_or_directory)
    return SourceState::Missing;
  if (!sys::fs::is_regular_file(Status))
    return SourceState::Unreadable;
  if (Status.getSize() > LargestSourceFile)
    return SourceState::TooLarge;
  const uint64_t ModifiedNs = Status.getLastModificationTime().time_since_epoch().count();
  return File.Md5.empty() && ModifiedNs > BuiltNs ? SourceState::Newer : SourceState::Found;
}

/// As for a compiler, a line ends in LF, CRLF or CR.
StringRef takeLine(StringRef &Rest) {
  const StringRef Line = Rest.take_until([](char Next) { return Next == '\n' || Next == '\r'; });
  Rest = Rest.drop_front(Line.size());
  Rest.consume_front("\r");
  Rest.consume_front("\n");
  return Line;
}

std::string tidied(StringRef Line) {
  constexpr size_t TabWidth = 8;
  std::string Text;
  size_t Column = 0;
  for (char Next : Line.rtrim(" \t\f")) {
    const bool ContinuesCharacter = (Next & 0xc0) == 0x80;
    if (Text.size() >= LongestSourceLine + (ContinuesCharacter ? 3 : 0))
      return Text + "...";
    const size_t Count = Next == '\t' ? TabWidth - (Column % TabWidth) : 1;
    Text.append(Count, Next == '\t' ? ' ' : Next);
    Column += ContinuesCharacter ? 0 : Count;
  }
  return Text;
}

} // namespace

SourceText readSourceLines(const SourceFile &File, uint64_t BuiltNs, ArrayRef<uint32_t> Lines,
                           uint32_t Around) {
  if (const SourceState State = checkFile(File, BuiltNs); State != SourceState::Found)
    return {State, {}};
  // A file that an editor may be rewriting is read, since a mapping of it could fault.
  const auto Contents = MemoryBuffer::getFile(File.Path, /*IsText=*/false,
                                              /*RequiresNullTerminator=*/true, /*IsVolatile=*/true);
  if (!Contents)
    return {SourceState::Unreadable, {}};
  StringRef Rest = (*Contents)->getBuffer();
  if (!File.Md5.empty() && toHex(MD5::hash(arrayRefFromStringRef(Rest)), true) != File.Md5)
    return {SourceState::Changed, {}};
  Rest.consume_front("\xef\xbb\xbf");

  SourceText Result;
  uint64_t Number = 0;
  for (uint64_t Wanted : std::set<uint32_t>(Lines.begin(), Lines.end())) {
    while (Wanted != 0 && Number < Wanted + Around && !Rest.empty())
      if (StringRef Line = takeLine(Rest); ++Number + Around >= Wanted)
        Result.Lines[Number] = tidied(Line);
    if (Number < Wanted)
      return {SourceState::TooShort, {}};
  }
  return Result;
}

StringRef describe(SourceState State) {
  switch (State) {
  case SourceState::Found:
    return "was found";
  case SourceState::Missing:
    return "was not found";
  case SourceState::Unreadable:
    return "is not a file that can be read";
  case SourceState::TooLarge:
    static_assert(LargestSourceFile == 64 << 20);
    return "is larger than 64 MiB";
  case SourceState::Changed:
    return "has changed since it was compiled";
  case SourceState::Newer:
    return "is newer than the binary";
  case SourceState::TooShort:
    return "has fewer lines than when it was compiled";
  }
  return "";
}

} // namespace tally::symbols
