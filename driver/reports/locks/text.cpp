// Locks as text: all of them, then who waited for the worst and who held them, and deadlocks.

#include "driver/reports/locks/locks.h"

#include "driver/analysis/locks.h"
#include "driver/render/origins.h"

#include "llvm/ADT/DenseSet.h"

namespace tally::reports {
namespace {

using analysis::LockRow;
using analysis::LockUser;
using model::LockFigures;

constexpr size_t FewLocks = 3;
constexpr size_t FewPaths = 5;

Cell timeCell(uint64_t Ns) { return Ns == 0 ? "" : timeText(Ns); }

void writeTable(Printer &Out, const analysis::Shown<LockRow> &Locks, const LockFigures &All) {
  llvm::BumpPtrAllocator Texts;
  Table Rows({{"waited"},
              {"longest", Column::Numbers, 2},
              {"contended"},
              {"share", Column::Numbers, 3},
              numbersIf(All.TimedOut != 0, "timed out", 1),
              {"acquired"},
              {"kind", Column::Words, 4},
              {"lock", Column::Names}});
  for (const LockRow &Row : Locks.Rows) {
    const LockFigures &Sum = Row.Sum;
    Cell Name = named(llvm::StringRef(nameOfLock(Out.subject(), Row.Name)).copy(Texts));
    if (!Row.Name.IsVariable && Sum.Locks > 1)
      Name.Tag = " [" + counted(Sum.Locks, "lock") + "]";
    Rows.add(
        {timeCell(Sum.WaitNs), timeCell(Sum.LongestWaitNs), grouped(Sum.Contended),
         Sum.Contended != 0 ? percentage(shareOf(Sum.Contended, Sum.Acquired + Sum.Waiting)) : "",
         grouped(Sum.TimedOut), grouped(Sum.Acquired),
         Cell(layout::LockKindNames[static_cast<size_t>(Row.Name.Kind)]), Name});
  }
  Out.blankLine();
  Out.table(Rows, Locks.Omitted, "lock");
}

/// Time and Count are the figures of the first two columns.
void writeUsers(Printer &Out, const LockRow &Row, std::array<const char *, 3> Titles,
                uint64_t LockFigures::*Time, uint64_t LockFigures::*Count) {
  llvm::BumpPtrAllocator Texts;
  Out.firstRows({{Titles[0]},
                 {Titles[1]},
                 {"threads", Column::Numbers, 2},
                 {Titles[2], Column::Names},
                 {"where", Column::Words, 1}},
                usersBy(Row, Time, /*ByFunction=*/false), Out.rowLimit(FewPaths), "path",
                [&](const LockUser &One) -> std::vector<Cell> {
                  return {timeText(One.Sum.*Time), grouped(One.Sum.*Count), grouped(One.Threads),
                          pathCell(Out, One.By.Frames, One.By.IsCut, Texts),
                          placeOf(Out.subject(), One.By)};
                });
}

std::string threadOf(const model::LockUse &Use) {
  return "thread " + std::to_string(Use.Tid) +
         (Use.Thread.empty() ? "" : " \"" + Use.Thread + "\"");
}

std::string whereOf(Printer &Out, const model::Origin &By) {
  std::string Place = placeOf(Out.subject(), By).Text;
  return Out.nameOf(By.Fn).str() + (Place.empty() ? "" : " (" + Place + ")");
}

void writeWait(Printer &Out, const model::LockUse &Waiter, uint64_t Ns,
               const model::LockUse *Holder) {
  std::string Text = threadOf(Waiter) + (Ns != 0 ? " has waited " + timeText(Ns) : " waits") +
                     " in " + whereOf(Out, Waiter.By) + " for " +
                     (Waiter.Of.IsVariable ? "" : "the lock ") +
                     nameOfLock(Out.subject(), Waiter.Of);
  if (Holder)
    Text += ", which " + (Holder->Tid == Waiter.Tid ? "it" : threadOf(*Holder)) + " took in " +
            whereOf(Out, Holder->By);
  Out.prose(Text, Tone::Plain, 2);
}

/// Those of a deadlock come at the end of the report.
void writeOpenWaits(Printer &Out) {
  const model::Profile &Whole = Out.subject().Whole;
  llvm::DenseSet<const model::LockUse *> Stuck;
  for (const analysis::Deadlock &One : analysis::findDeadlocks(Whole))
    for (const analysis::DeadlockStep &Step : One.Cycle)
      Stuck.insert(Step.Waiter);
  size_t Count = 0;
  for (const model::Process &One : Whole.Processes) {
    for (const model::LockWait &Wait :
         One.Locks ? llvm::ArrayRef(One.Locks->Waits) : llvm::ArrayRef<model::LockWait>()) {
      const std::vector<model::LockUse> &Uses = One.Locks->Uses;
      if (Stuck.contains(&Uses[Wait.Use]) || ++Count > Out.rowLimit(FewPaths))
        continue;
      if (Count == 1) {
        Out.blankLine();
        Out.prose("Still waiting:", Tone::Strong);
      }
      writeWait(Out, Uses[Wait.Use], Wait.Ns,
                Wait.Holders.empty() ? nullptr : &Uses[Wait.Holders.front().Use]);
    }
  }
  Out.sayOmitted(Count - std::min(Count, Out.rowLimit(FewPaths)), "thread", 2);
}

} // namespace

void writeLocks(Printer &Out, analysis::Threads /*Scope*/) {
  const model::Profile &Whole = Out.subject().Whole;
  if (!analysis::hasLocks(Whole))
    return Out.prose("Locks were not recorded. Run the program with TALLY_LOCKS=1.");
  std::vector<LockRow> All = analysis::sumLocks(Whole);
  LockFigures Sum;
  for (const LockRow &Row : All)
    Sum += Row.Sum;
  Out.prose("Locks: " + counted(Sum.Acquired, "acquisition") + ", " + grouped(Sum.Contended) +
                " contended" + (Sum.WaitNs != 0 ? "; threads waited " + timeText(Sum.WaitNs) : ""),
            Tone::Strong);
  analysis::Shown<LockRow> Locks = selectLocks(Out.subject(), std::move(All));
  if (Locks.Rows.empty())
    return;
  writeTable(Out, Locks, Sum);
  for (const LockRow &Row : llvm::ArrayRef(Locks.Rows).take_front(Out.rowLimit(FewLocks))) {
    if (Row.Sum.WaitNs == 0)
      continue;
    Out.blankLine();
    Out.prose("Lock " + nameOfLock(Out.subject(), Row.Name), Tone::Strong);
    writeUsers(Out, Row, {"blocked others", "acquired", "held by"}, &LockFigures::BlockingNs,
               &LockFigures::Acquired);
    writeUsers(Out, Row, {"waited", "contended", "waiter"}, &LockFigures::WaitNs,
               &LockFigures::Contended);
    Out.explain("'blocked others' is how long other threads waited while that path held the lock.");
  }
  writeOpenWaits(Out);
}

void writeDeadlocks(Printer &Out) {
  std::vector<analysis::Deadlock> All = analysis::findDeadlocks(Out.subject().Whole);
  size_t Shown = std::min(All.size(), Out.rowLimit(FewLocks));
  for (const analysis::Deadlock &One : llvm::ArrayRef(All).take_front(Shown)) {
    Out.blankLine();
    Out.prose("Deadlock in process " + std::to_string(One.In->Pid) + rankTag(*One.In) + ": " +
                  (One.Cycle.size() == 1 ? "a thread waits for a lock that it holds"
                                         : "a cycle of " + counted(One.Cycle.size(), "thread") +
                                               ", each waiting for a lock that the next holds"),
              Tone::Hot);
    for (const analysis::DeadlockStep &Step : One.Cycle)
      writeWait(Out, *Step.Waiter, Step.Ns, Step.Holder);
  }
  Out.sayOmitted(All.size() - Shown, "deadlock");
}

} // namespace tally::reports
