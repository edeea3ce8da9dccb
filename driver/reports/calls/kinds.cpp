// The text views of call kinds: in total, by function, and by site with its targets.

#include "driver/reports/calls/calls.h"

#include "llvm/ADT/STLExtras.h"

namespace tally::reports {
namespace {

void writeKindTable(Printer &Out, llvm::ArrayRef<analysis::SiteRow> Sites, uint64_t AllCalls) {
  Table Rows({{"kind", Column::Words},
              {"calls"},
              {"share"},
              {"sites"},
              {"with one target", Column::Words, 1}});
  for (size_t Index = 0; Index < CallKindCount; ++Index) {
    auto Kind = static_cast<CallKind>(Index);
    uint64_t Calls = 0, Count = 0, SingleCalls = 0, SingleCount = 0;
    for (const analysis::SiteRow &Site : Sites) {
      if (Site.Kind != Kind)
        continue;
      Calls += Site.Calls;
      ++Count;
      SingleCalls += Site.Targets.size() == 1 ? Site.Calls : 0;
      SingleCount += Site.Targets.size() == 1 ? 1 : 0;
    }
    std::string Single = counted(SingleCount, "site") + ", making " +
                         percentage(shareOf(SingleCalls, Calls)) + " of these calls";
    Rows.add({nameOf(Kind).str(), grouped(Calls), percentage(shareOf(Calls, AllCalls)),
              grouped(Count), hasTargets(Kind) && SingleCount != 0 ? Single : ""});
  }
  Out.table(Rows);
  Out.blankLine();
}

/// The callee's wall time and CPU time.
std::pair<Cell, Cell> timesOf(Printer &Out, const analysis::Target &To) {
  if (!Out.subject().HasCpuTimes)
    return {};
  return {Out.time(static_cast<double>(To.TotalNs), To.TimeIsEstimated), Out.cpu(To.TotalCpuNs)};
}

void addTargets(Printer &Out, const analysis::SiteRow &Site, Table &Rows) {
  constexpr size_t FewTargets = 8;
  constexpr size_t ShareWidth = 6;
  llvm::ArrayRef<analysis::Target> Shown = Site.Targets;
  if (!Out.showsAll() && Shown.size() > FewTargets + 1)
    Shown = Shown.take_front(FewTargets);
  auto Add = [&](const analysis::Target &To, Cell Name) {
    std::string Share = percentage(shareOf(To.Calls, Site.Calls));
    Share.insert(0, std::max(ShareWidth, Share.size()) - Share.size(), ' ');
    Name.Text = Share + " " + Name.Text;
    auto [Total, Cpu] = timesOf(Out, To);
    Rows.add({{grouped(To.Calls), Tone::Faint}, {}, Total, Cpu, {}, {}, std::move(Name), {}});
  };
  for (const analysis::Target &To : Shown)
    Add(To, Out.name(To.Fn));
  analysis::SiteRow Rest;
  Rest.Targets = llvm::ArrayRef(Site.Targets).drop_front(Shown.size()).vec();
  if (Shown.size() < Site.Targets.size())
    Add(Rest.sum(), {grouped(Site.Targets.size() - Shown.size()) + " more", Tone::Faint});
}

} // namespace

void writeKindTotals(Printer &Out, analysis::Threads Scope) {
  analysis::KindCounts Counts = analysis::sumKinds(Scope);
  std::vector<std::string> Parts;
  for (size_t Kind = 0; Kind < CallKindCount; ++Kind)
    Parts.push_back(grouped(Counts[Kind]) + " " + CallKindNames[Kind]);
  Out.prose("Calls: " + llvm::join(Parts, ", "));
}

void writeKinds(Printer &Out, analysis::Threads Scope) {
  writeKindTable(Out, analysis::sumSites(Scope), analysis::totalOf(analysis::sumKinds(Scope)));
  std::vector<Column> Columns = {{"calls made", Column::Numbers, 1}};
  for (size_t Kind = 0; Kind < CallKindCount; ++Kind)
    Columns.push_back({CallKindNames[Kind]});
  Columns.push_back({"by function", Column::Names});
  Table Rows(std::move(Columns));
  analysis::Shown<analysis::FunctionRow> Shown = Out.subject().Select.callingFunctions(Scope);
  for (const analysis::FunctionRow &Row : Shown.Rows) {
    std::vector<Cell> Cells = {grouped(analysis::totalOf(Row.Made))};
    for (uint64_t Calls : Row.Made)
      Cells.emplace_back(Calls == 0 ? "" : grouped(Calls));
    Cells.push_back(Out.name(Row.Fn));
    Rows.add(std::move(Cells));
  }
  Out.table(Rows, Shown.Omitted, "function");
}

void writeSites(Printer &Out, analysis::Threads Scope) {
  uint64_t AllCalls = analysis::totalOf(analysis::sumKinds(Scope));
  std::vector<analysis::SiteRow> Sites = analysis::sumSites(Scope);
  writeKindTable(Out, Sites, AllCalls);
  Table Rows({{"calls"},
              {"share", Column::Numbers, 2},
              numbersIf(analysis::anyIsTimed(Scope), "total"),
              {"total cpu", Column::Numbers, 1},
              {"kind", Column::Words, Out.subject().Options.Rows.Kind ? 3 : Column::Needed},
              {"caller", Column::Names},
              {"callee", Column::Names},
              {"where", Column::Words}});
  analysis::Shown<analysis::SiteRow> Shown = Out.subject().Select.sites(std::move(Sites));
  for (const analysis::SiteRow &Site : Shown.Rows) {
    Cell Callee = Out.name(Site.Targets.front().Fn);
    if (Site.Targets.size() > 1) {
      Callee = counted(Site.Targets.size(), "target") + ":";
    } else if (hasTargets(Site.Kind)) {
      Callee.Text = "only ";
      Callee.Style = Tone::Good;
    } else {
      Callee.Tag.clear();
    }
    const model::Site &From = Out.subject().Whole.Code.site(Site.From);
    auto [Total, Cpu] = timesOf(Out, Site.sum());
    Rows.add({grouped(Site.Calls), percentage(shareOf(Site.Calls, AllCalls)), Total, Cpu,
              nameOf(Site.Kind).str(), Out.name(Site.Caller), std::move(Callee),
              Printer::place(From.File, From.Line)});
    if (Site.Targets.size() > 1)
      addTargets(Out, Site, Rows);
  }
  Out.table(Rows, Shown.Omitted, "site");
}

} // namespace tally::reports
