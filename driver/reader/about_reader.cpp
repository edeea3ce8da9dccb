// See about_reader.h.

#include "driver/reader/about_reader.h"

#include "rt/section_walk.h"

namespace tally::reader {
namespace {

const layout::About *findAbout(const Image &Records) {
  return SectionWalk(Records).find<layout::About>(Records.header().Sections, layout::AboutKind);
}

} // namespace

layout::JobPlace placeOf(const Image &Records) {
  const layout::About *Found = findAbout(Records);
  return Found ? Found->Place : layout::JobPlace{};
}

bool readFacts(const Image &Records, model::Catalog &Code, model::Process &Into) {
  const layout::About *About = findAbout(Records);
  if (!About)
    return true;
  Into.JobSize = std::max(int32_t{About->Place.Size}, 0);
  llvm::DenseMap<const char *, size_t> Positions;
  const layout::Fact *Address = About->FirstFact;
  for (uint32_t Count = 0; Address && Count < layout::MaxFacts; ++Count) {
    const layout::Fact *Found = Records.find(Address);
    if (!Found)
      break;
    const layout::Fact Record = *Found;
    if (Record.NameSize == 0 || Record.NameSize > layout::MaxFactName ||
        Record.ValueSize > layout::MaxFactValue ||
        !Records.find(Address, Record.NameSize + Record.ValueSize))
      break;
    const auto *Chars = reinterpret_cast<const char *>(Found + 1);
    model::Fact New{Code.intern({Chars, Record.NameSize}),
                    Code.intern({Chars + Record.NameSize, Record.ValueSize})};
    auto [Entry, IsNew] = Positions.try_emplace(New.Name.data(), Into.Facts.size());
    (IsNew ? Into.Facts.emplace_back() : Into.Facts[Entry->second]) = New;
    Address = Record.Next;
  }
  return Address == nullptr;
}

} // namespace tally::reader
