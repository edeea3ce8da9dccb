// See light_times.h.

#include "rt/print/light_times.h"

#include "rt/format/samples.h"

namespace tally::rt {
namespace {

using namespace layout;

class LightTimes {
public:
  LightTimes(const Image &Records, ThreadFigures<ScratchVector> &Figures)
      : Records(Records), Figures(Figures) {
    for (uint32_t Id = 0; Id < Figures.Paths.size(); ++Id) {
      PathFigures &Path = Figures.Paths[Id];
      if (!Path.IsPathless)
        continue;
      Path.SelfIsEstimated = Path.TotalIsEstimated = true;
      if (isLight(Figures.Functions[Id]))
        ByAddress.add({Figures.Functions[Id]->Address, 0}, Id);
    }
    ByAddress.sort();
    Nodes.resize(Figures.Paths.size());
  }

  void add(const ThreadTimes &Times) {
    ListWalk(Records).forEach(Times.NewestSample, [&](const Sample &One) {
      if (Weights *Own = weightsOf(One))
        Own->SampledNs += One.CpuNs + One.BlockedNs;
    });
    for (size_t Id = 0; Id < Nodes.size(); ++Id)
      Nodes[Id].SelfNs = Figures.Paths[Id].SelfNs;
    ListWalk(Records).forEach(Times.NewestSample, [&](const Sample &One) { addSample(One); });
  }

private:
  struct Weights {
    uint64_t SelfNs = 0;
    uint64_t SampledNs = 0;
    const Sample *Latest = nullptr; // that has added to its total
  };

  Weights *weightsOf(const Sample &One) {
    const Node *Path = Records.find(One.Path);
    return Path && Path->Id < Nodes.size() && Figures.Nodes[Path->Id] == Path ? &Nodes[Path->Id]
                                                                              : nullptr;
  }

  /// 0 unless the frame is a light function's. A library's name may lack the end of its version.
  uint32_t pathOf(const StackFrame &Frame) {
    constexpr size_t MostLibraries = 64;
    const SampledObject *Object = Records.find(Frame.Object);
    std::string_view File = Object ? baseName(Records.text(Object->Path)) : std::string_view();
    uint32_t Found = 0;
    ByAddress.forEach({Frame.Address - Frame.IntoFunction, 0}, MostLibraries, [&](uint32_t Id) {
      if (startsWith(File, Records.text(Figures.Functions[Id]->Library)))
        Found = Id;
    });
    return Found;
  }

  void addSample(const Sample &One) {
    const Weights *Own = weightsOf(One);
    if (!Own)
      return;
    PathFigures &Position = Figures.Paths[Own - Nodes.begin()];
    double Share = std::min(wording::shareOf(One.CpuNs + One.BlockedNs, Own->SampledNs), 1.0);
    auto Ns = static_cast<uint64_t>(static_cast<double>(Own->SelfNs) * Share);
    ListWalk(Records).follow(One.Stack, [&](const StackFrame &Frame) {
      uint32_t Id = pathOf(Frame);
      // A function that full probes have called has its total from them.
      bool HasTotal = Figures.Functions[Id] == Figures.Functions[Own - Nodes.begin()];
      if (Id != 0 && !HasTotal && std::exchange(Nodes[Id].Latest, &One) != &One)
        Figures.Paths[Id].FunctionTotalNs += Ns;
      if (Id != 0 && &Frame == Records.find(One.Stack)) {
        uint64_t Moved = std::min(Ns, Position.SelfNs);
        Figures.Paths[Id].SelfNs += Moved;
        Position.SelfNs -= Moved;
        Position.SelfIsEstimated = true;
      }
      return Frame.Caller;
    });
    Figures.Paths[0].FunctionTotalNs = Figures.Paths[0].SelfNs;
  }

  const Image &Records;
  ThreadFigures<ScratchVector> &Figures;
  SortedIndex<ScratchVector, uint32_t> ByAddress;
  ScratchVector<Weights> Nodes; // by path
};

} // namespace

void addLightTimes(const Image &Records, const Thread &Record,
                   ThreadFigures<ScratchVector> &Figures) {
  const auto *Times = ListWalk(Records).findSection<ThreadTimes>(Record.Sections);
  if (Times && !Figures.Paths.empty() && Figures.Paths[Figures.Paths.size() - 1].IsPathless)
    LightTimes(Records, Figures).add(*Times);
}

} // namespace tally::rt
