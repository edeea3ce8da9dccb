// See descriptor_scan.h. layout::Descriptor gives the encoding.

#include "driver/inspect/descriptor_scan.h"

#include "driver/support/problem.h"
#include "rt/format/probes.h"

#include "llvm/Support/Endian.h"
#include "llvm/Support/LEB128.h"

#include <cstring>
#include <optional>
#include <set>

namespace tally::inspect {
namespace {

using layout::Descriptor;
using llvm::StringRef;

/// A program's data holds many small numbers, and a real hash is almost never small.
bool isSmall(uint32_t Word) { return Word + 0x10000 < 0x20000; }

bool isPlausible(const Descriptor &Head, size_t Room) {
  return Head.Key % 2 == 1 && !(isSmall(Head.Key) && isSmall(Head.HashHigh)) &&
         Head.OffsetCount >= 2 && uint64_t{Head.OffsetCount} + Head.SiteCount < Room / 4 &&
         (Head.Spare != 0) == (Head.SiteCount > layout::MaxSharedSpareSlots);
}

/// Reads what follows a plausible head. After a mistake, all that it returns is of no use.
class Candidate {
public:
  Candidate(llvm::ArrayRef<Segment> Segments, uint64_t Address, const Descriptor &Head,
            StringRef Rest)
      : Segments(Segments), Address(Address), Head(Head), Offsets(Rest.data()),
        Numbers(Rest.drop_front(size_t{Head.OffsetCount} * sizeof(int32_t))) {}

  std::optional<ProbedFunction> read() {
    ProbedFunction Fn;
    if (Head.Entry != 0) {
      Fn.Entry = Address + Head.Entry;
      const Segment *Holder = segmentAt(Fn.Entry);
      expect(Holder && Holder->IsCode);
    }
    uint32_t Flags = number();
    expect(
        (Flags & ~(layout::FunctionIsLocal | layout::FunctionIsInline | layout::FunctionHasGroups |
                   layout::FunctionIsLight | layout::FunctionHasLambdas)) == 0);
    Fn.IsLocal = (Flags & layout::FunctionIsLocal) != 0;
    Fn.IsLight = (Flags & layout::FunctionIsLight) != 0;
    Fn.Symbol = string();
    expect(!Fn.Symbol.empty() && static_cast<unsigned char>(Fn.Symbol.front()) >= ' ');
    Fn.File = string();
    Fn.Line = number();
    for (uint32_t Left = number(); Left != 0 && IsSound; --Left)
      Fn.Aliases.push_back(string());
    if ((Flags & layout::FunctionHasGroups) != 0)
      string();
    if ((Flags & layout::FunctionHasLambdas) != 0)
      Fn.LambdaLines = string();
    while (Fn.Sites.size() < Head.SiteCount && IsSound)
      Fn.Sites.push_back(site());
    if (!IsSound || Strings.size() != Head.OffsetCount)
      return std::nullopt;
    return Fn;
  }

  size_t bytesSeen() const { return BytesSeen; }

private:
  void expect(bool Holds) { IsSound = IsSound && Holds; }

  const Segment *segmentAt(uint64_t Target) {
    BytesSeen += Segments.size();
    const Segment *Found = llvm::find_if(
        Segments, [&](const Segment &One) { return Target - One.Address < One.Bytes.size(); });
    return Found == Segments.end() ? nullptr : Found;
  }

  uint32_t number() {
    unsigned Size = 0;
    const char *Mistake = nullptr;
    StringRef Next = Numbers.take_front(5);
    uint64_t Value = llvm::decodeULEB128(Next.bytes_begin(), &Size, Next.bytes_end(), &Mistake);
    expect(!Mistake && Value <= UINT32_MAX);
    Numbers = Numbers.substr(Size);
    BytesSeen += Size;
    return IsSound ? static_cast<uint32_t>(Value) : 0;
  }

  /// The offsets are in the order of their first use.
  StringRef string() {
    size_t Index = number();
    expect(Index <= Strings.size() && Index < Head.OffsetCount);
    if (IsSound && Index == Strings.size()) {
      uint64_t Target = Address + static_cast<int32_t>(llvm::support::endian::read32le(
                                      Offsets + (Index * sizeof(int32_t))));
      const Segment *Holder = segmentAt(Target);
      expect(Holder != nullptr);
      StringRef From = Holder ? Holder->Bytes.substr(Target - Holder->Address) : "";
      Strings.push_back(From.take_front(From.find('\0')));
      BytesSeen += Strings.back().size();
    }
    return IsSound ? Strings[Index] : "";
  }

  CallSite site() {
    uint32_t Flags = number();
    expect(Flags < 2 * layout::SiteRepeats);
    CallSite Site = {static_cast<uint8_t>(Flags), ""};
    string(); // its file, line and column
    number();
    number();
    if ((Flags & layout::SiteCallsSilent) != 0)
      string(); // in truth, the callee's descriptor
    else if (!layout::hasTargets(layout::kindOf(Site.Flags)))
      Site.Callee = string();
    if ((Flags & layout::SiteRepeats) != 0)
      number();
    return Site;
  }

  llvm::ArrayRef<Segment> Segments;
  uint64_t Address;
  Descriptor Head;
  const char *Offsets;
  StringRef Numbers;
  std::vector<StringRef> Strings;
  size_t BytesSeen = 0;
  bool IsSound = true;
};

/// A static light function has a second descriptor, without sites, for its callers.
void dropStubs(std::vector<ProbedFunction> &Functions) {
  llvm::stable_sort(Functions, [](const ProbedFunction &A, const ProbedFunction &B) {
    return A.Sites.empty() < B.Sites.empty();
  });
  std::set<std::pair<uint64_t, StringRef>> Seen;
  llvm::erase_if(Functions, [&](const ProbedFunction &Fn) {
    return Fn.IsLight && !Seen.insert({Fn.Entry, Fn.Symbol}).second;
  });
}

} // namespace

llvm::Expected<std::vector<ProbedFunction>> findDescriptors(llvm::ArrayRef<Segment> Segments,
                                                            size_t FileBytes) {
  constexpr size_t MostPasses = 100;
  std::vector<ProbedFunction> Found;
  size_t BytesSeen = 0;
  for (const Segment &One : Segments) {
    BytesSeen += One.Bytes.size();
    for (size_t At = (0 - One.Address) % alignof(Descriptor);
         At + sizeof(Descriptor) < One.Bytes.size(); At += alignof(Descriptor)) {
      if (BytesSeen > MostPasses * FileBytes)
        return fail("its tables overlap too much to be read", "link it again");
      Descriptor Head;
      std::memcpy(&Head, One.Bytes.data() + At, sizeof(Head));
      size_t Next = At + sizeof(Head);
      if (!isPlausible(Head, One.Bytes.size() - Next))
        continue;
      Candidate Possible(Segments, One.Address + At, Head, One.Bytes.substr(Next));
      if (std::optional<ProbedFunction> Fn = Possible.read())
        Found.push_back(std::move(*Fn));
      BytesSeen += Possible.bytesSeen();
    }
  }
  dropStubs(Found);
  return Found;
}

} // namespace tally::inspect
