// See about_reader.h.

#include "driver/reader/decode/about_reader.h"

#include "rt/format/list_walk.h"
#include "rt/format/secrets.h"

namespace tally::reader {
namespace {

const layout::About *findAbout(const Image &Records) {
  return ListWalk(Records).findSection<layout::About>(Records.header().Sections);
}

/// Calls Use with each fact's record, name and value. Returns whether the list was whole.
template <typename Action> bool forEachFact(const Image &Records, Action Use) {
  const layout::About *About = findAbout(Records);
  ListWalk Lists(Records);
  uint32_t Count = 0;
  bool IsSound = true;
  Lists.follow(About ? About->FirstFact : nullptr,
               [&](const layout::Fact &Found) -> layout::Fact * {
                 const layout::Fact Record = Found;
                 IsSound = ++Count <= layout::MaxFacts && Record.NameSize != 0 &&
                           Record.NameSize <= layout::MaxFactName &&
                           Record.ValueSize <= layout::MaxFactValue &&
                           Record.NameSize + Record.ValueSize <= Records.bytesFrom(&Found + 1);
                 if (!IsSound)
                   return nullptr;
                 const auto *Chars = reinterpret_cast<const char *>(&Found + 1);
                 Use(Found, std::string_view(Chars, Record.NameSize),
                     std::string_view(Chars + Record.NameSize, Record.ValueSize));
                 return Record.Next;
               });
  return IsSound && !Lists.isDamaged();
}

} // namespace

layout::JobPlace placeOf(const Image &Records) {
  const layout::About *Found = findAbout(Records);
  return Found ? Found->Place : layout::JobPlace{};
}

bool readFacts(const Image &Records, CatalogAccess &Code, model::Process &Into) {
  Into.JobSize = std::max(int32_t{placeOf(Records).Size}, 0);
  llvm::DenseMap<const char *, size_t> Positions;
  return forEachFact(Records, [&](const layout::Fact &, auto Name, auto Value) {
    model::Fact New{Code.intern(Name),
                    Code.intern(secrets::mayBeSecret(Name, Value) ? secrets::Withheld : Value)};
    auto [Entry, IsNew] = Positions.try_emplace(New.Name.data(), Into.Facts.size());
    (IsNew ? Into.Facts.emplace_back() : Into.Facts[Entry->second]) = New;
  });
}

void eraseSecrets(void *Bytes, size_t Size) {
  Image Records(Bytes, Size);
  if (std::string_view Command = Records.text(Records.header().Command); !Command.empty()) {
    auto *Chars = const_cast<char *>(Command.data());
    size_t Kept = secrets::hideInArguments(Chars, Command.size()).size();
    std::fill(Chars + Kept, Chars + Command.size(), 0);
    const_cast<layout::Text *>(Records.find(Records.header().Command))->Size = Kept;
  }
  forEachFact(Records, [](const layout::Fact &Record, auto Name, auto Value) {
    if (!secrets::mayBeSecret(Name, Value))
      return;
    auto *Chars = const_cast<char *>(Value.data());
    std::fill_n(Chars, Value.size(), '*');
    // A record cannot grow, so a short value keeps its stars.
    if (Value.size() >= secrets::Withheld.size())
      const_cast<layout::Fact &>(Record).ValueSize = secrets::Withheld.copy(Chars, Value.size());
  });
}

} // namespace tally::reader
