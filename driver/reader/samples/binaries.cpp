// See binaries.h.

#include "driver/reader/samples/binaries.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <climits>

namespace tally::reader {

symbols::BinaryId identityOf(const Image &Records, const layout::SampledObject &Object) {
  llvm::StringRef BuildId(Object.BuildId,
                          std::min<size_t>(Object.BuildIdSize, layout::MostBuildIdBytes));
  return {std::string(Records.text(Object.Path).substr(0, PATH_MAX)),
          llvm::toHex(BuildId, /*LowerCase=*/true), Object.FileSize, Object.ModifiedNs};
}

const symbols::Symbolizer &SampledBinary::file() {
  std::call_once(Opening, [&] { File.emplace(Id, Level); });
  return *File; // NOLINT(bugprone-unchecked-optional-access): it has just been set.
}

symbols::FunctionName SampledBinary::functionAt(uint64_t Address) {
  for (const symbols::BinarySymbols &Part : Saved)
    if (const symbols::CodePlace *Place = Part.find(Address); Place && Place->Symbol != 0)
      return {Part.Names[Place->Symbol], Part.Names[Place->Unit], Place->SymbolStart};
  return file().functionAt(Address);
}

std::vector<symbols::BinarySymbols> SampledBinary::describe(std::vector<uint64_t> Addresses,
                                                            symbols::Detail Wanted) {
  std::vector<symbols::BinarySymbols> Parts;
  for (const symbols::BinarySymbols &Whole : Saved) {
    symbols::BinarySymbols Part = Whole;
    Part.Places.clear();
    llvm::erase_if(Addresses, [&](uint64_t Address) {
      const symbols::CodePlace *Place = Whole.find(Address);
      if (Place)
        Part.Places[Address] = *Place;
      return Place != nullptr;
    });
    Parts.push_back(std::move(Part));
  }
  // Where the file is not at hand, what was saved says best why some code is unknown.
  if (Parts.empty() || !Addresses.empty())
    if (symbols::BinarySymbols Rest = Wanted == Level
                                          ? file().describe(Addresses)
                                          : symbols::Symbolizer(Id, Wanted).describe(Addresses);
        Parts.empty() || !Rest.Places.empty())
      Parts.push_back(std::move(Rest));
  return Parts;
}

void SampledBinary::learnLines(std::vector<uint64_t> Addresses) {
  std::lock_guard<std::mutex> Guard(LinesLock);
  llvm::erase_if(Addresses, [&](uint64_t Address) { return !Lines.try_emplace(Address).second; });
  if (Addresses.empty())
    return;
  for (const symbols::BinarySymbols &Part : describe(std::move(Addresses), symbols::Detail::Lines))
    for (const auto &[Address, Place] : Part.Places)
      for (const symbols::SourceFrame &Frame : Place.Frames)
        Lines[Address].push_back(Frame.Line);
}

std::vector<uint32_t> SampledBinary::linesAt(uint64_t Address) {
  std::lock_guard<std::mutex> Guard(LinesLock);
  return Lines[Address];
}

SampledBinary &SampledBinaries::find(const symbols::BinaryId &Id) {
  std::lock_guard<std::mutex> Guard(Lock);
  return ById
      .try_emplace({Id.Path, Id.BuildId, Id.FileSize, Id.ModifiedNs}, Id, ById.size() + 1, Level)
      .first->second;
}

std::vector<SampledBinary *> SampledBinaries::all() {
  std::lock_guard<std::mutex> Guard(Lock);
  std::vector<SampledBinary *> All;
  All.reserve(ById.size());
  for (auto &[Key, Binary] : ById)
    All.push_back(&Binary);
  return All;
}

} // namespace tally::reader
