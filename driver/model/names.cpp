// Caches demangled names, and shortens them.

#include "driver/model/names.h"

#include "pass/shared/names/demangle.h"
#include "pass/shared/names/name_parts.h"

namespace tally::model {
namespace {

using llvm::StringRef;

/// Past this much demangled text, which no real program comes near, symbols stay as they are.
constexpr size_t MaxBytesOfNames = size_t{1} << 30;

} // namespace

StringRef Names::full(FunctionId Id) {
  StringRef Symbol = symbol(Id);
  auto [Entry, IsNew] = Full.try_emplace(Symbol.data(), Symbol);
  if (IsNew && Memory.getBytesAllocated() < MaxBytesOfNames)
    if (std::string Name = demangle(Symbol); Name != Symbol)
      Entry->second = StringRef(Name).copy(Memory);
  return Entry->second;
}

StringRef Names::brief(FunctionId Id) {
  StringRef Symbol = symbol(Id);
  auto [Entry, IsNew] = Brief.try_emplace(Symbol.data(), Symbol);
  if (IsNew && full(Id).data() != Symbol.data())
    Entry->second = StringRef(shortenName(full(Id))).copy(Memory);
  return Entry->second;
}

StringRef Names::ration(StringRef Text) {
  if (Text.size() <= LongNameBytes)
    return Text;
  if (Text.size() <= AllowanceLeft) {
    AllowanceLeft -= Text.size();
    return Text;
  }
  auto [Entry, IsNew] = Cut.try_emplace(Text.data());
  if (IsNew)
    Entry->second = StringRef(Text.take_front(LongNameBytes).str() + "...").copy(Memory);
  return Entry->second;
}

} // namespace tally::model
