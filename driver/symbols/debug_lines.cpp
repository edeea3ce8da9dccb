// See debug_lines.h. Each unit's first entry says which addresses it covers, and only the units
// that cover a wanted address are read further.
//
// LLVM parses the DWARF, but the searches are made here. GNU linkers leave the entries of discarded
// functions at address 0, where LLVM's own searches let a long one hide real code.

#include "driver/symbols/debug_lines.h"

#include "llvm/DebugInfo/DWARF/DWARFCompileUnit.h"
#include "llvm/DebugInfo/DWARF/DWARFContext.h"
#include "llvm/DebugInfo/DWARF/DWARFDebugLine.h"

using namespace llvm;

namespace tally::symbols {
namespace {

using LineTable = DWARFDebugLine::LineTable;
constexpr auto FullPath = DILineInfoSpecifier::FileLineInfoKind::AbsoluteFilePath;

/// What the readers of all units have in common.
struct Shared {
  uint32_t indexOf(const SourceFile &File) {
    const auto [Place, IsNew] = FileIndexes.try_emplace(File.Path, Into.Files.size());
    if (IsNew)
      Into.Files.push_back(File);
    else if (Into.Files[Place->second].Md5.empty())
      Into.Files[Place->second].Md5 = File.Md5;
    return Place->second;
  }

  /// Calls Visit with the addresses of Sorted that lie in each of the entry's ranges.
  template <typename Visitor>
  void forEachRange(const DWARFDie &Entry, ArrayRef<uint64_t> Sorted, Visitor Visit) {
    Expected<DWARFAddressRangesVector> Ranges = Entry.getAddressRanges();
    if (!Ranges)
      return noteDamage(Ranges.takeError());
    for (const DWARFAddressRange &Range : *Ranges)
      if (const ArrayRef<uint64_t> Inside = within(Sorted, Range.LowPC, Range.HighPC);
          !Inside.empty())
        Visit(Inside);
  }

  ArrayRef<uint64_t> within(ArrayRef<uint64_t> Sorted, uint64_t Begin, uint64_t End) const {
    if (Begin < FirstCode || End <= Begin)
      return {};
    return {lower_bound(Sorted, Begin), lower_bound(Sorted, End)};
  }

  void noteDamage(Error Failure) {
    consumeError(std::move(Failure));
    Into.HasBadDebugInfo = true;
  }

  NameIndex &Names;
  BinarySymbols &Into;
  uint64_t FirstCode;
  StringMap<uint32_t> FileIndexes;
};

class UnitReader {
public:
  UnitReader(Shared &All, DWARFUnit &Unit, const LineTable &Table)
      : All(All), Unit(Unit), Table(Table) {}

  void read(ArrayRef<uint64_t> Sorted) {
    const DWARFDie Top = Unit.getNonSkeletonUnitDIE(/*ExtractUnitDIEOnly=*/false);
    if (!Top)
      return;
    DWARFUnit &Full = *Top.getDwarfUnit();
    All.Into.LacksSplitInfo |= &Full == &Unit && Unit.getDWOId();
    // A function's entry may lie within that of a namespace, a class or another function.
    for (const DWARFDebugInfoEntry &Entry : Full.dies())
      if (Entry.getTag() == dwarf::DW_TAG_subprogram)
        descend(DWARFDie(&Full, &Entry), Sorted, 0);
    for (const DWARFDebugLine::Sequence &Sequence : Table.Sequences)
      for (uint64_t Address : All.within(Sorted, Sequence.LowPC, Sequence.HighPC))
        describe(Address, Sequence);
  }

private:
  void descend(const DWARFDie &Scope, ArrayRef<uint64_t> Sorted, unsigned Depth) {
    constexpr unsigned MostNestedScopes = 1000;
    std::vector<uint64_t> Inside;
    All.forEachRange(Scope, Sorted, [&](ArrayRef<uint64_t> Some) { append_range(Inside, Some); });
    if (Inside.empty() || Depth == MostNestedScopes)
      return;
    sort(Inside);
    Inside.erase(std::unique(Inside.begin(), Inside.end()), Inside.end());
    for (uint64_t Address : Inside) {
      // A linker may fold identical functions into one.
      if (Depth == 0)
        Chains[Address].clear();
      if (Scope.isSubroutineDIE())
        Chains[Address].push_back(Scope);
    }
    for (const DWARFDie &Child : Scope.children())
      if (Child.getTag() == dwarf::DW_TAG_inlined_subroutine ||
          Child.getTag() == dwarf::DW_TAG_lexical_block)
        descend(Child, Inside, Depth + 1);
  }

  const DWARFDebugLine::Row &rowAt(uint64_t Address, const DWARFDebugLine::Sequence &In) const {
    const auto First = Table.Rows.begin() + In.FirstRowIndex;
    return *std::prev(std::partition_point(
        First + 1, Table.Rows.begin() + In.LastRowIndex,
        [&](const DWARFDebugLine::Row &Row) { return Row.Address.Address <= Address; }));
  }

  uint32_t fileAt(uint64_t Number) {
    const auto [Place, IsNew] = Files.try_emplace(Number, 0);
    SourceFile File;
    if (IsNew && Table.getFileNameByIndex(Number, Unit.getCompilationDir(), FullPath, File.Path)) {
      if (Table.Prologue.ContentTypes.HasMD5)
        File.Md5 = Table.Prologue.getFileNameEntry(Number).Checksum.digest().str().str();
      Place->second = All.indexOf(File);
    }
    return Place->second;
  }

