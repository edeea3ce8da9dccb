// Reads any bytes as a profile and writes every view of it, for the fuzzer and the property test.

#ifndef TALLY_TESTS_FUZZ_EVERY_VIEW_H
#define TALLY_TESTS_FUZZ_EVERY_VIEW_H

#include "driver/reader/reader.h"
#include "driver/reader/runs/profile_file.h"
#include "driver/reports/views.h"

#include "llvm/Support/JSON.h"
#include "llvm/Support/MemoryBuffer.h"

namespace tally::test {

inline llvm::Expected<model::Profile> readBytes(llvm::StringRef Bytes) {
  // The copy is aligned.
  auto Copy = llvm::MemoryBuffer::getMemBufferCopy(Bytes);
  llvm::Expected<Image> Records = reader::checkHeader(Copy->getBuffer(), "app.tally");
  if (!Records)
    return Records.takeError();
  model::Profile Whole;
  reader::ElfSymbols Symbols;
  reader::CatalogAccess Code(Whole.Code);
  Whole.Processes.push_back(reader::decodeProcess(*Records, "app.tally", /*IsLive=*/false,
                                                  {/*IsNet=*/false, /*ReadsEvents=*/true}, Symbols,
                                                  Code, Whole.Losses));
  return Whole;
}

/// Whether each format of the view that Choice picks is valid UTF-8 with no control characters
/// but line ends, and its JSON parses.
inline bool viewsAreWellFormed(const model::Profile &Whole, size_t Choice) {
  constexpr size_t Views = std::size(reports::Views);
  static const std::vector<llvm::StringRef> SortKeys = analysis::sortKeys();
  render::ReportOptions Options;
  Options.Shows = static_cast<render::View>(Choice % Views);
  Options.Rows.Sort = SortKeys[Choice / Views % SortKeys.size()];
  Options.PerThread = Choice / Views % 2 == 0 && !hasTrait(Options, reports::HoldsThreads);
  Options.Rows.Top = Choice % 7;
  Options.Width = Choice % 131;
  Options.Function = "a";
  bool NeedsSamples = Options.Shows == render::View::Lines ||
                      Options.Shows == render::View::Sites ||
                      Options.Rows.Sort == analysis::SortKey::TotalCpu ||
                      Options.Rows.Sort == analysis::SortKey::Blocked;
  const analysis::Figure *Key = analysis::figureTitled(*Options.Rows.Sort);
  bool NeedsHeap = Key && (Key->ShownIn & analysis::InHeapTotals) != 0;
  for (render::Format As : {render::Format::Text, render::Format::Csv, render::Format::Json}) {
    Options.As = As;
    std::string Text;
    llvm::raw_string_ostream Out(Text);
    if (llvm::errorToBool(reports::writeReport(Whole, Options, Out)))
      return Text.empty() && (Options.Shows == render::View::Function || NeedsSamples || NeedsHeap ||
                              !analysis::hasCounts(Whole));
    auto IsControl = [](uint8_t Byte) { return Byte < ' ' && Byte != '\n' && Byte != '\r'; };
    if (!llvm::json::isUTF8(Text) || llvm::any_of(Text, IsControl) ||
        (As == render::Format::Json && llvm::errorToBool(llvm::json::parse(Text).takeError())))
      return false;
  }
  return true;
}

} // namespace tally::test

#endif
