// See about.h.

#include "rt/print/about.h"

#include "rt/about/facts.h"
#include "rt/calls/functions.h"
#include "rt/print/text.h"

namespace tally::rt {
namespace {

using namespace std::string_view_literals;

Line &addName(Line &&Out, std::string_view Name) {
  constexpr size_t NameWidth = 20;
  Out << "  "sv << Name << " "sv;
  return Out.alignRight(""sv, Name.size() < NameWidth ? NameWidth - Name.size() : 0);
}

bool isReplaced(const layout::Fact &Old) {
  for (const layout::Fact *Later = load(Old.Next); Later; Later = load(Later->Next))
    if (same(nameOf(*Later), nameOf(Old)))
      return true;
  return false;
}

void printCommand() {
  Line Out;
  addName(static_cast<Line &&>(Out), "command"sv);
  for (std::string_view Rest = viewOf(TheHeader->Command); !Rest.empty();) {
    Out << takeUntil(Rest, 0);
    Out << (Rest.empty() ? ""sv : " "sv);
  }
}

} // namespace

void printFacts() {
  printCommand();
  addName(Line(), "executable"sv) << viewOf(TheHeader->Executable);
  addName(Line(), "host"sv) << viewOf(TheHeader->Host);
  if (!TheAbout)
    return;
  if (Cell Rank; TheHeader->Rank >= 0)
    addName(Line(), "rank"sv) << (Rank << static_cast<uint64_t>(TheHeader->Rank));
  if (Cell Size; TheAbout->Place.Size > 0)
    addName(Line(), "job_size"sv) << (Size << static_cast<uint64_t>(TheAbout->Place.Size));
  for (const layout::Fact *Next = load(TheAbout->FirstFact); Next; Next = load(Next->Next))
    if (!isReplaced(*Next))
      addName(Line(), nameOf(*Next)) << valueOf(*Next);
}

} // namespace tally::rt
