// See stack_paths.h.

#include "driver/reader/samples/stack_paths.h"

#include "rt/format/openmp.h"

#include "llvm/ADT/STLExtras.h"

namespace tally::reader {
namespace {

using llvm::StringRef;
using model::PathId;

/// Time in Tally's hooks stays with the function that they work for, as its wall time does.
void dropTallysFrames(Stack &Seen) {
  Seen.erase(llvm::find_if(Seen, [](const Frame *One) { return One->has(layout::FrameIsTallys); }),
             Seen.end());
}

/// How many frames lead up to main or to a thread's function. Probed programs lack them too.
size_t startUpFrames(llvm::ArrayRef<Frame *> Seen) {
  // In a static program, the C library's frames can be told only by their names.
  constexpr StringRef Names[] = {"_start",
                                 "__libc_start_main",
                                 "__libc_start_main_impl",
                                 "__libc_start_call_main",
                                 "clone",
                                 "clone3",
                                 "__clone3",
                                 "thread_start",
                                 "start_thread"};
  size_t Count = 0;
  for (; Count + 1 < Seen.size(); ++Count) {
    bool IsEntryPoint = Count == 0 && Seen[1]->IsInLibc;
    if (!IsEntryPoint && !Seen[Count]->IsInLibc && !llvm::is_contained(Names, Seen[Count]->Symbol))
      break;
  }
  return Count;
}

/// The forms of operator delete all lead to one.
bool isDelete(StringRef Symbol) { return Symbol.starts_with("_Zdl") || Symbol.starts_with("_Zda"); }

bool isOfCxxLibrary(const Frame &One) {
  return One.Library.starts_with("libstdc++") || One.Library.starts_with("libc++") ||
         One.Symbol.starts_with("_Znw") || One.Symbol.starts_with("_Zna");
}

} // namespace

const char *dropInsidesOfLibc(Stack &Seen) {
  while (Seen.size() > 1 && Seen.back()->IsInLibc && Seen[Seen.size() - 2]->IsInLibc)
    Seen.pop_back();
  return !Seen.empty() && Seen.back()->IsInLibc ? Seen.back()->Symbol.data() : nullptr;
}

StackPaths::StackPaths(std::vector<model::Path> &Paths, FrameReader &Frames,
                       const CatalogAccess &Code, uint64_t &PathsLeft, CallingFrames *Callers)
    : Paths(Paths), Frames(Frames), Code(Code), PathsLeft(PathsLeft), Callers(Callers),
      Hosts(Paths.size()), NodesBySymbol(Paths.size()) {
  for (PathId Id = 1; Id < Paths.size(); ++Id) {
    const model::Function &Fn = Code.function(Paths[Id].Fn);
    Hosts[Id] = Fn.IsRegion ? Hosts[Paths[Id].Parent] : Id;
    if (!Fn.IsRegion && !Paths[Id].IsCut && !Paths[Id].IsPathless && !Paths[Id].Own.LacksCount)
      NodesBySymbol.try_emplace({Paths[Id].Parent, Fn.Symbol.data()}, Id);
    if (!Fn.IsRegion && !Fn.IsNative && !Paths[Id].IsPathless && !Paths[Id].Own.LacksCount)
      ProbedSymbols.insert(Fn.Symbol.data());
    Frames.know(Paths[Id].Fn);
  }
}

bool StackPaths::isCodeOf(const Frame &One, PathId Id) const {
  return Hosts[Id] != 0 && One.Symbol.data() == Code.function(Paths[Hosts[Id]].Fn).Symbol.data();
}

/// Whether the first frame below a call is the node's function, perhaps by another name: an alias,
/// or the variant that the C library has chosen for this processor.
bool StackPaths::isEntryOf(const Frame &One, PathId Id) const {
  const model::Function &Fn = Code.function(Paths[Id].Fn);
  if (isCodeOf(One, Id) || !Fn.IsNative)
    return isCodeOf(One, Id);
  bool IsInItsLibrary = Fn.Library.empty() || One.Library == Fn.Library;
  return (IsInItsLibrary && !One.IsNamed) ||
         (One.IsInLibc && (Fn.Library.empty() || isPartOfLibc(Fn.Library))) ||
         One.Symbol.ltrim('_') == Fn.Symbol.ltrim('_') || differInOneDigit(One.Symbol, Fn.Symbol) ||
         (isDelete(One.Symbol) && isDelete(Fn.Symbol));
}

/// The node of the probed function that One is a frame of.
PathId StackPaths::nodeRunning(const Frame &One, PathId Position, PathId Caller) const {
  if (isCodeOf(One, Position))
    return Position;
  if (PathId Callee = NodesBySymbol.lookup({Position, One.Symbol.data()}))
    return Callee;
  // After tail calls, the function that has been returned to is further up.
  constexpr int MostTailCalls = 16;
  PathId Above = Caller;
  for (int Step = 0; Step < MostTailCalls && Above != 0; ++Step, Above = Paths[Above].Parent)
    if (isCodeOf(One, Above))
      return Above;
  return Caller != 0 && Code.function(Paths[Position].Fn).IsNative ? Caller : Position;
}

/// How many of the outer frames the position stands for.
size_t StackPaths::framesOfPosition(llvm::ArrayRef<Frame *> Seen, PathId Position) const {
  size_t Probed = Seen.front()->has(layout::FrameHasNode) ? 1 : 0;
  // The runtime walks on past a caller that it does not recognise, such as a copy of it.
  PathId Caller = Paths[Position].Parent;
  if (Code.function(Paths[Position].Fn).IsNative && !Code.function(Paths[Caller].Fn).IsNative)
    for (size_t At = Probed; At < Seen.size(); ++At)
      Probed = isCodeOf(*Seen[At], Caller) ? At + 1 : Probed;
  // A cut node stands for all of its callers, so none of them may appear below it again.
  if (Paths[Position].IsCut)
    for (size_t At = Probed; At < Seen.size(); ++At)
      Probed = ProbedSymbols.contains(Seen[At]->Symbol.data()) ? At + 1 : Probed;
  if (Probed != 0) {
    if (Probed == Seen.size() || isCodeOf(*Seen[Probed - 1], Position))
      return Probed;
    bool IsStub = Seen[Probed]->Symbol.ends_with("@plt");
    return Probed + (IsStub || isEntryOf(*Seen[Probed], Position) ? 1 : 0);
  }
  const auto *Own = llvm::find_if(Seen, [&](Frame *One) { return isCodeOf(*One, Position); });
  if (Own != Seen.end())
    return Own + 1 - Seen.begin();
  if (Seen.front()->has(layout::FrameLacksCallers))
    return Position != 0 && isEntryOf(*Seen.front(), Position) ? 1 : 0;
  // A whole stack that does not pass through the position cannot be placed below it. Nothing says
  // which frame a region was begun in, unless that has a node, so it gets them all.
  return Hosts[Position] == 0 ? startUpFrames(Seen) : Seen.size();
}

Place StackPaths::descend(PathId Position, llvm::ArrayRef<Frame *> Seen, bool MayAdd) {
  Place Found{Position, Position};
  // How OpenMP's runtime spins is of no interest beside the fact that it does.
  if (layout::isOpenMpWait(Code.function(Paths[Position].Fn).Symbol))
    return Found;
  size_t Outer = Seen.empty() ? 0 : framesOfPosition(Seen, Position);
  if (Outer != 0 && Position != 0)
    Found.At = Seen[Outer - 1]->At;
  for (size_t At = Outer; At < Seen.size(); ++At) {
    Frame *One = Seen[At];
    PathId Node = NodesBySymbol.lookup({Found.Node, One->Symbol.data()});
    if (Node != 0 && (Found.Path == Found.Node || !Code.function(Paths[Node].Fn).IsNative)) {
      Found = {Node, Node, One->At};
      continue;
    }
    if (!MayAdd || PathsLeft == 0)
      break;
    model::FunctionId Fn = Frames.functionOf(*One);
    if (Fn != Paths[Found.Path].Fn) {
      bool IsFromLightSite = Callers && At != 0 && Code.function(Fn).IsNative &&
                             !Code.function(Paths[Found.Path].Fn).IsNative;
      auto [Entry, IsNew] = Added.try_emplace(
          {Found.Path, Fn, IsFromLightSite ? Seen[At - 1]->At.second : 0}, Paths.size());
      if (IsNew) {
        if (IsFromLightSite)
          (*Callers)[Paths.size()] = Seen[At - 1];
        Paths.push_back({Fn, Found.Path, {}});
        --PathsLeft;
      }
      Found.Path = Entry->second;
    }
    Found.At = One->At;
  }
  return Found;
}

Place StackPaths::placeOfWork(PathId Position, PathId Caller, Stack Seen, bool MayAdd) {
  size_t All = Seen.size();
  dropTallysFrames(Seen);
  if (Seen.size() != 1 || !Seen.front()->has(layout::FrameHasNode))
    return descend(Position, Seen, MayAdd);
  // A native function may be one of Tally's stand-ins or wrappers.
  if (All != 1 && Code.function(Paths[Position].Fn).IsNative)
    return {Position, Position};
  PathId Node = nodeRunning(*Seen.front(), Position, Caller);
  return {Node, Node, Seen.front()->At};
}

Place StackPaths::placeOfWait(PathId Position, Stack Seen, bool MayAdd) {
  dropTallysFrames(Seen);
  // The node's wall time has this wait, so it must stay in or below the node.
  Place Found = descend(Position, Seen, MayAdd);
  return Found.Node == Position ? Found : Place{Position, Position};
}

PathId StackPaths::placeOfAllocation(Stack Seen) {
  dropTallysFrames(Seen);
  while (Seen.size() > 1 && (Seen.back()->IsInLibc || isOfCxxLibrary(*Seen.back())))
    Seen.pop_back();
  return descend(0, Seen, /*MayAdd=*/true).Path;
}

} // namespace tally::reader
