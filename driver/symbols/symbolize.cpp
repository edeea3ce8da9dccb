// See symbolize.h.

#include "driver/symbols/symbolize.h"

#include "driver/symbols/debug_lines.h"
#include "driver/symbols/elf_files.h"
#include "driver/symbols/symbol_table.h"

#include <algorithm>

namespace tally::symbols {

Symbolizer::Symbolizer(const BinaryId &Binary, Detail Level, llvm::StringRef DebugFolder) {
  Blank.Binary = Binary;
  Blank.Level = Level;
  Main = openBinary(Binary, Blank.State);
  const bool IsEnough =
      Main && Main->section(".symtab") && (Level == Detail::Names || Main->hasDebugInfo());
  if (!IsEnough)
    Separate = openDebugFile(Binary, Main.get(), DebugFolder);
  if (!Main && !Separate)
    return;
  Blank.BuiltNs = (Main ? Main : Separate)->ModifiedNs;
  Table = std::make_unique<SymbolTable>(Main.get(), Separate.get());
  Blank.IsStripped = Table->isStripped();
}

Symbolizer::~Symbolizer() = default;

FunctionName Symbolizer::functionAt(uint64_t Address) const {
  const SymbolTable::Symbol *Found = Table ? Table->find(Address) : nullptr;
  return Found ? FunctionName{Found->fullName(), Found->Unit.str(), Found->Start} : FunctionName();
}

BinarySymbols Symbolizer::describe(llvm::ArrayRef<uint64_t> Addresses) const {
  BinarySymbols Result = Blank;
  if (!Table)
    return Result;
  std::vector<uint64_t> Sorted = Addresses.vec();
  std::sort(Sorted.begin(), Sorted.end());
  Sorted.erase(std::unique(Sorted.begin(), Sorted.end()), Sorted.end());

  NameIndex Names(Result.Names);
  for (uint64_t Address : Sorted) {
    if (const SymbolTable::Symbol *Found = Table->find(Address)) {
      CodePlace &Place = Result.Places[Address];
      Place.Symbol = Names.indexOf(Found->fullName());
      Place.SymbolStart = Found->Start;
      Place.Unit = Names.indexOf(Found->Unit);
    }
  }

  const ElfFile *Debug = Main && Main->hasDebugInfo() ? Main.get() : Separate.get();
  Result.HasDebugInfo = Result.Level == Detail::Lines && Debug && Debug->hasDebugInfo();
  if (Result.HasDebugInfo)
    addLines(*Debug, Sorted, Names, Result);
  return Result;
}

std::optional<Problem> shortcomingOf(const BinarySymbols &Symbols) {
  const std::string Name = "'" + Symbols.Binary.Path + "'";
  const char *PutBack = "put the file that ran back in its place, or run the program again";
  const bool WantsLines = Symbols.Level == Detail::Lines;
  if (Symbols.Places.empty() && Symbols.State == BinaryState::Missing)
    return Problem{Name + " is gone, so its code has no names", PutBack};
  if (Symbols.Places.empty() && Symbols.State == BinaryState::Changed)
    return Problem{Name + " has changed since the run, so its code has no names", PutBack};
  if (Symbols.Places.empty() && Symbols.State == BinaryState::Unreadable)
    return Problem{Name + " cannot be read as an ELF file, so its code has no names",
                   "check its permissions"};
  if (Symbols.IsStripped && !Symbols.HasDebugInfo)
    return Problem{Name + " is stripped, so only the functions that it exports have names",
                   "install its debug package, or use a build that is not stripped"};
  if (WantsLines && !Symbols.HasDebugInfo)
    return Problem{Name + " has no debug information, so its code has no lines",
                   "install its debug package, or build it with -g"};
  if (Symbols.HasBadDebugInfo)
    return Problem{"some of the debug information of " + Name + " is damaged or of an unknown kind",
                   ""};
  if (Symbols.LacksSplitInfo)
    return Problem{"a .dwo file of " + Name +
                       " is gone or changed, so some inlined functions are " + "not shown",
                   "put it back, or put the program's .dwp file beside it"};
  return std::nullopt;
}

} // namespace tally::symbols
