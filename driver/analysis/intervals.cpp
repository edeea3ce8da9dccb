// See intervals.h.

#include "driver/analysis/intervals.h"

namespace tally::analysis {

void addNoteOnInterval(const model::Profile &Whole, std::vector<std::string> &Notes) {
  model::Interval Any;
  for (const model::Process &One : Whole.Processes) {
    Any.From = std::max(Any.From, One.Covers.From);
    Any.To = std::max(Any.To, One.Covers.To);
    Any.IsAfterReset |= One.Covers.IsAfterReset;
  }
  if (isWhole(Any))
    return;
  std::string Start = Any.IsAfterReset ? "the program's last reset" : "the start";
  Notes.push_back("The figures are from " +
                  (Any.From.empty() ? Start : "the snapshot '" + Any.From + "'") + " to " +
                  (Any.To.empty() ? "the end" : "the snapshot '" + Any.To + "'") +
                  ". Resident memory and peaks are of the whole run.");
}

} // namespace tally::analysis
