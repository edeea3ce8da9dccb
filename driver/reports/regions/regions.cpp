// See regions.h.

#include "driver/reports/regions/regions.h"

#include "driver/analysis/regions.h"

#include "llvm/Support/Format.h"

#include <cmath>

namespace tally::reports {
namespace {

using analysis::GroupRow;
using analysis::ValueRow;
using llvm::StringRef;

bool holdsAny(StringRef Name, llvm::ArrayRef<std::string> Words) {
  return llvm::any_of(Words, [&](StringRef Word) { return Name.contains_insensitive(Word); });
}

bool passesFilters(const analysis::Query &Wanted, StringRef Name) {
  return (Wanted.Filters.empty() || holdsAny(Name, Wanted.Filters)) &&
         !holdsAny(Name, Wanted.Excludes);
}

template <typename Row> analysis::Shown<Row> keepTop(const Report &Subject, std::vector<Row> Rows) {
  size_t Top = Subject.Options.Rows.Top;
  size_t Omitted = Top != 0 && Top < Rows.size() ? Rows.size() - Top : 0;
  Rows.resize(Rows.size() - Omitted);
  return {std::move(Rows), Omitted};
}

analysis::Shown<GroupRow> selectGroups(const Report &Subject, analysis::Threads Scope) {
  using analysis::SortKey;
  const analysis::Query &Wanted = Subject.Options.Rows;
  std::vector<GroupRow> Rows = analysis::sumGroups(Subject.Whole.Code, Scope);
  llvm::erase_if(Rows, [&](const GroupRow &Row) {
    return !passesFilters(Wanted, Row.Name) || !analysis::asksForGroup(Wanted, Row.Name);
  });
  auto Rank = [&](const GroupRow &Row) {
    return Wanted.Sort == SortKey::Total   ? Row.Sum.TotalNs
           : Wanted.Sort == SortKey::Calls ? Row.Sum.Calls
           : Wanted.Sort == SortKey::PerCall
               ? Row.Sum.TotalNs / std::max<uint64_t>(Row.Sum.Calls, 1)
           : Wanted.Sort == SortKey::Name ? 0
                                          : Row.Sum.SelfNs;
  };
  llvm::sort(Rows, [&](const GroupRow &A, const GroupRow &B) {
    return std::pair(Rank(B), A.Name) < std::pair(Rank(A), B.Name);
  });
  return keepTop(Subject, std::move(Rows));
}

std::vector<ValueRow> wantedValues(const Report &Subject, analysis::Threads Scope) {
  std::vector<ValueRow> Rows = analysis::sumValues(Scope);
  llvm::erase_if(Rows, [&](const ValueRow &Row) {
    return !passesFilters(Subject.Options.Rows, Row.Samples.Name) ||
           !Subject.Select.isInGroups(Row.Path.back());
  });
  return Rows;
}

analysis::Shown<ValueRow> selectValues(const Report &Subject, analysis::Threads Scope) {
  return keepTop(Subject, wantedValues(Subject, Scope));
}

/// Each is not finite where it is unknown.
std::array<std::pair<const char *, double>, 4> statisticsOf(const model::Value &Samples) {
  auto Known = [&](double Number) { return Samples.Count != 0 ? Number : NAN; };
  return {{{"min", Known(Samples.Least)},
           {"max", Known(Samples.Most)},
           {"mean", Known(Samples.Mean)},
           {"deviation", Known(model::deviationOf(Samples))}}};
}

std::string digits(double Number, int Count) {
  std::string Text;
  if (std::isfinite(Number))
    llvm::raw_string_ostream(Text) << llvm::format("%.*g", Count, Number);
  return Text;
}

/// Large numbers are mostly counts or bytes, and read best in full.
std::string readable(double Number) {
  double Size = std::abs(Number);
  if (Size >= 1e4 && Size < 1e15)
    return (Number < 0 ? "-" : "") + grouped(static_cast<uint64_t>(std::llround(Size)));
  return digits(Number, 5);
}

template <typename Namer> std::string pathOf(const ValueRow &Row, Namer NameOf) {
  std::string Text;
  for (model::FunctionId Fn : Row.Path)
    Text += (Text.empty() ? "" : " > ") + NameOf(Fn).str();
  return Text;
}

/// Puts a row with no path, for their sum, before the rows of each name that has several.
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

std::string jsonText(const Report &Subject, StringRef Text) {
  return validUtf8(Subject.Names.ration(Text));
}

} // namespace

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
  int Times = analysis::anyIsTimed(Scope) ? Column::Needed : Column::Hidden;
  uint64_t WallNs = analysis::wallNsOf(Scope);
  Table Rows({{"self%", Column::Numbers, Times},
              {"self", Column::Numbers, Times},
              {"total%", Column::Numbers, Times},
              {"total", Column::Numbers, Times},
              {"calls"},
              {"members", Column::Numbers, 1},
              {"group", Column::Names}});
  analysis::Shown<GroupRow> Shown = selectGroups(Out.subject(), Scope);
  for (const GroupRow &Row : Shown.Rows) {
    Cell Name;
    Name.Name = Row.Name;
    Rows.add({Printer::selfShare(Row.Sum, WallNs), Out.self(Row.Sum),
              Printer::totalShare(Row.Sum, WallNs), Out.total(Row.Sum), grouped(Row.Sum.Calls),
              grouped(Row.Members), Name});
  }
  Out.table(Rows, Shown.Omitted, "group");
}

