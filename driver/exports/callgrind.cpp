// Callgrind's format: each function with its own costs, and each call site with its calls' costs.

#include "driver/exports/stacks.h"
#include "driver/render/wording.h"
#include "driver/support/text.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Path.h"

#include <map>
#include <valarray>

namespace tally::exports {
namespace {

using Costs = std::valarray<uint64_t>; // one for each measure

struct Edge {
  uint64_t Calls = 0;
  Costs Inclusive;
};

struct Node {
  Costs Own;
  std::map<uint32_t, Costs> Lines;                         // the part of Own whose line is known
  std::map<std::pair<FrameId, model::SiteId>, Edge> Edges; // by callee and site
};

void add(Costs &Sum, const Costs &More) {
  if (Sum.size() == 0)
    Sum.resize(More.size());
  Sum += More;
}

/// The probes and the debug information may spell a file's folder differently.
bool isSameFile(llvm::StringRef A, llvm::StringRef B) {
  return llvm::sys::path::filename(A) == llvm::sys::path::filename(B);
}

/// Numbers a name where it first appears, which also keeps one like "(1)" from being misread.
class Abbreviations {
public:
  std::string of(llvm::StringRef Name) {
    auto [Entry, IsNew] = Ids.try_emplace(Name, Ids.size() + 1);
    return "(" + std::to_string(Entry->second) + (IsNew ? ") " + Name.str() : ")");
  }

private:
  llvm::StringMap<size_t> Ids;
};

class CallgrindWriter {
public:
  CallgrindWriter(const Export &Subject, llvm::raw_ostream &Out)
      : Whole(Subject.Whole), Known(Subject), Measures(measuresOf(Whole)),
        Nodes(Known.all().size()), Out(Out) {}

  void write() {
    for (const model::Thread *Thread : analysis::threadsOf(Whole))
      addThread(*Thread);
    writeHeading();
    for (FrameId Id = 0; Id < Nodes.size(); ++Id)
      if (Nodes[Id].Own.size() != 0)
        writeFunction(Id);
  }

private:
  /// Inlined code counts at the line that called it. Readers would take a line in another file for
  /// another function's.
  void addLines(const model::Path &Path, Costs Left) {
    for (const model::Hit &One : Path.Own.Cpu.Hits) {
      llvm::ArrayRef<model::SourceLine> Lines = Whole.Source.linesAt(One.At);
      if (Lines.empty() || Lines.back().Line == 0 ||
          !isSameFile(Lines.back().File, Whole.Code.function(Path.Fn).File))
        continue;
      Costs Part(Measures.size());
      for (size_t At = 0; At < Measures.size(); ++At)
        Part[At] = std::min(Left[At], shareOfHit(Measures[At], Path.Own, One));
      Left -= Part;
      add(Nodes[Known.idOf(Path.Fn)].Lines[Lines.back().Line], Part);
    }
  }

  /// Readers add up the calls into a function, so recursive ones must cost nothing.
  std::vector<Costs> addOwnCostsAndFindTotals(const std::vector<model::Path> &Paths) {
    std::vector<Costs> Totals(Paths.size(), Costs(Measures.size()));
    for (size_t Id = Paths.size(); Id-- > 0;) {
      const model::Path &Path = Paths[Id];
      Costs Own(Measures.size());
      for (size_t At = 0; At < Measures.size(); ++At)
        Own[At] = Measures[At].Of(Path.Own);
      add(Nodes[Known.idOf(Path.Fn)].Own, Own);
      addLines(Path, Own);
      Totals[Id] += Own;
      if (Id != 0)
        Totals[Path.Parent] += Totals[Id];
      if (Path.IsRecursive)
        Totals[Id] = 0;
      if (Measures.front().Name == TimeMeasure)
        Totals[Id][0] = Path.FunctionTotalNs;
    }
    return Totals;
  }

