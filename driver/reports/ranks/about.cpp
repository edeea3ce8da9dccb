// The view of a run's setting as text.

#include "driver/reports/ranks/ranks.h"

namespace tally::reports {
namespace {

constexpr size_t FewVariants = 4;
constexpr size_t WidestName = 32;

std::string holdersOf(const analysis::Variant &One) {
  if (One.Ranks.size() != 0)
    return One.Ranks.phrase();
  return One.Processes == 1 ? "pid " + std::to_string(One.FirstPid)
                            : grouped(One.Processes) + " processes";
}

/// Values are written whole, since they are there to be read and copied.
void writeSetting(Printer &Out, const analysis::Setting &One, size_t NameWidth) {
  std::string Name = printable(One.Name);
  auto WriteLine = [&](const std::string &Text, Tone Style) {
    Name.append(std::max(NameWidth, widthOf(Name)) - widthOf(Name) + 2, ' ');
    Out.line(llvm::StringRef(std::exchange(Name, "") + Text).rtrim(), Style);
  };
  std::vector<std::string> Lines = variantLines(One, Out.showsAll());
  for (const std::string &Line : Lines)
    WriteLine(Line, One.Differs ? Tone::Warm : Tone::Plain);
  if (size_t Omitted = One.Variants.size() - Lines.size())
    WriteLine("... and " + counted(Omitted, "more value") + " (--top all)", Tone::Faint);
}

} // namespace

std::vector<std::string> variantLines(const analysis::Setting &One, bool ShowsAll) {
  llvm::ArrayRef<analysis::Variant> Variants = One.Variants;
  std::vector<std::string> Lines;
  for (const analysis::Variant &Kind : ShowsAll ? Variants : Variants.take_front(FewVariants))
    Lines.push_back((Variants.size() > 1 ? holdersOf(Kind) + ": " : "") +
                    printable(Kind.Value.value_or("(not set)")));
  return Lines;
}

void writeAbout(Printer &Out, analysis::Threads /*Scope*/) {
  std::vector<analysis::Setting> Settings = analysis::settingsOf(Out.subject().Whole);
  size_t NameWidth = 0;
  for (const analysis::Setting &One : Settings)
    if (One.Name.size() <= WidestName)
      NameWidth = std::max(NameWidth, One.Name.size());
  auto WriteGroup = [&](const char *Title, bool Differs) {
    Out.prose(Title, Tone::Strong);
    for (const analysis::Setting &One : Settings)
      if (One.Differs == Differs)
        writeSetting(Out, One, NameWidth);
  };
  if (llvm::any_of(Settings, [](const analysis::Setting &One) { return One.Differs; })) {
    WriteGroup("What differs between ranks", true);
    Out.blankLine();
  }
  WriteGroup("What ran, and how", false);
}

} // namespace tally::reports