  uint32_t nameOf(const DWARFDie &Function) {
    const auto [Place, IsNew] = FunctionNames.try_emplace(Function.getOffset(), 0);
    if (const char *Name = IsNew ? Function.getSubroutineName(DINameKind::LinkageName) : nullptr)
      Place->second = All.Names.indexOf(Name);
    return Place->second;
  }

  void describe(uint64_t Address, const DWARFDebugLine::Sequence &Sequence) {
    CodePlace &Place = All.Into.Places[Address];
    if (!Place.Frames.empty())
      return;
    const DWARFDebugLine::Row &Row = rowAt(Address, Sequence);
    SourceFrame Frame = {0, fileAt(Row.File), Row.Line};
    const std::vector<DWARFDie> &Chain = Chains[Address];
    for (size_t Inlined = Chain.size(); Inlined > 1; --Inlined) {
      const DWARFDie &Call = Chain[Inlined - 1];
      Frame.Function = nameOf(Call);
      Place.Frames.push_back(Frame);
      Frame.File = fileAt(dwarf::toUnsigned(Call.find(dwarf::DW_AT_call_file), UINT64_MAX));
      Frame.Line = dwarf::toUnsigned(Call.find(dwarf::DW_AT_call_line), 0);
    }
    Frame.Function = Place.Symbol != 0 || Chain.empty() ? Place.Symbol : nameOf(Chain.front());
    Place.Frames.push_back(Frame);
    findDefinition(Chain.empty() ? DWARFDie() : Chain.front(), Sequence, Place);
  }

  /// Line tables alone do not say where a function is defined, but its first instruction does.
  void findDefinition(const DWARFDie &Function, const DWARFDebugLine::Sequence &Sequence,
                      CodePlace &Place) {
    Place.Line = Function ? Function.getDeclLine() : 0;
    if (const std::string Path = Place.Line != 0 ? declaredFile(Function) : ""; !Path.empty()) {
      Place.File = All.indexOf({Path, ""});
    } else if (Place.Symbol != 0 && Place.SymbolStart >= Sequence.LowPC) {
      const auto Rows = Table.Rows.begin();
      const auto First = std::partition_point(
          Rows + Sequence.FirstRowIndex, Rows + Sequence.LastRowIndex - 1,
          [&](const DWARFDebugLine::Row &Row) { return Row.Address.Address < Place.SymbolStart; });
      Place.File = fileAt(First->File);
      Place.Line = First->Line;
    } else {
      Place.Line = 0;
    }
  }

  /// The numbers of files in a .dwo are those of the table that stayed in the binary.
  std::string declaredFile(const DWARFDie &Function) {
    if (Function.getDwarfUnit() == &Unit)
      return Function.getDeclFile(FullPath);
    const auto Number = Function.findRecursively(dwarf::DW_AT_decl_file);
    return All.Into.Files[fileAt(dwarf::toUnsigned(Number, UINT64_MAX))].Path;
  }

  Shared &All;
  DWARFUnit &Unit;
  const LineTable &Table;
  /// For each address, its function and then those that were inlined there, outermost first.
  std::map<uint64_t, std::vector<DWARFDie>> Chains;
  std::map<uint64_t, uint32_t> Files;
  std::map<uint64_t, uint32_t> FunctionNames;
};

uint64_t firstCodeIn(const ElfFile &File) {
  uint64_t First = UINT64_MAX;
  for (const Elf::Shdr &Section : File.sections())
    if ((Section.sh_flags & ELF::SHF_EXECINSTR) != 0)
      First = std::min<uint64_t>(First, Section.sh_addr);
  return First;
}

} // namespace

void addLines(const ElfFile &File, ArrayRef<uint64_t> Sorted, NameIndex &Names,
              BinarySymbols &Into) {
  Shared All = {Names, Into, firstCodeIn(File), {}};
  const auto NoteDamage = [&](Error Failure) { All.noteDamage(std::move(Failure)); };
  const std::unique_ptr<DWARFContext> Context =
      DWARFContext::create(*File.Object, DWARFContext::ProcessDebugRelocations::Ignore, nullptr,
                           Into.Binary.Path + ".dwp", NoteDamage, NoteDamage);
  for (const std::unique_ptr<DWARFUnit> &Unit : Context->compile_units()) {
    std::vector<uint64_t> Covered;
    if (const DWARFDie Top = Unit->getUnitDIE())
      All.forEachRange(Top, Sorted, [&](ArrayRef<uint64_t> Some) { append_range(Covered, Some); });
    // An inline function is in many units, and the first that has it is enough.
    erase_if(Covered, [&](uint64_t Address) {
      const CodePlace *Known = Into.find(Address);
      return Known && !Known->Frames.empty();
    });
    if (Covered.empty())
      continue;
    sort(Covered);
    Expected<const LineTable *> Table = Context->getLineTableForUnit(Unit.get(), NoteDamage);
    if (!Table)
      NoteDamage(Table.takeError());
    else if (*Table)
      UnitReader(All, *Unit, **Table).read(Covered);
    else
      Into.HasBadDebugInfo = true;
  }
}

} // namespace tally::symbols
