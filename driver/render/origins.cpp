// See origins.h.

#include "driver/render/origins.h"

namespace tally::render {

std::pair<llvm::StringRef, uint32_t> sourceOf(const Report &Subject, model::FunctionId Fn,
                                              model::SiteId From) {
  const model::Site &Site = Subject.Whole.Code.site(From);
  const model::Function &Known = Subject.Whole.Code.function(Fn);
  return Site.Line != 0 ? std::pair(Site.File, Site.Line)
                        : std::pair(Known.fileOrLibrary(), Known.Line);
}

Cell placeOf(const Report &Subject, const model::Origin &By) {
  auto [File, Line] = sourceOf(Subject, By.Fn, By.From);
  return Printer::place(File, Line);
}

Cell pathCell(Printer &Out, llvm::ArrayRef<model::FunctionId> Frames, bool IsCut,
              llvm::BumpPtrAllocator &Room) {
  constexpr size_t FewFrames = 6;
  if (Frames.empty())
    return Out.name(model::Unprobed);
  size_t Shown = Out.subject().Options.FullNames ? Frames.size() : FewFrames;
  std::string Text = Out.path(Frames.take_back(Shown), IsCut || Frames.size() > Shown);
  return named(llvm::StringRef(Text).copy(Room));
}

void putPath(FieldWriter &Out, llvm::ArrayRef<model::FunctionId> Frames) {
  auto SymbolOf = [&](model::FunctionId Fn) { return Out.Subject.symbol(Fn); };
  Out.putTexts("path", llvm::to_vector(llvm::map_range(Frames, SymbolOf)), " > ");
}

void putOrigin(FieldWriter &Out, const model::Origin &By) {
  const Report &Subject = Out.Subject;
  auto [File, Line] = sourceOf(Subject, By.Fn, By.From);
  Out.put({{"symbol", Subject.symbol(By.Fn)},
           {"name", Subject.fullName(By.Fn)},
           {"file", Subject.Names.ration(File)},
           {"line", Line}});
  putPath(Out, By.Frames);
}

} // namespace tally::render
