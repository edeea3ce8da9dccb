// Prints what driver/symbols knows of the addresses on standard input, for the lit tests.
//
// Usage: tally-symbols-tool names|lines PATH BUILD_ID|SIZE:MODIFIED_NS [DEBUG_FOLDER]
//
// All that it prints has been saved and loaded again.

#include "driver/symbols/saved_symbols.h"
#include "driver/symbols/source_text.h"
#include "driver/symbols/symbolize.h"

#include "llvm/Support/Path.h"

#include <iostream>

using namespace tally::symbols;

namespace {

void printPlace(const BinarySymbols &Symbols, uint64_t Address, const CodePlace &Place) {
  const auto Where = [&](uint32_t File, uint32_t Line) {
    return llvm::sys::path::filename(Symbols.Files[File].Path).str() + ":" + std::to_string(Line);
  };
  std::cout << Symbols.Names[Place.Symbol] << "+" << Address - Place.SymbolStart;
  if (Place.Line != 0)
    std::cout << " defined " << Where(Place.File, Place.Line);
  for (const SourceFrame &Frame : Place.Frames)
    std::cout << " | " << Symbols.Names[Frame.Function] << " " << Where(Frame.File, Frame.Line);
  std::cout << "\n";
}

void printSource(const BinarySymbols &Symbols, const SourceFrame &Frame) {
  SourceText Text = readSourceLines(Symbols.Files[Frame.File], Symbols.BuiltNs, Frame.Line);
  std::cout << "source " << describe(Text.State).str() << ": " << Text.Lines[Frame.Line] << "\n";
}

} // namespace

int main(int Count, char **Words) {
  if (Count < 4)
    return 2;
  BinaryId Binary = {Words[2], Words[3]};
  if (const auto [Size, Time] = llvm::StringRef(Words[3]).split(':'); !Time.empty())
    Binary = {Words[2], "", std::stoull(Size.str()), std::stoull(Time.str())};
  std::vector<uint64_t> Addresses;
  for (uint64_t Address = 0; std::cin >> std::hex >> Address;)
    Addresses.push_back(Address);

  const Detail Level = llvm::StringRef(Words[1]) == "lines" ? Detail::Lines : Detail::Names;
  const BinarySymbols Symbols = llvm::cantFail(loadSymbols(saveSymbols(
      Symbolizer(Binary, Level, Count > 4 ? Words[4] : SystemDebugFolder).describe(Addresses))));
  for (uint64_t Address : Addresses) {
    if (const CodePlace *Place = Symbols.find(Address))
      printPlace(Symbols, Address, *Place);
    else
      std::cout << "unknown\n";
  }
  if (const CodePlace *First = Addresses.empty() ? nullptr : Symbols.find(Addresses.front());
      First && !First->Frames.empty())
    printSource(Symbols, First->Frames.front());
  const std::optional<tally::Problem> Lack = shortcomingOf(Symbols);
  std::cout << (Lack ? Lack->What : "nothing is lacking") << "\n";
}
