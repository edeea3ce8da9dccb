// See path_pool.h.

#include "driver/model/path_pool.h"

namespace tally::model {
namespace {

Path withoutFigures(const Path &Part, PathId Parent) {
  Path Bare;
  Bare.Fn = Part.Fn;
  Bare.Parent = Parent;
  Bare.IsRecursive = Part.IsRecursive;
  Bare.IsCut = Part.IsCut;
  return Bare;
}

std::vector<Path> pathTo(PathId Last, const std::vector<Path> &Paths) {
  std::vector<PathId> Ids = {Last};
  while (Ids.back() != 0)
    Ids.push_back(Paths[Ids.back()].Parent);
  std::vector<Path> Chain;
  Chain.reserve(Ids.size());
  for (PathId Id : llvm::reverse(Ids))
    Chain.push_back(withoutFigures(Paths[Id], Chain.empty() ? 0 : Chain.size() - 1));
  return Chain;
}

} // namespace

std::vector<PathId> PathPool::absorb(Pool &Index, Thread &Keeper, const std::vector<Path> &Paths,
                                     const std::vector<Call> &Calls) {
  std::vector<PathId> Ids(Paths.size());
  for (size_t Id = 0; Id < Paths.size(); ++Id) {
    const Path &Part = Paths[Id];
    unsigned Marks = (Part.IsCut ? 1U : 0U) | (Part.IsRecursive ? 2U : 0U) | (Id == 0 ? 4U : 0U);
    auto [Entry, IsNew] =
        Index.Paths.try_emplace({Ids[Part.Parent], Part.Fn, Marks}, Keeper.Paths.size());
    if (IsNew)
      Keeper.Paths.push_back(withoutFigures(Part, Ids[Part.Parent]));
    Ids[Id] = Entry->second;
    Keeper.Paths[Ids[Id]].Own += Part.Own;
    Keeper.Paths[Ids[Id]].FunctionTotalNs += Part.FunctionTotalNs;
  }
  for (Call Made : Calls) {
    Made.Caller = Ids[Made.Caller];
    Made.Callee = Ids[Made.Callee];
    auto [Entry, IsNew] = Index.Calls.try_emplace(
        {Made.Caller, Made.Callee, Made.From, static_cast<unsigned>(Made.Kind)},
        Keeper.Calls.size());
    if (IsNew)
      Keeper.Calls.push_back(Made);
    else
      Keeper.Calls[Entry->second].Calls += Made.Calls;
  }
  return Ids;
}

void PathPool::addLast() {
  Process &One = Whole.Processes.back();
  One.IsPooled = PathsLeft == 0;
  for (size_t At = 0; At < One.Threads.size(); ++At) {
    Thread &Member = One.Threads[At];
    PathsLeft -= std::min(PathsLeft, Member.Paths.size());
    if (!One.IsPooled)
      continue;
    Pool &Index = Member.IsTimed ? Timed : Untimed;
    if (!Index.Keeper)
      Index.Keeper = {Whole.Processes.size() - 1, At};
    Thread &Keeper = Whole.Processes[Index.Keeper->first].Threads[Index.Keeper->second];
    std::vector<Path> Paths = std::exchange(Member.Paths, {});
    std::vector<PathId> Ids = absorb(Index, Keeper, Paths, std::exchange(Member.Calls, {}));
    if (&Member == &Keeper) {
      Member.LastSeen = Ids[Member.LastSeen];
    } else {
      Member.Paths = pathTo(Member.LastSeen, Paths);
      Member.LastSeen = Member.Paths.size() - 1;
    }
  }
}

} // namespace tally::model
