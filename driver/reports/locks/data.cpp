// The names of locks, and their rows for other programs.

#include "driver/reports/locks/locks.h"

#include "driver/analysis/locks.h"
#include "driver/render/origins.h"
#include "pass/shared/names/demangle.h"

#include "llvm/Support/Path.h"

#include <climits>

namespace tally::reports {
namespace {

using analysis::LockRow;
using analysis::LockUser;
using model::LockFigures;

void putHolder(FieldWriter &Out, const LockUser &One) {
  putOrigin(Out, One.By);
  Out.put({{"ns", One.Sum.BlockingNs}, {"acquired", One.Sum.Acquired}});
}

void putWaiter(FieldWriter &Out, const LockUser &One) {
  putOrigin(Out, One.By);
  Out.put({{"ns", One.Sum.WaitNs},
           {"contended", One.Sum.Contended},
           {"longest_ns", One.Sum.LongestWaitNs}});
}

void putStep(JsonWriter &Json, const analysis::DeadlockStep &Step) {
  Json.put({{"tid", Step.Waiter->Tid},
            {"thread_name", Step.Waiter->Thread},
            {"lock", nameOfLock(Json.Subject, Step.Waiter->Of)},
            {"wait_ns", Step.Ns}});
  putOrigin(Json, Step.Waiter->By);
  Json.attributeObject("holder", [&] {
    Json.put("tid", Step.Holder->Tid);
    putOrigin(Json, Step.Holder->By);
  });
}

} // namespace

std::string nameOfLock(const Report &Subject, const model::LockName &Name) {
  if (Name.IsOthers)
    return "[other locks]";
  std::string InLibrary = (Name.Library + "+0x" + llvm::utohexstr(Name.Address, true)).str();
  if (Name.IsVariable && !Name.Symbol.empty())
    return demangle(Name.Symbol.take_front(model::LongNameBytes)) +
           (Name.Offset != 0 ? "+" + std::to_string(Name.Offset) : "");
  auto [File, Line] = sourceOf(Subject, Name.FirstUser, Name.FirstUse);
  std::string Place = llvm::sys::path::filename(File.take_back(NAME_MAX)).str();
  Place += Line != 0 ? ":" + std::to_string(Line) : "";
  Place = Name.IsVariable || Name.Library.empty() ? Place : InLibrary;
  return (Name.IsVariable ? InLibrary + ", " : "") + "first used in " +
         Subject.briefName(Name.FirstUser).str() + (Place.empty() ? "" : " (" + Place + ")");
}

analysis::Shown<LockRow> selectLocks(const Report &Subject, std::vector<LockRow> All) {
  return selectRows(
      Subject, std::move(All), [&](const LockRow &Row) { return nameOfLock(Subject, Row.Name); },
      [](const LockRow &Row) { return Row.Sum.Acquired; });
}

void putLock(FieldWriter &Out, const LockRow &Row) {
  const LockFigures &Sum = Row.Sum;
  std::vector<LockUser> Holders = usersBy(Row, &LockFigures::BlockingNs, /*ByFunction=*/true);
  std::vector<LockUser> Waiters = usersBy(Row, &LockFigures::WaitNs, /*ByFunction=*/true);
  auto First = [&](llvm::ArrayRef<LockUser> Users) {
    return Users.empty() ? Datum() : Datum(Out.Subject.symbol(Users.front().By.Fn));
  };
  Out.put({{"name", nameOfLock(Out.Subject, Row.Name)},
           {"kind", layout::LockKindNames[static_cast<size_t>(Row.Name.Kind)]},
           {"new_locks", Sum.Locks},
           {"acquired", Sum.Acquired},
           {"contended", Sum.Contended},
           {"timed_out", Sum.TimedOut},
           {"wait_ns", Sum.WaitNs},
           {"longest_wait_ns", Sum.LongestWaitNs},
           {"top_holder", First(Holders)},
           {"top_waiter", First(Waiters)}});
  if (JsonWriter *Json = Out.json()) {
    Json->putRows("holders", Holders, putHolder);
    Json->putRows("waiters", Waiters, putWaiter);
  }
}

void writeLocksCsv(CsvWriter &Out, analysis::Threads /*Scope*/) {
  Out.putRows(selectLocks(Out.Subject, analysis::sumLocks(Out.Subject.Whole)).Rows, putLock);
}

void putLocks(JsonWriter &Json) {
  const model::Profile &Whole = Json.Subject.Whole;
  Json.putRows("locks", selectLocks(Json.Subject, analysis::sumLocks(Whole)).Rows, putLock);
  Json.putRows("deadlocks", analysis::findDeadlocks(Whole),
               [](JsonWriter &Inner, const analysis::Deadlock &One) {
                 Inner.put("pid", One.In->Pid);
                 Inner.putRows("cycle", One.Cycle, putStep);
               });
}

} // namespace tally::reports
