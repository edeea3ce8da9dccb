// See io.h.

#include "driver/reports/io/io.h"

#include "driver/analysis/io.h"
#include "driver/render/origins.h"
#include "rt/format/io.h"

namespace tally::reports {
namespace {

using analysis::FileRow;
using model::IoFigures;

analysis::Shown<FileRow> selectFiles(const Report &Subject, std::vector<FileRow> All) {
  return selectRows(
      Subject, std::move(All), [](const FileRow &Row) { return Row.File; },
      [](const FileRow &Row) { return Row.Sum.calls(); });
}

/// While a call was in progress.
uint64_t bytesPerSecond(const IoFigures &Sum) {
  constexpr double Second = 1e9;
  return static_cast<uint64_t>(std::min(shareOf(Sum.bytes(), Sum.Ns) * Second, 1e18));
}

const char *kindOf(llvm::StringRef File) {
  return File.starts_with(layout::SocketPrefix) ? "socket"
         : File.starts_with(layout::PipePrefix) ? "pipe"
         : File.starts_with("/")                ? "file"
                                                : "other";
}

void putSum(FieldWriter &Out, const IoFigures &Sum) {
  Out.put({{"calls", Sum.calls()},
           {"reads", Sum.Reads},
           {"writes", Sum.Writes},
           {"syncs", Sum.Syncs},
           {"bytes_read", Sum.BytesRead},
           {"bytes_written", Sum.BytesWritten},
           {"time_ns", Sum.Ns},
           {"bytes_per_second", bytesPerSecond(Sum)},
           {"errors", Sum.Errors},
           {"would_block", Sum.WouldBlock}});
}

Cell bytesCell(uint64_t Bytes) { return Bytes == 0 ? "" : bytesText(Bytes); }
Cell countCell(uint64_t Count) { return Count == 0 ? "" : grouped(Count); }

void writeTotals(Printer &Out, const IoFigures &Sum) {
  std::string Errors = counted(Sum.Errors, "error");
  if (Sum.WouldBlock != 0)
    Errors += ", " + grouped(Sum.WouldBlock) + " of them EAGAIN";
  Out.prose("I/O: " + counted(Sum.calls(), "call") + " in " + timeText(Sum.Ns) + "; " +
                bytesText(Sum.BytesRead) + " read, " + bytesText(Sum.BytesWritten) + " written; " +
                Errors,
            Tone::Strong);
}

void writeFiles(Printer &Out, const analysis::Shown<FileRow> &Files, const IoFigures &All) {
  Table Rows({{"time"},
              {"calls"},
              numbersIf(All.Syncs != 0, "syncs", 1),
              numbersIf(All.Errors != 0, "errors"),
              {"read"},
              {"written"},
              {"per call", Column::Numbers, 2},
              {"rate"},
              {"file", Column::Names}});
  for (const FileRow &Row : Files.Rows) {
    const IoFigures &Sum = Row.Sum;
    uint64_t Transfers = Sum.Reads + Sum.Writes;
    Rows.add({timeText(Sum.Ns), grouped(Sum.calls()), countCell(Sum.Syncs), countCell(Sum.Errors),
              bytesCell(Sum.BytesRead), bytesCell(Sum.BytesWritten),
              bytesCell(Transfers != 0 ? Sum.bytes() / Transfers : 0),
              bytesPerSecond(Sum) != 0 ? bytesText(bytesPerSecond(Sum)) + "/s" : "",
              named(Row.File)});
  }
  Out.blankLine();
  Out.table(Rows, Files.Omitted, "file");
}

void writeUses(Printer &Out, const FileRow &File) {
  constexpr size_t FewPaths = 5;
  llvm::BumpPtrAllocator Texts;
  Table Rows(
      {{"time"}, {"calls"}, {"bytes"}, {"call path", Column::Names}, {"where", Column::Words, 1}});
  size_t Shown = std::min(File.Uses.size(), Out.rowLimit(FewPaths));
  for (const model::FileUse &Use : llvm::ArrayRef(File.Uses).take_front(Shown))
    Rows.add({timeText(Use.Sum.Ns), grouped(Use.Sum.calls()), bytesCell(Use.Sum.bytes()),
              pathCell(Out, Use.By.Frames, Use.By.IsCut, Texts), placeOf(Out.subject(), Use.By)});
  Out.blankLine();
  Out.prose(File.File, Tone::Strong);
  Out.table(Rows, File.Uses.size() - Shown, "path");
}

} // namespace

void writeIo(Printer &Out, analysis::Threads /*Scope*/) {
  constexpr size_t FewFiles = 5;
  const model::Profile &Whole = Out.subject().Whole;
  if (!analysis::hasIo(Whole))
    return Out.prose("I/O was not recorded. Run the program with TALLY_IO=1.");
  std::vector<FileRow> All = analysis::sumFiles(Whole);
  IoFigures Sum;
  for (const FileRow &Row : All)
    Sum += Row.Sum;
  writeTotals(Out, Sum);
  analysis::Shown<FileRow> Files = selectFiles(Out.subject(), std::move(All));
  if (Files.Rows.empty())
    return;
  writeFiles(Out, Files, Sum);
  for (const FileRow &Row : llvm::ArrayRef(Files.Rows).take_front(Out.rowLimit(FewFiles)))
    writeUses(Out, Row);
  Out.explain("Time and rate are of the calls alone. A read's time includes waiting for data.");
}

void putFile(FieldWriter &Out, const FileRow &Row) {
  Out.put({{"file", Row.File}, {"kind", kindOf(Row.File)}});
  putSum(Out, Row.Sum);
  if (JsonWriter *Json = Out.json())
    Json->putRows("paths", Row.Uses, [](JsonWriter &Inner, const model::FileUse &Use) {
      putOrigin(Inner, Use.By);
      putSum(Inner, Use.Sum);
    });
}

void writeIoCsv(CsvWriter &Out, analysis::Threads /*Scope*/) {
  Out.putRows(selectFiles(Out.Subject, analysis::sumFiles(Out.Subject.Whole)).Rows, putFile);
}

void putIo(JsonWriter &Json) {
  Json.putRows("io", selectFiles(Json.Subject, analysis::sumFiles(Json.Subject.Whole)).Rows,
               putFile);
}

} // namespace tally::reports