void writeValues(Printer &Out, analysis::Threads Scope) {
  analysis::Shown<ValueRow> Shown =
      keepTop(Out.subject(), withSums(wantedValues(Out.subject(), Scope)));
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
    for (auto [Key, Number] : statisticsOf(Row.Samples))
      Cells.emplace_back(readable(Number));
    std::string Name = printable(Out.subject().Names.ration(Row.Samples.Name));
    constexpr size_t NameWidth = 30;
    Cells.emplace_back(Out.subject().Options.FullNames ? Name : elide(Name, NameWidth));
    Cells.emplace_back().Name = Paths.emplace_back(
        Row.Path.empty() ? "(all paths)"
                         : pathOf(Row, [&](model::FunctionId Fn) { return Out.nameOf(Fn); }));
    if (Row.Samples.NotFinite != 0)
      Cells.back().Tag = " [and " + grouped(Row.Samples.NotFinite) + " not finite]";
    Rows.add(std::move(Cells));
  }
  Out.table(Rows, Shown.Omitted, "row");
}

void writeGroupAndValueKeys(const Report &Subject, analysis::Threads Scope,
                            llvm::json::OStream &Json) {
  Json.attributeArray("groups", [&] {
    for (const GroupRow &Row : selectGroups(Subject, Scope).Rows)
      Json.object([&] {
        Json.attribute("name", jsonText(Subject, Row.Name));
        Json.attribute("members", Row.Members);
        Json.attribute("calls", Row.Sum.Calls);
        Json.attribute("self_ns", Row.Sum.SelfNs);
        Json.attribute("total_ns", Row.Sum.TotalNs);
        Json.attribute("estimated", Row.Sum.SelfIsEstimated || Row.Sum.TotalIsEstimated);
      });
  });
  Json.attributeArray("values", [&] {
    for (const ValueRow &Row : selectValues(Subject, Scope).Rows)
      Json.object([&] {
        Json.attribute("name", jsonText(Subject, Row.Samples.Name));
        Json.attributeArray("path", [&] {
          for (model::FunctionId Fn : Row.Path)
            Json.value(jsonText(Subject, Subject.Names.symbol(Fn)));
        });
        Json.attribute("count", Row.Samples.Count);
        Json.attribute("not_finite", Row.Samples.NotFinite);
        for (auto [Key, Number] : statisticsOf(Row.Samples))
          Json.attribute(Key, std::isfinite(Number) ? llvm::json::Value(Number) : nullptr);
      });
  });
}

void writeRegionFaultsKey(const Report &Subject, llvm::json::OStream &Json) {
  Json.attributeArray("region_faults", [&] {
    for (const model::RegionFault &Fault : analysis::sumRegionFaults(Subject.Whole))
      Json.object([&] {
        Json.attribute("name", jsonText(Subject, Fault.Name));
        Json.attribute("missing_ends", Fault.MissingEnds);
        Json.attribute("stray_ends", Fault.StrayEnds);
      });
  });
}

void writeMembershipKeys(const Report &Subject, model::FunctionId Fn, llvm::json::OStream &Json) {
  Json.attribute("region", Subject.Whole.Code.function(Fn).IsRegion);
  Json.attributeArray("groups", [&] {
    for (StringRef Name : analysis::groupsOf(Subject.Whole.Code, Fn))
      Json.value(validUtf8(Name));
  });
}

void forEachGroupRow(const Report &Subject, analysis::Threads Scope, SplitRowVisitor Visit) {
  for (const GroupRow &Row : selectGroups(Subject, Scope).Rows)
    Visit(Row.Name, {std::to_string(Row.Members), std::to_string(Row.Sum.Calls),
                     std::to_string(Row.Sum.SelfNs), std::to_string(Row.Sum.TotalNs),
                     Row.Sum.SelfIsEstimated || Row.Sum.TotalIsEstimated ? "true" : "false"});
}

void forEachValueRow(const Report &Subject, analysis::Threads Scope, SplitRowVisitor Visit) {
  constexpr int AllDigits = 17;
  for (const ValueRow &Row : selectValues(Subject, Scope).Rows) {
    std::vector<std::string> Numbers = {std::to_string(Row.Samples.Count),
                                        std::to_string(Row.Samples.NotFinite)};
    for (auto [Key, Number] : statisticsOf(Row.Samples))
      Numbers.push_back(digits(Number, AllDigits));
    std::string Path = pathOf(
        Row, [&](model::FunctionId Fn) { return Subject.Names.ration(Subject.Names.symbol(Fn)); });
    Visit({Subject.Names.ration(Row.Samples.Name), Path}, Numbers);
  }
}

} // namespace tally::reports
