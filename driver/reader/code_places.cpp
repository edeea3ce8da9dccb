// See code_places.h.

#include "driver/reader/code_places.h"

#include "driver/model/openmp.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

#include <map>

namespace tally::reader {
namespace {

model::SiteId siteAt(uint64_t Address, const symbols::BinarySymbols &Known, llvm::StringRef Path,
                     model::Catalog &Code) {
  llvm::StringRef Library = llvm::sys::path::filename(Path);
  std::string Name = (Library + "+0x" + llvm::utohexstr(Address, /*LowerCase=*/true)).str();
  model::Site Result = {model::Unprobed, Code.intern(""), 0, 0};
  const symbols::CodePlace *Found = Known.find(Address);
  if (Found && Found->Symbol != 0)
    Name = Known.Names[Found->Symbol];
  if (Found && !Found->Frames.empty()) {
    const symbols::SourceFrame &Innermost = Found->Frames.front();
    Name = Innermost.Function != 0 ? Known.Names[Innermost.Function] : Name;
    Result.File = Code.intern(Known.Files[Innermost.File].Path);
    Result.Line = Innermost.Line;
  }
  model::Function Fn{Code.intern(Name), Code.intern(""), 0, /*IsNative=*/true};
  Fn.Library = Code.intern(Library);
  Result.Caller = Code.addFunction(Fn, /*OnePerSymbol=*/true);
  return Code.addSite(Result, static_cast<uint32_t>(Address));
}

/// Visit takes each address, and the function and site that are to be filled in.
template <typename Action> void forEachAddress(model::Profile &Whole, Action Visit) {
  for (model::Process &One : Whole.Processes) {
    for (model::MpiSite &Site : One.Mpi.Sites)
      if (Site.At.first != 0)
        Visit(Site.At, Site.Place.Caller, Site.Place.From);
    for (size_t Index = 0; One.Teams && Index < One.Teams->Constructs.size(); ++Index)
      if (model::OpenMpPlace &Place = One.Teams->Constructs[Index].Place; Place.At.first != 0)
        Visit(Place.At, Place.Fn, Place.From);
  }
}

} // namespace

void placeUnprobedCode(SampledBinaries &Binaries, model::Profile &Whole) {
  std::map<model::BinaryIndex, std::map<uint64_t, model::SiteId>> Sites;
  forEachAddress(Whole, [&](model::CodeAddress At, auto &...) { Sites[At.first][At.second]; });
  for (const SampledBinary *Binary : Binaries.all()) {
    auto Wanted = Sites.find(Binary->Index);
    if (Wanted == Sites.end())
      continue;
    symbols::BinarySymbols Known =
        symbols::Symbolizer(Binary->Id, symbols::Detail::Lines)
            .describe(llvm::to_vector(llvm::make_first_range(Wanted->second)));
    for (auto &[Address, Site] : Wanted->second)
      Site = siteAt(Address, Known, Binary->Id.Path, Whole.Code);
  }
  forEachAddress(Whole, [&](model::CodeAddress At, model::FunctionId &Fn, model::SiteId &From) {
    From = Sites[At.first][At.second];
    Fn = Whole.Code.site(From).Caller;
  });
}

} // namespace tally::reader
