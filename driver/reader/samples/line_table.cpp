// See line_table.h.

#include "driver/reader/samples/line_table.h"

#include "driver/model/hot.h"
#include "driver/reader/samples/frames.h"
#include "driver/support/parallel.h"

#include "llvm/ADT/STLExtras.h"

namespace tally::reader {
namespace {

using symbols::BinarySymbols;

struct Wanted {
  std::map<uint64_t, model::FunctionId> Addresses; // each with a function whose hit it is
  uint64_t CpuNs = 0;
};

template <typename Action> void forEachPath(model::Profile &Whole, Action Visit) {
  for (model::Process &One : Whole.Processes)
    for (model::Thread &Thread : One.Threads)
      llvm::for_each(Thread.Paths, Visit);
  for (model::Pool &One : Whole.Pools)
    llvm::for_each(One.Sum.Paths, Visit);
}

/// What the paths of all threads say about the binaries.
struct Usage {
  Usage(model::Profile &Whole, bool WithHits) {
    forEachPath(Whole, [&](const model::Path &Part) {
      CpuNs += Part.Own.Cpu.Ns;
      if (Part.Own.LacksCount && isUnnamed(Whole.Code.function(Part.Fn)))
        UnnamedNs[Whole.Code.function(Part.Fn).Library] += Part.Own.Cpu.Ns;
      if (!WithHits)
        return;
      for (const model::Hit &One : Part.Own.Cpu.Hits) {
        Wanted &Own = Hits[One.At.first];
        Own.Addresses.try_emplace(One.At.second, Part.Fn);
        Own.CpuNs += One.CpuNs;
      }
    });
  }

  std::map<model::BinaryIndex, Wanted> Hits;
  llvm::StringMap<uint64_t> UnnamedNs; // by library
  uint64_t CpuNs = 0;
};

void addLines(const BinarySymbols &Part, model::BinaryIndex Binary, const Wanted &Hits,
              model::Profile &Whole) {
  model::Catalog &Code = Whole.Code;
  std::vector<llvm::StringRef> Files;
  for (const symbols::SourceFile &File : Part.Files) {
    Files.push_back(Code.intern(File.Path));
    Whole.Source.Versions.try_emplace(Files.back().data(),
                                      model::SourceVersion{Code.intern(File.Md5), Part.BuiltNs});
  }
  // An inlined function needs only a name. It is the catalog's native function of that name, so
  // that it never replaces what is known of a probed one.
  llvm::DenseMap<uint32_t, model::FunctionId> Functions;
  auto FunctionNamed = [&](uint32_t Name) {
    auto [Entry, IsNew] = Functions.try_emplace(Name, model::Unprobed);
    if (IsNew && Name != 0)
      Entry->second = Code.addFunction({Code.intern(Part.Names[Name]), Code.intern(""), 0, true},
                                       /*OnePerSymbol=*/true);
    return Entry->second;
  };
  for (const auto &[Address, Place] : Part.Places) {
    if (Place.Frames.empty())
      continue;
    std::vector<model::SourceLine> &Lines = Whole.Source.Lines[{Binary, Address}];
    model::FunctionId Owner = Hits.Addresses.at(Address);
    for (const symbols::SourceFrame &Frame : Place.Frames)
      Lines.push_back({&Frame == &Place.Frames.back() ? Owner : FunctionNamed(Frame.Function),
                       Files[Frame.File], Frame.Line});
    if (Code.function(Owner).Symbol == Part.Names[Place.Symbol])
      Code.place(Owner, Files[Place.File], Place.Line);
  }
}

} // namespace

void describeSampledCode(SampledBinaries &Binaries, model::Profile &Whole) {
  std::vector<SampledBinary *> Met = Binaries.all();
  if (Met.empty())
    return;
  Usage Used(Whole, Binaries.hasLines());
  llvm::erase_if(Met, [&](const SampledBinary *One) {
    return Used.Hits[One->Index].Addresses.empty() && Used.UnnamedNs.count(libraryOf(*One)) == 0;
  });
  auto Described = mapInParallel(llvm::ArrayRef<SampledBinary *>(Met), [&](SampledBinary *One) {
    auto Addresses = llvm::make_first_range(Used.Hits.at(One->Index).Addresses);
    return One->describe({Addresses.begin(), Addresses.end()},
                         Binaries.hasLines() ? symbols::Detail::Lines : symbols::Detail::Names);
  });
  for (auto [Binary, Parts] : llvm::zip(Met, Described)) {
    const Wanted &Own = Used.Hits[Binary->Index];
    for (const BinarySymbols &Part : Parts)
      addLines(Part, Binary->Index, Own, Whole);
    // Most of a system's libraries are stripped, which matters only where they take some time.
    constexpr uint64_t PartsPerNegligible = 20;
    constexpr uint64_t FewSamplesNs = 20'000'000;
    bool Matters =
        Parts.back().State != symbols::BinaryState::Found ||
        std::max(Own.CpuNs, Used.UnnamedNs.lookup(libraryOf(*Binary))) >
            std::max(Used.CpuNs / PartsPerNegligible, Binaries.hasLines() ? 0 : FewSamplesNs);
    if (std::optional<Problem> Lack = symbols::shortcomingOf(Parts.back());
        Lack && Matters && Binary->Id.Path != layout::VdsoPath)
      Whole.UnknownCode.push_back(std::move(*Lack));
  }
}

void describeHotFunctions(SampledBinaries &Binaries, model::Profile &Whole) {
  llvm::DenseMap<model::FunctionId, uint64_t> ByFunction;
  uint64_t CpuNs = 0;
  forEachPath(Whole, [&](const model::Path &Part) {
    CpuNs += Part.Own.Cpu.Ns;
    if (Part.Own.Cpu.Ns != 0)
      ByFunction[Part.Fn] += Part.Own.Cpu.Ns;
  });
  forEachPath(Whole, [&](model::Path &Part) {
    if (!model::isHot(ByFunction.lookup(Part.Fn), CpuNs))
      Part.Own.Cpu.Hits = std::vector<model::Hit>();
  });
  Usage Used(Whole, /*WithHits=*/true);
  for (SampledBinary *Binary : Binaries.all()) {
    const Wanted &Own = Used.Hits[Binary->Index];
    auto Addresses = llvm::make_first_range(Own.Addresses);
    if (!Own.Addresses.empty())
      for (const BinarySymbols &Part :
           Binary->describe({Addresses.begin(), Addresses.end()}, symbols::Detail::Lines))
        addLines(Part, Binary->Index, Own, Whole);
  }
}

} // namespace tally::reader
