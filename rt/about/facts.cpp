// See facts.h.

#include "rt/about/facts.h"

#include "rt/about/exports.h"
#include "rt/calls/threads.h"
#include "rt/format/secrets.h"
#include "rt/os/system.h"
#include "rt/store/arena.h"
#include "rt/store/sections.h"
#include "rt/store/settings.h"

#include <algorithm>

namespace tally::rt {

using namespace layout;
using namespace std::string_view_literals;

About *TheAbout;

namespace {

Fact *RecentFact; // at or near the end of the list
uint32_t FactCount;
uint64_t FactBytes;

void append(Thread &Me, std::string_view Name, std::string_view Value, std::string_view Ending) {
  // Call paths need the room more.
  constexpr uint64_t ShareOfLimit = 16;
  uint64_t Size = Name.size() + Value.size() + Ending.size();
  if (!TheAbout || fetchAdd(FactCount, 1) >= MaxFacts ||
      fetchAdd(FactBytes, sizeof(Fact) + Size) > TheSettings.MemoryLimit / ShareOfLimit)
    return;
  auto *New = allocate<Fact>(Me, Part::Names, Size);
  if (!New)
    return;
  New->NameSize = static_cast<uint32_t>(Name.size());
  New->ValueSize = static_cast<uint32_t>(Size - Name.size());
  auto *Chars = reinterpret_cast<char *>(New + 1);
  for (std::string_view Piece : {Name, Value, Ending}) {
    copyBytes(Chars, Piece.data(), Piece.size());
    Chars += Piece.size();
  }
  Fact *Recent = load(RecentFact);
  for (Fact **End = Recent ? &Recent->Next : &TheAbout->FirstFact; !replace(*End, nullptr, New);)
    End = &load(*End)->Next;
  store(RecentFact, New);
}

} // namespace

void openFacts(Thread &Me) {
  RecentFact = nullptr;
  FactCount = 0;
  FactBytes = 0;
  TheAbout = allocate<About>(Me, Part::Names);
  if (TheAbout)
    addSection(TheHeader->Sections, *TheAbout);
}

void inheritFacts(Thread &Me, const ParentMapping &Parent) {
  const About *Old = Parent.find(TheAbout);
  openFacts(Me);
  if (!Old || !TheAbout)
    return;
  TheAbout->Place.Job = Old->Place.Job;
  for (const Fact *Next = Parent.find(load(Old->FirstFact)); Next;
       Next = Parent.find(load(Next->Next))) {
    // The parent runs on, and may have added one that the child's view of it ends within.
    if (!Parent.find(valueOf(*Next).end() - 1 - Parent.Shift))
      break;
    append(Me, nameOf(*Next), valueOf(*Next), {});
  }
}

void recordFact(Thread &Me, std::string_view Name, std::string_view Value) {
  if (Name.empty() || Name.size() > MaxFactName)
    return;
  constexpr std::string_view Dots = "..."sv;
  bool IsLong = Value.size() > MaxFactValue;
  if (IsLong)
    Value.remove_suffix(Value.size() - MaxFactValue + Dots.size());
  if (secrets::mayBeSecret(Name, Value))
    append(Me, Name, secrets::Withheld, {});
  else
    append(Me, Name, Value, IsLong ? Dots : ""sv);
}

void recordFact(Thread &Me, std::string_view Name, uint64_t Value) {
  Buffer<24> Digits;
  recordFact(Me, Name, (Digits << Value).view());
}

void noteFact(const char *Name, const char *Value) {
  if (Thread *Me = currentThread())
    recordFact(*Me, viewOf(Name), viewOf(Value));
}

} // namespace tally::rt
