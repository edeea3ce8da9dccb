// See waits.h.

#include "driver/render/waits.h"

#include "llvm/ADT/STLExtras.h"

namespace tally::render {

std::string timeSumsText(const model::ThreadTimes &Sums) {
  return timeText(Sums.CpuNs) + " on a CPU, " + timeText(Sums.RunnableNs) +
         " waiting for a core, " + timeText(Sums.BlockedNs) + " blocked";
}

Waits::Waits(const Report &Subject, analysis::Threads Scope) {
  // Who asks for idle threads alone wants to see where they wait.
  bool AnyIsBusy =
      llvm::any_of(Scope, [](const model::Thread *One) { return One->IsSampled && !One->IsIdle; });
  analysis::RowsBy<std::pair<model::FunctionId, model::FunctionId>, Wait> Busy;
  analysis::RowsBy<model::FunctionId, Wait> Idle;
  for (const model::Thread *Thread : Scope) {
    bool IsIdle = AnyIsBusy && Thread->IsIdle;
    IdleThreads += IsIdle ? Thread->Members : 0;
    const model::ThreadTimes &Sums = Thread->Times;
    (IsIdle ? IdleNs : BusyWallNs) += Sums.BlockedNs + (IsIdle ? 0 : Sums.CpuNs + Sums.RunnableNs);
    for (const model::Path &Part : Thread->Paths) {
      const model::CpuFigures &Cpu = Part.Own.Cpu;
      if (Cpu.BlockedNs == 0 || Subject.Names.symbol(Part.Fn) == model::StalledName)
        continue;
      model::FunctionId Caller = Part.Parent != 0 ? Thread->Paths[Part.Parent].Fn : model::Unprobed;
      uint64_t OfIdleNs = AnyIsBusy ? Cpu.IdleNs : 0;
      Wait &Place = Busy[{Part.Fn, Caller}];
      Place = {Part.Fn, Caller, Place.Ns + Cpu.BlockedNs - OfIdleNs};
      Idle[Part.Fn] = {Part.Fn, model::Unprobed, Idle[Part.Fn].Ns + OfIdleNs};
    }
  }
  constexpr uint64_t PartsPerNegligible = 100;
  OfBusy = Busy.take();
  OfIdle = Idle.take();
  llvm::erase_if(OfBusy, [&](const Wait &One) {
    return One.Ns <= BusyWallNs / PartsPerNegligible || !Subject.Select.keeps(One.Fn);
  });
  llvm::erase_if(OfIdle, [&](const Wait &One) { return One.Ns <= IdleNs / PartsPerNegligible; });
  for (std::vector<Wait> *All : {&OfBusy, &OfIdle})
    llvm::stable_sort(*All, [](const Wait &A, const Wait &B) { return A.Ns > B.Ns; });
}

std::string Waits::idleText(const Printer &Out) const {
  constexpr size_t FewPlaces = 3;
  if (IdleThreads == 0)
    return "";
  std::string Text = counted(IdleThreads, "idle thread") + ": " + timeText(IdleNs) + " blocked";
  for (size_t At = 0; At < std::min(OfIdle.size(), FewPlaces); ++At)
    Text += (At == 0 ? " in " : ", ") + Out.nameOf(OfIdle[At].Fn).str();
  return Text + (OfIdle.size() > FewPlaces ? ", ..." : "");
}

size_t Waits::height(size_t Most) const {
  size_t Shown = std::min(OfBusy.size(), Most);
  size_t OfTable = Shown == 0 ? 0 : 2 + Shown + (Shown < OfBusy.size() ? 1 : 0);
  return OfTable + (IdleThreads == 0 ? 0 : 2);
}

void Waits::write(Printer &Out, size_t Most) const {
  if (Most != 0)
    Out.firstRows({{"wait%"},
                   {"blocked"},
                   {"busy threads wait in", Column::Names},
                   {"called from", Column::Names}},
                  OfBusy, Most, "place", [&](const Wait &One) -> std::vector<Cell> {
                    return {Printer::hotShare(One.Ns, BusyWallNs), Out.cpu(One.Ns),
                            Out.name(One.Fn),
                            One.Caller != model::Unprobed ? Out.name(One.Caller) : Cell()};
                  });
  if (IdleThreads == 0)
    return;
  Out.blankLine();
  Out.line(elide(printable(idleText(Out)), Out.subject().Options.Width), Tone::Plain);
}

} // namespace tally::render
