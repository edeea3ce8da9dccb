// See code_map.h.

#include "rt/samples/unwind/code_map.h"

#include "rt/format/hash.h"
#include "rt/os/loaded_code.h"
#include "rt/samples/unwind/loader_list.h"
#include "rt/samples/unwind/object_files.h"
#include "rt/samples/unwind/shared_state.h"

#include <algorithm>

namespace tally::rt {
namespace {

/// A library is known by a hash of a few bytes: the loader's name for it, and its build id or else
/// the start of its headers and of its table of functions.
struct Entry : CodeObject {
  AddressRange Telling[2];
  uint64_t Hash;
  uintptr_t Name; // changes if the library is loaded again
  uintptr_t Dynamic;
  uint32_t NameSize;
  bool IsLibrary;
  bool MayBeUnloaded;
  bool SeemsUnloaded; // it saves checking again, and is put right if the loader has the library
};
constexpr size_t MostTellingBytes = 1024;

/// Entries are complete before they are listed. They lie in blocks that are mapped as they are
/// needed, since even untouched memory counts against `ulimit -d`.
struct Map {
  static constexpr size_t BlockSize = 64 << 10;
  Entry *Listed[MostCodeObjects];
  uint64_t Used;
  char *Blocks[32];
};
Map *TheMap;

/// Returns 0 if the bytes cannot be read. It overwrites the reader's spare room.
uint64_t hashInMemory(MemoryReader &Memory, const Entry &Object, uintptr_t Name) {
  static_assert(3 * MostTellingBytes <= MemoryReader::SpareSize);
  iovec Pieces[3] = {{reinterpret_cast<void *>(Name), Object.NameSize}};
  size_t Size = Object.NameSize;
  for (size_t I = 0; I < 2; ++I) {
    AddressRange Range = Object.Telling[I];
    Pieces[I + 1] = {reinterpret_cast<void *>(Range.Begin), Range.End - Range.Begin};
    Size += Range.End - Range.Begin;
  }
  if (Memory.gather(Pieces, std::size(Pieces), Memory.spare()) != Size)
    return 0;
  return hashBytes({Memory.spare(), Size}) | 1;
}

AddressRange startOf(AddressRange Whole) {
  return {Whole.Begin, Whole.Begin + std::min(Whole.End - Whole.Begin, MostTellingBytes)};
}

bool describe(MemoryReader &Memory, const LoadedImage &Image, Entry &Into) {
  Into.Range = Image.Range;
  Into.Bias = Image.Bias;
  Into.FrameIndex = Image.FrameIndex;
  Into.BuildIdSize = static_cast<uint8_t>(
      Memory.copy(Image.BuildId.Begin, Into.BuildId, Image.BuildId.End - Image.BuildId.Begin));
  Into.MayBeUnloaded = Image.Kind == LoadedImage::OtherLibrary;
  Into.IsProgram = Image.Kind == LoadedImage::Program;
  Into.SeemsUnloaded = false;
  Into.Name = Image.Name;
  Into.Dynamic = Image.Dynamic;
  Into.IsLibrary = Image.Kind != LoadedImage::Program;
  Into.Hash = 0;
  if (Into.MayBeUnloaded) {
    Into.Telling[0] = Into.BuildIdSize != 0 ? Image.BuildId : startOf(Image.FirstMapping);
    // The frame information itself mostly follows its index, in a page that is just as constant.
    AddressRange Frames = {Image.FrameIndex.Begin, roundUp(Image.FrameIndex.End, SmallestPage)};
    Into.Telling[1] = Into.BuildIdSize != 0 ? AddressRange{} : startOf(Frames);
    char *Name = Memory.spare();
    Name[Memory.copy(Image.Name, Name, MostTellingBytes - 1)] = 0;
    Into.NameSize = static_cast<uint32_t>(viewOf(Name).size() + 1);
    Into.Hash = hashInMemory(Memory, Into, Image.Name);
  }
  return !Memory.isSpent() && (Into.Hash != 0 || !Into.MayBeUnloaded);
}

/// Whether the loader still has the library as it was found, so that all that was read since then
/// is of one library.
bool isUnchanged(MemoryReader &Memory, const LoadedImage &Image, uintptr_t Address) {
  LoadedImage Again;
  return findLoadedImage(Memory, Address, Again) && Again.Name == Image.Name &&
         Again.Range.Begin == Image.Range.Begin && Again.Range.End == Image.Range.End &&
         Again.FrameIndex.Begin == Image.FrameIndex.Begin &&
         Again.FrameIndex.End == Image.FrameIndex.End;
}

Entry *allocateCopy(Map &Table, const Entry &Draft) {
  size_t Size = roundUp(sizeof(Entry) + Draft.Path.size(), alignof(Entry));
  uint64_t Place = 0;
  do
    Place = fetchAdd(Table.Used, Size);
  while ((Place % Map::BlockSize) + Size > Map::BlockSize);
  size_t Index = Place / Map::BlockSize;
  char *Block =
      Index < std::size(Table.Blocks) ? mapOnce(Table.Blocks[Index], Map::BlockSize) : nullptr;
  if (!Block)
    return nullptr;
  auto *New = reinterpret_cast<Entry *>(Block + (Place % Map::BlockSize));
  copyBytes(New, &Draft, sizeof(Entry));
  copyBytes(New + 1, Draft.Path.data(), Draft.Path.size());
  New->Path = {reinterpret_cast<char *>(New + 1), Draft.Path.size()};
  return New;
}

bool isSameObject(const Entry &First, const Entry &Second) {
  return First.Range.Begin == Second.Range.Begin && First.Range.End == Second.Range.End &&
         First.Hash == Second.Hash;
}

/// Of two threads that add the same object at once, one finds the other's entry in its way.
const Entry *add(MemoryReader &Memory, Map &Table, const LoadedImage &Image, uintptr_t Address) {
  Entry Draft;
  if (!describe(Memory, Image, Draft))
    return nullptr;
  Entry *New = nullptr;
  for (uint16_t Index = 0; Index < MostCodeObjects; ++Index) {
    if (!load(Table.Listed[Index])) {
      if (!New) {
        identifyFile(Memory, Image, Draft);
        New = allocateCopy(Table, Draft);
        if (!New || (New->MayBeUnloaded &&
                     !(isUnchanged(Memory, Image, Address) && isStillLoaded(Memory, *New))))
          return nullptr;
      }
      New->Index = Index;
      if (replace(Table.Listed[Index], nullptr, New))
        return New;
    }
    if (Entry *Known = load(Table.Listed[Index]); isSameObject(*Known, Draft)) {
      store(Known->Name, Draft.Name);
      store(Known->SeemsUnloaded, false);
      return Known;
    }
  }
  return nullptr;
}

} // namespace

void startCodeMap() { noteAuxiliaryVector(); }

bool isStillLoaded(MemoryReader &Memory, const CodeObject &Object) {
  const auto &Known = static_cast<const Entry &>(Object);
  return !Known.MayBeUnloaded || hashInMemory(Memory, Known, load(Known.Name)) == Known.Hash;
}

const CodeObject *findCodeObject(MemoryReader &Memory, uintptr_t Address) {
  Map *Table = mapOnce(TheMap);
  if (!Table)
    return nullptr;
  for (Entry *&Place : Table->Listed) {
    Entry *Known = load(Place);
    if (!Known)
      break;
    if (!Known->Range.contains(Address) || load(Known->SeemsUnloaded))
      continue;
    if (isStillLoaded(Memory, *Known))
      return Known;
    store(Known->SeemsUnloaded, true);
  }
  LoadedImage Image;
  return findLoadedImage(Memory, Address, Image) ? add(Memory, *Table, Image, Address) : nullptr;
}

const CodeObject *findCodeObject(uintptr_t Address) {
  MemoryReader Memory;
  return findCodeObject(Memory, Address);
}

LoadedObject findObjectInCodeMap(uintptr_t Address) {
  using namespace std::string_view_literals;
  if (!load(TheMap))
    startCodeMap();
  const auto *Found = static_cast<const Entry *>(findCodeObject(Address));
  if (!Found)
    return {};
  const auto *Name = reinterpret_cast<const char *>(load(Found->Name));
  std::string_view Path = Name ? viewOf(Name) : "linux-vdso.so.1"sv;
  return {true, Found->IsLibrary ? Path : ""sv, Found->Bias,
          reinterpret_cast<const ElfW(Dyn) *>(Found->Dynamic)};
}

} // namespace tally::rt
