// The part of ThreadReader that reads groups, values and the faults of regions.

#include "driver/reader/decode/thread_reader.h"
#include "rt/format/group_names.h"
#include "rt/format/regions.h"

namespace tally::reader {

llvm::StringRef ThreadReader::groupsOf(const layout::Function &Record) {
  constexpr size_t MaxListBytes = 1024;
  std::string List;
  forEachGroup(Records.text(Record.Groups).substr(0, MaxListBytes),
               Records.text(Record.Library).substr(0, MaxListBytes),
               [&](std::string_view Name) { List.append(List.empty() ? "" : ",").append(Name); });
  return Code.intern(List);
}

void ThreadReader::addValues(const layout::Node &Path, std::vector<model::Value> &Into) {
  std::vector<model::Value> Found;
  Lists.forEachInSet<layout::ValueSet>(Path.Sections, [&](const layout::ValueSums &Live) {
    // A running process may be changing it.
    layout::ValueSums Sums = Live;
    double Shift = Sums.Count == 0 ? 0 : Sums.Sum / static_cast<double>(Sums.Count);
    if (Sums.Count != 0 || Sums.NotFinite != 0)
      Found.push_back({textAt(Sums.Name), Sums.Count, Sums.NotFinite, Sums.Least, Sums.Most,
                       Sums.First + Shift, std::max(Sums.SumOfSquares - (Sums.Sum * Shift), 0.0)});
  });
  std::sort(Found.begin(), Found.end(),
            [](const auto &A, const auto &B) { return A.Name < B.Name; });
  for (const model::Value &One : Found)
    model::addValue(Into, One);
}

std::vector<model::RegionFault> ThreadReader::faultsOf(const layout::Thread &Record) {
  std::vector<model::RegionFault> Found;
  Lists.forEachInSet<layout::FaultSet>(Record.Sections, [&](const layout::RegionFaults &Faults) {
    Found.push_back({textAt(Faults.Name), Faults.MissingEnds, Faults.StrayEnds});
  });
  return Found;
}

} // namespace tally::reader
