// See io.h.

#include "driver/analysis/io.h"

#include "llvm/ADT/STLExtras.h"

#include <map>

namespace tally::analysis {

bool hasIo(const model::Profile &Whole) {
  return llvm::any_of(Whole.Processes, [](const model::Process &One) { return bool(One.Io); });
}

std::vector<FileRow> sumFiles(const model::Profile &Whole) {
  std::map<llvm::StringRef, std::map<model::Origin, model::IoFigures>> ByFile;
  for (const model::Process &One : Whole.Processes)
    if (One.Io)
      for (const model::FileUse &Use : One.Io->Uses)
        ByFile[Use.File][Use.By] += Use.Sum;
  auto TookLonger = [](const auto &A, const auto &B) { return A.Sum.Ns > B.Sum.Ns; };
  std::vector<FileRow> Rows;
  for (const auto &[File, ByOrigin] : ByFile) {
    FileRow &Row = Rows.emplace_back();
    Row.File = File;
    for (const auto &[By, Sum] : ByOrigin) {
      Row.Sum += Sum;
      Row.Uses.push_back({File, By, Sum});
    }
    llvm::stable_sort(Row.Uses, TookLonger);
  }
  llvm::stable_sort(Rows, TookLonger);
  return Rows;
}

} // namespace tally::analysis