  void addThread(const model::Thread &Thread) {
    const std::vector<model::Path> &Paths = Thread.Paths;
    std::vector<Costs> Left = addOwnCostsAndFindTotals(Paths);
    auto EdgeOf = [&](model::PathId Caller, model::PathId Callee, model::SiteId From) -> Edge & {
      return Nodes[Known.idOf(Paths[Caller].Fn)].Edges[{Known.idOf(Paths[Callee].Fn), From}];
    };
    // The sites that lead to one path share its costs by their numbers of calls.
    auto Shares = [&](const model::Call &Call) {
      return Paths[Call.Callee].IsCut || Paths[Call.Callee].Parent == Call.Caller;
    };
    std::vector<uint64_t> CallsLeft(Paths.size());
    for (const model::Call &Call : Thread.Calls)
      CallsLeft[Call.Callee] += Shares(Call) ? Call.Calls : 0;
    // Nobody counted the calls of a sampled path, or those that a forked child inherited. Light
    // probes have counted them by function, and the busiest site stands for the others.
    llvm::DenseMap<std::pair<model::FunctionId, model::FunctionId>,
                   std::pair<uint64_t, model::SiteId>>
        Busiest;
    for (const model::Call &Call : Thread.Calls)
      if (Paths[Call.Caller].IsPathless) {
        auto &Site = Busiest[{Paths[Call.Caller].Fn, Paths[Call.Callee].Fn}];
        Site = std::max(Site, {Call.Calls, Call.From});
      }
    for (model::PathId Id = 1; Id < Paths.size(); ++Id)
      if (const model::Path &Path = Paths[Id]; CallsLeft[Id] == 0 && !Path.IsPathless)
        add(EdgeOf(Path.Parent, Id, Busiest.lookup({Paths[Path.Parent].Fn, Path.Fn}).second)
                .Inclusive,
            Left[Id]);
    for (const model::Call &Call : Thread.Calls) {
      Costs Part(Measures.size());
      if (uint64_t &Calls = CallsLeft[Call.Callee]; Shares(Call) && Calls != 0) {
        for (size_t At = 0; At < Part.size(); ++At)
          Part[At] = static_cast<__uint128_t>(Left[Call.Callee][At]) * Call.Calls / Calls;
        Left[Call.Callee] -= Part;
        Calls -= Call.Calls;
      }
      Edge &Sum = EdgeOf(Call.Caller, Call.Callee, Call.From);
      Sum.Calls += Call.Calls;
      add(Sum.Inclusive, Part);
    }
  }

  void writeCosts(const Costs &All) {
    for (uint64_t One : All)
      Out << ' ' << One;
    Out << '\n';
  }

  void writeHeading() {
    Out << "# callgrind format\nversion: 1\ncreator: tally\n"
        << "cmd: " << printable(render::commandOf(Whole.Processes.front())) << '\n'
        << "positions: line\nevents:";
    for (const Measure &One : Measures) {
      // An event's name is a word, and a reader shows it with no unit.
      std::string Event = One.Name + (llvm::StringRef(One.Unit) == "nanoseconds" ? "_ns" : "");
      replaceAll(Event, "-", "_");
      Out << ' ' << Event;
    }
    Costs Sum(Measures.size());
    for (const Node &One : Nodes)
      if (One.Own.size() != 0)
        Sum += One.Own;
    Out << "\nsummary:";
    writeCosts(Sum);
  }

  std::string fileOf(FrameId Id) {
    return Files.of(Known[Id].File.empty() ? "???" : Known[Id].File.c_str());
  }

  /// Readers would take a call from another file, as inlining makes, for another function's.
  uint32_t lineOf(model::SiteId From, const Frame &Caller) const {
    const model::Site &Site = Whole.Code.site(From);
    return Site.Line != 0 && Site.File == Whole.Code.function(Caller.Fn).File ? Site.Line
                                                                              : Caller.Line;
  }

  void writeFunction(FrameId Id) {
    Out << "\nfl=" << fileOf(Id) << "\nfn=" << Functions.of(Known[Id].Name) << '\n'
        << Known[Id].Line;
    Costs Rest = Nodes[Id].Own;
    for (const auto &[Line, Part] : Nodes[Id].Lines)
      Rest -= Part;
    writeCosts(Rest);
    for (const auto &[Line, Part] : Nodes[Id].Lines) {
      Out << Line;
      writeCosts(Part);
    }
    auto &Edges = Nodes[Id].Edges;
    for (auto At = Edges.begin(); At != Edges.end(); ++At) {
      auto [Callee, From] = At->first;
      const Edge &Sum = At->second;
      // The format cannot say "no calls": such costs join the next site, or count as one call.
      auto Next = std::next(At);
      if (Sum.Calls == 0 && Next != Edges.end() && Next->first.first == Callee) {
        Next->second.Inclusive += Sum.Inclusive;
        continue;
      }
      Out << "cfi=" << fileOf(Callee) << "\ncfn=" << Functions.of(Known[Callee].Name)
          << "\ncalls=" << std::max<uint64_t>(Sum.Calls, 1) << ' ' << Known[Callee].Line << '\n'
          << lineOf(From, Known[Id]);
      writeCosts(Sum.Inclusive);
    }
  }

  const model::Profile &Whole;
  Frames Known;
  std::vector<Measure> Measures;
  std::vector<Node> Nodes; // by frame
  Abbreviations Files;
  Abbreviations Functions;
  llvm::raw_ostream &Out;
};

} // namespace

llvm::Error writeCallgrind(const Export &Subject, llvm::raw_ostream &Out) {
  CallgrindWriter(Subject, Out).write();
  return llvm::Error::success();
}

} // namespace tally::exports
