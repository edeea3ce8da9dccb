// The part of ThreadReader that reads groups, values and the faults of regions.

#include "driver/reader/decode/thread_reader.h"
#include "rt/format/group_names.h"
#include "rt/format/regions.h"

namespace tally::reader {

/// Gives Act each record that the set of this kind lists. All lists fit in the file together.
template <typename Set, typename Action>
void ThreadReader::forEachInSet(const layout::Section *List, uint32_t Kind, Action Act) {
  const Set *Found = nullptr;
  for (; !Found && ListStepsLeft != 0 && Records.find(List); --ListStepsLeft) {
    const layout::Section &Link = *Records.find(List);
    if (Link.Kind == Kind && Link.Size >= sizeof(Set))
      Found = Records.find(reinterpret_cast<const Set *>(List));
    List = Link.Previous;
  }
  for (const auto *Next = Found ? Records.find(Found->Newest) : nullptr; Next && ListStepsLeft != 0;
       --ListStepsLeft) {
    // A running process may be changing it.
    auto Copy = *Next;
    Act(Copy);
    Next = Records.find(Copy.Previous);
  }
}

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
  forEachInSet<layout::ValueSet>(
      Path.Sections, layout::ValueSetKind, [&](const layout::ValueSums &Sums) {
        double Shift = Sums.Count == 0 ? 0 : Sums.Sum / static_cast<double>(Sums.Count);
        if (Sums.Count != 0 || Sums.NotFinite != 0)
          Found.push_back({textAt(Sums.Name), Sums.Count, Sums.NotFinite, Sums.Least, Sums.Most,
                           Sums.First + Shift,
                           std::max(Sums.SumOfSquares - (Sums.Sum * Shift), 0.0)});
      });
  std::sort(Found.begin(), Found.end(),
            [](const auto &A, const auto &B) { return A.Name < B.Name; });
  for (const model::Value &One : Found)
    model::addValue(Into, One);
}

std::vector<model::RegionFault> ThreadReader::faultsOf(const layout::Thread &Record) {
  std::vector<model::RegionFault> Found;
  forEachInSet<layout::FaultSet>(
      Record.Sections, layout::FaultSetKind, [&](const layout::RegionFaults &Faults) {
        Found.push_back({textAt(Faults.Name), Faults.MissingEnds, Faults.StrayEnds});
      });
  return Found;
}

} // namespace tally::reader
