// See path_pool.h.

#include "driver/reader/path_pool.h"

namespace tally::reader {
namespace {

using model::Path;
using model::PathId;

Path withoutFigures(const Path &Part, PathId Parent) {
  Path Bare = {Part.Fn, Parent, {}, 0, Part.IsRecursive, Part.IsCut, Part.IsFolded};
  Bare.IsPathless = Part.IsPathless;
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

void PathPool::absorb(PoolIndex &Index, model::Thread &Sum, const model::Thread &Member) {
  const std::vector<Path> &Paths = Member.Paths;
  std::vector<PathId> Ids(Paths.size());
  for (size_t Id = 0; Id < Paths.size(); ++Id) {
    const Path &Part = Paths[Id];
    unsigned Marks = (Part.IsCut ? 1U : 0U) | (Part.IsRecursive ? 2U : 0U) | (Id == 0 ? 4U : 0U) |
                     (Part.IsPathless ? 32U : 0U);
    auto [Entry, IsNew] =
        Index.Paths.try_emplace({Ids[Part.Parent], Part.Fn, Marks}, Sum.Paths.size());
    if (IsNew)
      Sum.Paths.push_back(withoutFigures(Part, Ids[Part.Parent]));
    Ids[Id] = Entry->second;
    Sum.Paths[Ids[Id]].Own += Part.Own;
    Sum.Paths[Ids[Id]].FunctionTotalNs += Part.FunctionTotalNs;
  }
  for (model::Call Made : Member.Calls) {
    Made.Caller = Ids[Made.Caller];
    Made.Callee = Ids[Made.Callee];
    auto [Entry, IsNew] = Index.Calls.try_emplace(
        {Made.Caller, Made.Callee, Made.From, static_cast<unsigned>(Made.Kind)}, Sum.Calls.size());
    if (IsNew) {
      Sum.Calls.push_back(Made);
      continue;
    }
    model::Call &Known = Sum.Calls[Entry->second];
    Known.Calls += Made.Calls;
    Known.TotalNs += Made.TotalNs;
    Known.TotalCpuNs += Made.TotalCpuNs;
    Known.TimeIsEstimated |= Made.TimeIsEstimated;
  }
}

void PathPool::addLast() {
  model::Process &One = Whole.Processes.back();
  One.IsPooled = PathsLeft == 0;
  for (model::Thread &Member : One.Threads) {
    PathsLeft -= std::min(PathsLeft, Member.Paths.size());
    if (!One.IsPooled)
      continue;
    PoolIndex &Index = Member.IsTimed ? Timed : Untimed;
    if (!Index.Pool) {
      Index.Pool = Whole.Pools.size();
      model::Pool &Added = Whole.Pools.emplace_back();
      Added.FirstProcess = Whole.Processes.size() - 1;
      Added.Sum.Pid = One.Pid;
      Added.Sum.Members = 0;
      Added.Sum.IsTimed = Member.IsTimed;
    }
    absorb(Index, Whole.Pools[*Index.Pool].Sum, Member);
    Member.Calls = std::vector<model::Call>();
    Member.Paths = pathTo(Member.LastSeen, Member.Paths);
    Member.LastSeen = Member.Paths.size() - 1;
  }
}

} // namespace tally::reader
