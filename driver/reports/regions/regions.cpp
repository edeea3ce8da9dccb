// See regions.h.

#include "driver/reports/regions/regions.h"

#include "llvm/Support/Format.h"

#include <cmath>

namespace tally::reports {
namespace {

using analysis::GroupRow;
using analysis::ValueRow;
using llvm::StringRef;

analysis::Shown<GroupRow> selectGroups(const Report &Subject, analysis::Threads Scope) {
  using analysis::SortKey;
  const analysis::Query &Wanted = Subject.Options.Rows;
  std::vector<GroupRow> Rows = analysis::sumGroups(Subject.Whole.Code, Scope);
  llvm::erase_if(Rows, [&](const GroupRow &Row) {
    return !Wanted.keeps(Row.Name) || !Wanted.asksForGroup(Row.Name);
  });
  const analysis::Figure *By = analysis::figureTitled(Wanted.Sort.value_or(SortKey::Self));
  auto Rank = [&](const GroupRow &Row) -> analysis::Figure::Value {
    if (Wanted.Sort == SortKey::PerCall)
      return Row.Sum.TotalNs / std::max<uint64_t>(Row.Sum.Calls, 1);
    return By ? By->Of(Row.Sum) : Wanted.Sort == SortKey::Name ? 0 : Row.Sum.SelfNs;
  };
  llvm::sort(Rows, [&](const GroupRow &A, const GroupRow &B) {
    return std::pair(Rank(B), A.Name) < std::pair(Rank(A), B.Name);
  });
  return Wanted.keepTop(std::move(Rows));
}

std::vector<ValueRow> wantedValues(const Report &Subject, analysis::Threads Scope) {
  std::vector<ValueRow> Rows = analysis::sumValues(Scope);
  llvm::erase_if(Rows, [&](const ValueRow &Row) {
    return !Subject.Options.Rows.keeps(Row.Samples.Name) ||
           !Subject.Select.isInGroups(Row.Path.back());
  });
  return Rows;
}

std::vector<ValueRow> selectValues(const Report &Subject, analysis::Threads Scope) {
  return Subject.Options.Rows.keepTop(wantedValues(Subject, Scope)).Rows;
}

std::string formatted(const char *Format, int Digits, double Number) {
  std::string Text;
  llvm::raw_string_ostream(Text) << llvm::format(Format, Digits, Number);
  return Text;
}

/// Large numbers are mostly counts or bytes, and read best with all their whole digits.
std::string readable(double Number, int Digits) {
  double Size = std::abs(Number);
  if (!std::isfinite(Number))
    return "";
  if (Size < 1e4 || Size >= 1e15)
    return formatted("%.*g", Digits, Number);
  int Decimals = std::max(0, Digits - 1 - static_cast<int>(std::log10(Size)));
  std::string Plain = formatted("%.*f", Decimals, Size);
  auto [Whole, Fraction] = StringRef(Plain).split('.');
  Fraction = Fraction.rtrim('0');
  return (Number < 0 ? "-" : "") + grouped(std::stoull(Whole.str())) +
         (Fraction.empty() ? "" : "." + Fraction.str());
}

void putGroup(FieldWriter &Out, const GroupRow &Row) {
  Out.put({{"name", Out.Subject.Names.ration(Row.Name)}, {"members", Row.Members}});
  putFigures(Out, Row.Sum, analysis::InGroups);
}

void putValueRow(FieldWriter &Out, const ValueRow &Row) {
  putValue(Out, Row.Samples, [&] { putPath(Out, "path", Row.Path); });
}

} // namespace

std::vector<ValueRow> withSums(llvm::ArrayRef<ValueRow> Rows) {
  std::vector<ValueRow> Result;
  while (!Rows.empty()) {
    llvm::ArrayRef<ValueRow> Namesakes = Rows.take_while(
        [&](const ValueRow &Row) { return Row.Samples.Name == Rows.front().Samples.Name; });
    std::vector<model::Value> Sum;
    for (const ValueRow &Row : Namesakes)
      model::addValue(Sum, Row.Samples);
    if (Namesakes.size() > 1)
      Result.push_back({Sum.front(), {}});
    llvm::append_range(Result, Namesakes);
    Rows = Rows.drop_front(Namesakes.size());
  }
  return Result;
}

std::array<std::string, 4> statisticTextsOf(const model::Value &Samples) {
  constexpr int FewestDigits = 5;
  constexpr int MostDigits = 15;
  // Two digits of the distance between the extremes are on show.
  double Size = std::max(std::abs(Samples.Least), std::abs(Samples.Most));
  double Needed = std::ceil(std::log10(Size / (Samples.Most - Samples.Least))) + 2;
  int Digits = std::isfinite(Needed)
                   ? std::clamp(static_cast<int>(Needed), FewestDigits, MostDigits)
                   : FewestDigits;
  // A fraction that all the samples share is not rounded away either.
  if (Size >= 1e4 && Samples.Least == Samples.Most)
    Digits = MostDigits - FewestDigits;
  auto [Least, Most, Mean, Deviation] = statisticsOf(Samples);
  return {readable(Least.second, Digits), readable(Most.second, Digits),
          readable(Mean.second, Digits), readable(Deviation.second, FewestDigits)};
}

llvm::Error checkGroups(const Report &Subject) {
  if (Subject.Options.Rows.Groups.empty())
    return llvm::Error::success();
  std::vector<StringRef> Known;
  for (const GroupRow &Row : analysis::sumGroups(Subject.Whole.Code, Subject.AllThreads))
    Known.push_back(Row.Name);
  for (StringRef Name : Subject.Options.Rows.Groups)
    if (llvm::none_of(Known, [&](StringRef One) { return One.equals_insensitive(Name.trim()); }))
      return fail("no group in the profile is named '" + Name + "'",
                  suggestionFor(Name, Known) + "--groups lists them");
  return llvm::Error::success();
}

void writeGroups(Printer &Out, analysis::Threads Scope) {
  bool IsTimed = analysis::anyIsTimed(Scope);
  uint64_t WallNs = analysis::wallNsOf(Scope);
  Table Rows({numbersIf(IsTimed, "self%"),
              numbersIf(IsTimed, "self"),
              numbersIf(IsTimed, "total%"),
              numbersIf(IsTimed, "total"),
              {"calls"},
              {"members", Column::Numbers, 1},
              {"group", Column::Names}});
  analysis::Shown<GroupRow> Shown = selectGroups(Out.subject(), Scope);
  for (const GroupRow &Row : Shown.Rows)
    Rows.add({Printer::selfShare(Row.Sum, WallNs), Out.self(Row.Sum),
              Printer::totalShare(Row.Sum, WallNs), Out.total(Row.Sum), Out.calls(Row.Sum),
              grouped(Row.Members), named(Row.Name)});
  Out.table(Rows, Shown.Omitted, "group");
}

void writeValues(Printer &Out, analysis::Threads Scope) {
  analysis::Shown<ValueRow> Shown =
      Out.subject().Options.Rows.keepTop(withSums(wantedValues(Out.subject(), Scope)));
  if (Shown.Rows.empty())
    return Out.prose("(no values; TALLY_VALUE records them)");
  Table Rows({{"count"},
              {"min"},
              {"max"},
              {"mean"},
              {"deviation", Column::Numbers, 1},
              {"value", Column::Words},
              {"call path", Column::Names}});
  std::vector<std::string> Paths;
  Paths.reserve(Shown.Rows.size());
  for (const ValueRow &Row : Shown.Rows) {
    std::vector<Cell> Cells = {grouped(Row.Samples.Count)};
    llvm::append_range(Cells, statisticTextsOf(Row.Samples));
    std::string Name = printable(Out.subject().Names.ration(Row.Samples.Name));
    constexpr size_t NameWidth = 30;
    Cells.emplace_back(Out.subject().Options.FullNames ? Name : elide(Name, NameWidth));
    Cells.emplace_back().Name =
        Paths.emplace_back(Row.Path.empty() ? "(all paths)" : Out.path(Row.Path));
    if (Row.Samples.NotFinite != 0)
      Cells.back().Tag = " [and " + grouped(Row.Samples.NotFinite) + " not finite]";
    Rows.add(std::move(Cells));
  }
  Out.table(Rows, Shown.Omitted, "row");
}

void writeGroupsCsv(CsvWriter &Out, analysis::Threads Scope) {
  Out.putRows(selectGroups(Out.Subject, Scope).Rows, putGroup);
}

void writeValuesCsv(CsvWriter &Out, analysis::Threads Scope) {
  Out.putRows(selectValues(Out.Subject, Scope), putValueRow);
}

void putGroupsAndValues(JsonWriter &Json, analysis::Threads Scope) {
  Json.putRows("groups", selectGroups(Json.Subject, Scope).Rows, putGroup);
  Json.putRows("values", selectValues(Json.Subject, Scope), putValueRow);
}

void putRegionFaults(JsonWriter &Json) {
  auto PutOne = [&](JsonWriter &, const model::RegionFault &Fault) {
    Json.put({{"name", Json.Subject.Names.ration(Fault.Name)},
              {"missing_ends", Fault.MissingEnds},
              {"stray_ends", Fault.StrayEnds}});
  };
  Json.putRows("region_faults", analysis::sumRegionFaults(Json.Subject.Whole), PutOne);
}

} // namespace tally::reports
