// A comparison as JSON or CSV. Its keys keep their names and meanings; docs/diff.md lists them.

#include "driver/render/csv_field.h"
#include "driver/reports/diff/diff.h"

#include "llvm/Support/JSON.h"

namespace tally::reports {
namespace {

using analysis::Change;
using analysis::Fate;
using analysis::TimeChange;
using llvm::StringRef;

/// In the order of Fate.
constexpr const char *FateNames[] = {"same", "changed", "added", "removed"};
constexpr std::pair<const char *, TimeChange Change::*> Times[] = {{"self", &Change::Self},
                                                                   {"total", &Change::Total}};

struct Description {
  std::array<std::pair<const char *, StringRef>, 4> Texts;
  uint32_t Line;
};

/// As the new profile knows the function, if it does.
Description describe(const Diff &Subject, const Change &One) {
  const analysis::ComparedProfile &Side = One.Is == Fate::Removed ? Subject.Old : Subject.New;
  model::FunctionId Id = One.Is == Fate::Removed ? One.Old.Fn : One.New.Fn;
  const model::Function &Fn = Side.Whole.Code.function(Id);
  return {{{{"status", FateNames[static_cast<size_t>(One.Is)]},
            {"symbol", Side.Names.ration(Fn.Symbol)},
            {"name", Side.Names.ration(Side.Names.full(Id))},
            {"file", Side.Names.ration(Fn.File)}}},
          Fn.Line};
}

llvm::ArrayRef<Change> shownFunctions(const Diff &Subject) {
  size_t Top = Subject.Options.Rows.Top;
  return llvm::ArrayRef<Change>(Subject.Found.Functions).take_front(Top == 0 ? SIZE_MAX : Top);
}

void writeFigures(llvm::json::OStream &Json, const analysis::Comparison &Found, const Change &One,
                  size_t TimeCount) {
  for (const analysis::Count *Figure : Found.Known)
    Json.attributeObject(Figure->Key, [&] {
      Json.attribute("old", Figure->Of(One.Old));
      Json.attribute("new", Figure->Of(One.New));
    });
  for (size_t At = 0; At < TimeCount && Found.HasTimes; ++At) {
    const TimeChange &Time = One.*Times[At].second;
    Json.attributeObject(std::string(Times[At].first) + "_ns", [&] {
      Json.attribute("old", Time.OldNs);
      Json.attribute("new", Time.NewNs);
      Json.attribute("noise", Time.NoiseNs);
      Json.attribute("changed", Time.IsReal);
    });
  }
}

void writeTexts(llvm::json::OStream &Json, StringRef Key, llvm::ArrayRef<std::string> Texts) {
  Json.attributeArray(Key, [&] {
    for (const std::string &Text : Texts)
      Json.value(validUtf8(Text));
  });
}

} // namespace

void writeDiffJson(const Diff &Subject, llvm::raw_ostream &Out) {
  llvm::json::OStream Json(Out, /*IndentSize=*/1);
  Json.object([&] {
    writeTexts(Json, "notes", Subject.Notes);
    writeTexts(Json, "thresholds_exceeded", Subject.Breaches);
    Json.attributeObject("totals",
                         [&] { writeFigures(Json, Subject.Found, Subject.Found.Sum, 1); });
    Json.attributeArray("functions", [&] {
      for (const Change &One : shownFunctions(Subject))
        Json.object([&] {
          Description About = describe(Subject, One);
          for (const auto &[Key, Text] : About.Texts)
            Json.attribute(Key, validUtf8(Text));
          Json.attribute("line", About.Line);
          writeFigures(Json, Subject.Found, One, std::size(Times));
        });
    });
  });
  Out << '\n';
}

void writeDiffCsv(const Diff &Subject, llvm::raw_ostream &Out) {
  const analysis::Comparison &Found = Subject.Found;
  auto KnownTimes = llvm::drop_end(Times, Found.HasTimes ? 0 : std::size(Times));
  Out << "status,symbol,name,file,line";
  for (const analysis::Count *Figure : Found.Known)
    Out << ",old_" << Figure->Key << ",new_" << Figure->Key;
  for (const auto &[Name, Member] : KnownTimes)
    Out << ",old_" << Name << "_ns,new_" << Name << "_ns," << Name << "_noise_ns," << Name
        << "_changed";
  Out << "\r\n";
  for (const Change &One : shownFunctions(Subject)) {
    Description About = describe(Subject, One);
    for (const auto &[Key, Text] : About.Texts)
      writeCsvField(Out, Text) << ',';
    Out << About.Line;
    for (const analysis::Count *Figure : Found.Known)
      Out << ',' << Figure->Of(One.Old) << ',' << Figure->Of(One.New);
    for (const auto &[Name, Member] : KnownTimes) {
      const TimeChange &Time = One.*Member;
      Out << ',' << Time.OldNs << ',' << Time.NewNs << ',' << Time.NoiseNs << ','
          << (Time.IsReal ? "true" : "false");
    }
    Out << "\r\n";
  }
}

} // namespace tally::reports
