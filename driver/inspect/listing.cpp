// See listing.h.

#include "driver/inspect/listing.h"

#include "driver/render/table.h"
#include "driver/support/text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"

namespace tally::inspect {
namespace {

using llvm::ArrayRef;
using llvm::StringRef;
using render::Cell;
using render::Column;

/// Names come last and whole, ready to be copied into a filter, so no column need give way.
constexpr size_t AnyWidth = 4096;

SiteCounts sumSites(ArrayRef<Function> Functions) {
  SiteCounts Sum = {};
  for (const Function &Fn : Functions)
    for (size_t Kind = 0; Kind < CallKindCount; ++Kind)
      Sum[Kind] += Fn.Sites[Kind];
  return Sum;
}

std::string sitesText(const SiteCounts &Sites) {
  std::vector<std::string> Parts;
  for (size_t Kind = 0; Kind < CallKindCount; ++Kind)
    if (Sites[Kind] != 0)
      Parts.push_back(grouped(Sites[Kind]) + " " + CallKindNames[Kind]);
  return "call sites: " + (Parts.empty() ? "none" : llvm::join(Parts, ", "));
}

std::string placeOf(const Function &Fn) {
  return printable(llvm::sys::path::filename(Fn.File)) +
         (Fn.Line == 0 ? "" : ":" + std::to_string(Fn.Line));
}

std::string reasonOf(const Function &Fn) {
  return printable(unprobed::explain(Fn.Missing, Fn.Rule));
}

void writeTable(render::Table &Rows, llvm::raw_ostream &Out) {
  Out << '\n';
  Rows.write(Out, AnyWidth, /*WholeNames=*/true);
}

} // namespace

void writeTables(ArrayRef<Function> Functions, llvm::raw_ostream &Out) {
  std::vector<Column> Columns;
  for (const char *Kind : ArrayRef<const char *>(CallKindNames).take_front(CallKindCount))
    Columns.push_back({Kind});
  Columns.insert(Columns.end(), {{"where", Column::Words}, {"function", Column::Names}});
  render::Table Probed(Columns);
  render::Table Unprobed({{"why it has no probes", Column::Words}, {"function", Column::Names}});
  size_t ProbedCount = 0;
  size_t ForeignCount = 0;
  for (const Function &Fn : Functions) {
    if (Fn.isProbed()) {
      std::vector<Cell> Row;
      for (uint64_t Count : Fn.Sites)
        Row.emplace_back(grouped(Count), Count == 0 ? render::Tone::Faint : render::Tone::Plain);
      Row.insert(Row.end(), {Cell(placeOf(Fn), render::Tone::Faint), render::named(Fn.Name)});
      Probed.add(std::move(Row));
      ++ProbedCount;
    } else if (StringRef(Fn.Missing.Keyword) == WithoutTally.Keyword) {
      ++ForeignCount;
    } else {
      Unprobed.add({reasonOf(Fn), render::named(Fn.Name)});
    }
  }
  Out << counted(ProbedCount, "function") << " with probes; " << sitesText(sumSites(Functions))
      << '\n';
  if (ProbedCount != 0)
    writeTable(Probed, Out);
  if (ProbedCount + ForeignCount != Functions.size())
    writeTable(Unprobed, Out);
  if (ForeignCount != 0)
    Out << '\n' << counted(ForeignCount, "other function") << ": " << WithoutTally.Phrase << '\n';
}

void writeIdleEntries(ArrayRef<FilterEntry> Idle, llvm::raw_ostream &Out) {
  if (!Idle.empty())
    Out << "\nFilter entries that matched nothing:\n";
  for (const FilterEntry &Entry : Idle)
    Out << "  " << printable(Entry.Origin) << (Entry.Text.empty() ? "" : ": ")
        << printable(Entry.Text) << '\n';
}

void writeVerdicts(ArrayRef<Function> Functions, llvm::raw_ostream &Out) {
  for (const Function &Fn : Functions) {
    Out << "'" << printable(Fn.Name) << "' ";
    if (Fn.isProbed())
      Out << "(" << placeOf(Fn) << ") is probed; " << sitesText(Fn.Sites) << '\n';
    else
      Out << "is not probed: " << reasonOf(Fn) << '\n';
  }
}

void writeJson(ArrayRef<Function> Functions, ArrayRef<FilterEntry> Idle, llvm::raw_ostream &Out) {
  llvm::json::OStream Json(Out, /*IndentSize=*/1);
  auto TextOrNull = [&](StringRef Key, StringRef Text) {
    Json.attribute(Key, Text.empty() ? llvm::json::Value(nullptr) : validUtf8(Text));
  };
  auto Sites = [&](const SiteCounts &Counts) {
    Json.attributeObject("call_sites", [&] {
      for (size_t Kind = 0; Kind < CallKindCount; ++Kind)
        Json.attribute(CallKindNames[Kind], Counts[Kind]);
    });
  };
  auto Keys = [&](const Function &Fn) {
    Json.attribute("symbol", validUtf8(Fn.Symbol));
    Json.attribute("name", validUtf8(Fn.Name));
    Json.attribute("binary", validUtf8(Fn.Path));
    Json.attribute("file", validUtf8(Fn.File));
    Json.attribute("line", Fn.Line);
    Json.attribute("probed", Fn.isProbed());
    TextOrNull("reason", Fn.Missing.Keyword);
    TextOrNull("rule", Fn.Rule);
    Sites(Fn.Sites);
  };
  Json.object([&] {
    Sites(sumSites(Functions));
    Json.attributeArray("functions", [&] {
      for (const Function &Fn : Functions)
        Json.object([&] { Keys(Fn); });
    });
    Json.attributeArray("unmatched_entries", [&] {
      for (const FilterEntry &Entry : Idle)
        Json.object([&] {
          Json.attribute("rule", validUtf8(Entry.Origin));
          TextOrNull("text", Entry.Text);
        });
    });
  });
  Out << '\n';
}

} // namespace tally::inspect
