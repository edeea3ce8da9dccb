// See filter_note.h. A program without probes never calls the runtime, so only its file can say
// that there were filters.

#include "driver/analysis/filter_note.h"

#include "driver/support/elf_file.h"
#include "driver/support/regular_file.h"
#include "pass/shared/unprobed_records.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace tally::analysis {
namespace {

using llvm::StringRef;

/// The first rule that left out a function of the program, or else nothing.
std::string ruleOfFilterIn(const std::string &Program) {
  llvm::Expected<RegularFile> Opened = RegularFile::open(Program);
  if (!Opened) {
    llvm::consumeError(Opened.takeError());
    return "";
  }
  ElfFile File(Opened->descriptor());
  StringRef Rule;
  File.forEachSection([&](Elf_Scn *Section, const GElf_Shdr &Header) {
    const Elf_Data *Data =
        File.nameOf(Header) == unprobed::Section ? elf_getdata(Section, nullptr) : nullptr;
    if (!Data || !Data->d_buf)
      return;
    StringRef Records(static_cast<const char *>(Data->d_buf), Data->d_size);
    Rule = Records.split(static_cast<char>(unprobed::Reason::Rule)).second.split('\0').first;
  });
  return Rule.str();
}

} // namespace

void addNoteOnFilters(const model::Profile &Whole, std::vector<std::string> &Notes) {
  auto IsProbed = [](const model::Function &Fn) { return !Fn.IsNative && !Fn.IsRegion; };
  if (llvm::any_of(Whole.Code.functions(), IsProbed))
    return;
  llvm::StringSet<> Tried;
  for (const model::Process &One : Whole.Processes) {
    if (!Tried.insert(One.Executable).second)
      continue;
    if (std::string Rule = ruleOfFilterIn(One.Executable); !Rule.empty()) {
      Notes.push_back("No call was counted: the filters left nothing probed that ran (" + Rule +
                      "). `tally inspect " + One.Executable +
                      "` says why, and lists the entries that matched nothing.");
      return;
    }
  }
}

} // namespace tally::analysis
