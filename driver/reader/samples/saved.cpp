// See saved.h.

#include "driver/reader/samples/saved.h"

#include "driver/reader/extras/extras.h"
#include "driver/reader/samples/sample_reader.h"
#include "driver/support/parallel.h"
#include "driver/symbols/saved_symbols.h"

namespace tally::reader {

void addSavedSymbols(llvm::ArrayRef<Source> Sources, SampledBinaries &Binaries,
                     std::vector<Problem> &Losses) {
  std::set<const Pack *> Met;
  for (const Source &One : Sources) {
    if (!One.Within || !Met.insert(One.Within.get()).second)
      continue;
    for (const Pack::Content &Stored : One.Within->symbols()) {
      ImageWords Room;
      llvm::Expected<llvm::StringRef> Text = One.Within->unpack(Stored, Room);
      llvm::Expected<symbols::BinarySymbols> Saved =
          Text ? symbols::loadSymbols(*Text) : Text.takeError();
      if (!Saved) {
        Losses.push_back(takeProblem(Saved.takeError()));
        continue;
      }
      SampledBinary &Binary = Binaries.find(Saved->Binary);
      Binary.addSaved(std::move(*Saved));
    }
  }
}

SymbolSaver::SymbolSaver(llvm::ArrayRef<Source> Sources) {
  std::vector<Problem> Losses;
  addSavedSymbols(Sources, Binaries, Losses);
  llvm::for_each(Losses, printWarning);
}

void SymbolSaver::add(const Image &Records) {
  llvm::DenseMap<const layout::SampledObject *, std::vector<uint64_t>> Met;
  auto Add = [&](const layout::SampledObject &Object, uint64_t Address) {
    Met[&Object].push_back(Address);
  };
  forEachSampledAddress(Records, Add);
  forEachAddressInExtras(Records, Add);
  std::lock_guard<std::mutex> Guard(Lock);
  for (const auto &[Object, Own] : Met)
    Addresses[Binaries.find(identityOf(Records, *Object)).Index].insert(Own.begin(), Own.end());
}

std::vector<std::pair<std::string, std::string>> SymbolSaver::save() {
  std::vector<SampledBinary *> Met = Binaries.all();
  llvm::erase_if(Met, [&](const SampledBinary *One) { return Addresses.count(One->Index) == 0; });
  auto Described = mapInParallel(llvm::ArrayRef<SampledBinary *>(Met), [&](SampledBinary *One) {
    const std::set<uint64_t> &Own = Addresses.at(One->Index);
    return One->describe({Own.begin(), Own.end()}, symbols::Detail::Lines);
  });
  std::vector<std::pair<std::string, std::string>> Texts;
  for (const std::vector<symbols::BinarySymbols> &Parts : Described) {
    for (const symbols::BinarySymbols &Part : Parts) {
      // A binary that is not at hand now may be where the merged file is read.
      if (Part.State == symbols::BinaryState::Found || !Part.Places.empty())
        Texts.emplace_back(Part.Binary.Path, symbols::saveSymbols(Part));
      else if (auto Lack = symbols::shortcomingOf(Part);
               Lack && Part.Binary.Path != layout::VdsoPath)
        printWarning({Lack->What + " in the merged file", "merge where the program ran"});
    }
  }
  return Texts;
}

} // namespace tally::reader
