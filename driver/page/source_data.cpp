// The lines of the hot functions, with their CPU time, the calls that they make, and their text.

#include "driver/analysis/lines.h"
#include "driver/page/data.h"

#include "llvm/ADT/MapVector.h"

#include <map>

namespace tally::page {
namespace {

using analysis::LineRow;
using model::FunctionId;

// Source goes into a page only for hot functions.
constexpr size_t MostFunctions = 30;
constexpr uint64_t PartsPerHot = 100;
constexpr size_t MostHotLines = 300; // of one function
constexpr uint32_t LinesAround = 3;

struct Line {
  FunctionId Owner = model::Unprobed;
  model::SourceLine At;
  uint64_t CpuNs = 0;
  uint64_t Calls = 0;
};

/// The files of one function, the hottest first, and their lines in order.
using Listing = llvm::MapVector<llvm::StringRef, std::map<uint32_t, Line>>;

llvm::MapVector<FunctionId, Listing> listHotFunctions(const Report &Subject) {
  analysis::Query Hottest;
  Hottest.Sort = analysis::SortKey::Cpu;
  Hottest.Top = MostFunctions;
  uint64_t LeastNs = analysis::timesOf(Subject.AllThreads).CpuNs / PartsPerHot;
  llvm::MapVector<FunctionId, Listing> Listings;
  for (const auto &Row :
       analysis::Selector(Hottest, Subject.Names).functions(Subject.AllThreads).Rows)
    if (Row.Sum.Cpu.Ns > LeastNs)
      Listings[Row.Fn];

  auto IsHot = [&](llvm::ArrayRef<FunctionId> Chain) { return Listings.count(Chain.front()) != 0; };
  llvm::DenseMap<FunctionId, size_t> Taken;
  for (const LineRow &Row :
       analysis::sumLines(Subject.Whole, Subject.AllThreads, IsHot, /*ByOwner=*/true)) {
    if (Row.Line.Line == 0 || ++Taken[Row.Owner] > MostHotLines)
      continue;
    std::map<uint32_t, Line> &Lines = Listings[Row.Owner][Row.Line.File];
    uint32_t First = Row.Line.Line - std::min(Row.Line.Line - 1, LinesAround);
    for (uint64_t Number = First; Number <= uint64_t{Row.Line.Line} + LinesAround; ++Number)
      Lines.try_emplace(Number, Line{Row.Owner, {0, Row.Line.File, static_cast<uint32_t>(Number)}});
    Lines[Row.Line.Line].CpuNs += Row.CpuNs;
  }
  return Listings;
}

std::vector<Line> linesOf(const Report &Subject) {
  llvm::MapVector<FunctionId, Listing> Listings = listHotFunctions(Subject);
  // The debug information and a site may spell one file's folder differently.
  std::map<std::tuple<FunctionId, llvm::StringRef, uint32_t>, uint64_t> Calls;
  auto KeyOf = [](FunctionId Owner, llvm::StringRef File, uint32_t Number) {
    return std::tuple(Owner, File.substr(File.rfind('/') + 1), Number);
  };
  for (const analysis::SiteRow &Row : analysis::sumSites(Subject.AllThreads))
    if (const model::Site &From = Subject.Whole.Code.site(Row.From);
        Listings.count(Row.Caller) != 0)
      Calls[KeyOf(Row.Caller, From.File, From.Line)] += Row.Calls;
  std::vector<Line> All;
  for (const auto &[Owner, Files] : Listings)
    for (const auto &[File, Lines] : Files)
      for (const auto &[Number, One] : Lines)
        All.emplace_back(One).Calls = Calls[KeyOf(Owner, File, Number)];
  return All;
}

} // namespace

void writeSource(JsonWriter &Json, bool WithText) {
  const Report &Subject = Json.Subject;
  std::vector<Line> Lines = Subject.HasCpuTimes ? linesOf(Subject) : std::vector<Line>();
  std::vector<model::SourceLine> Hot;
  for (const Line &One : Lines)
    if (WithText && One.CpuNs != 0)
      Hot.push_back(One.At);
  analysis::SourceLines Source(Subject.Whole, Hot, LinesAround);
  llvm::erase_if(Lines, [&](const Line &One) {
    return One.CpuNs == 0 && One.Calls == 0 && !Source.indentedTextOf(One.At);
  });

  Json.attributeObject("source", [&] {
    llvm::MapVector<llvm::StringRef, size_t> Files;
    putColumns(Json, "lines", Lines, [&](Columns &Out, const Line &One) {
      Out.put({{"fn", One.Owner},
               {"file", Files.insert({One.At.File, Files.size()}).first->second},
               {"line", One.At.Line},
               {"cpu_ns", One.CpuNs},
               {"calls", One.Calls},
               {"text", Source.indentedTextOf(One.At)}});
    });
    Json.putTexts("files", llvm::to_vector(llvm::make_first_range(Files)));
    Json.putSentences("gaps", Source.Gaps);
  });
}

} // namespace tally::page
