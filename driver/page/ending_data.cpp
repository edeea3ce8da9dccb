// Where each thread was last seen, in a run that did not end by its own choice.

#include "driver/page/data.h"
#include "driver/reports/mpi/mpi.h"
#include "driver/reports/processes/processes.h"

#include "llvm/ADT/STLExtras.h"

#include <map>

namespace tally::page {
namespace {

/// Most ranks of a large job are in the same place, so each path and state is written once.
template <typename Item> class Numbering {
public:
  size_t numberOf(Item One) {
    auto [Entry, IsNew] = Numbers.try_emplace(std::move(One), InOrder.size());
    if (IsNew)
      InOrder.push_back(&Entry->first);
    return Entry->second;
  }
  auto items() const { return llvm::make_pointee_range(InOrder); }

private:
  std::map<Item, size_t> Numbers;
  std::vector<const Item *> InOrder;
};

struct Sighting {
  std::string Label;
  std::string Ended;
  bool HasCrashed = false;
  std::pair<size_t, size_t> PathAndState;
};

void sortCrashedAndRareFirst(std::vector<Sighting> &Rows) {
  std::map<std::pair<size_t, size_t>, size_t> Alike;
  for (const Sighting &Row : Rows)
    ++Alike[Row.PathAndState];
  llvm::stable_sort(Rows, [&](const Sighting &A, const Sighting &B) {
    return std::pair(!A.HasCrashed, Alike[A.PathAndState]) <
           std::pair(!B.HasCrashed, Alike[B.PathAndState]);
  });
}

} // namespace

void writeEndings(JsonWriter &Json) {
  const model::Profile &Whole = Json.Subject.Whole;
  render::Printer Prose(Json.Subject, llvm::nulls());
  Numbering<std::vector<model::FunctionId>> Paths;
  Numbering<std::string> States;
  std::vector<Sighting> Rows;
  for (const model::Process &Process : Whole.Processes) {
    std::string State = reports::unfinishedStateOf(Prose, Process);
    if (!Process.Covers.To.empty() || (State.empty() && !reports::wasCutShort(Process.Ended)))
      continue;
    for (const model::Thread &Thread : Process.Threads) {
      if (Thread.HasEnded)
        continue;
      std::vector<model::FunctionId> Frames = model::lastSeenIn(Thread);
      if (Frames.empty())
        Frames.push_back(model::Unprobed);
      // A rank's state stands once, beside its first thread.
      Rows.push_back({labelOf(Whole, Process, render::labelOf(Thread)),
                      reports::howItEnded(Process),
                      Thread.HasCrashed,
                      {Paths.numberOf(Frames), States.numberOf(std::exchange(State, ""))}});
    }
  }
  sortCrashedAndRareFirst(Rows);
  Json.attributeObject("endings", [&] {
    putColumns(Json, "threads", Rows, [](Columns &Out, const Sighting &Row) {
      Out.put({{"label", Row.Label},
               {"ended", Row.Ended},
               {"crashed", Row.HasCrashed},
               {"path", Row.PathAndState.first},
               {"state", Row.PathAndState.second}});
    });
    Json.attributeArray("paths", [&] {
      for (const std::vector<model::FunctionId> &Frames : Paths.items())
        Json.value(llvm::json::Array(Frames));
    });
    Json.putSentences("states", llvm::to_vector(llvm::map_range(States.items(), printable)));
  });
}

} // namespace tally::page
