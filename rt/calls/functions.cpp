// See functions.h.

#include "rt/calls/functions.h"

#include "rt/calls/regions/groups.h"
#include "rt/calls/roles.h"
#include "rt/format/hash.h"
#include "rt/format/light.h"
#include "rt/format/probes.h"
#include "rt/os/loaded_code.h"
#include "rt/os/rebinding.h"
#include "rt/store/arena.h"
#include "rt/store/sections.h"

#include <algorithm>

namespace tally::rt {
namespace {

using namespace layout;
using namespace std::string_view_literals;

// The linker's --wrap=f sends calls of f to __wrap_f, and calls of __real_f to f.
constexpr std::string_view Wrap = "__wrap_";
constexpr std::string_view Real = "__real_";

Text *Texts;
Function *Functions;
AliasSet *Aliases;

/// Reads the numbers that follow a descriptor.
class DescriptorReader {
public:
  explicit DescriptorReader(const Descriptor &Described)
      : Described(Described), Offsets(reinterpret_cast<const int32_t *>(&Described + 1)),
        Next(reinterpret_cast<const uint8_t *>(Offsets + Described.OffsetCount)) {}

  uint32_t number() {
    uint32_t Value = 0;
    for (unsigned Shift = 0;; Shift += 7) {
      Value |= uint32_t{*Next & 0x7fU} << Shift;
      if ((*Next++ & 0x80) == 0)
        return Value;
    }
  }
  template <typename Target> const Target *reference() {
    return reinterpret_cast<const Target *>(addressIn(Described, Offsets[number()]));
  }
  std::string_view string() { return viewOf(reference<char>()); }

private:
  const Descriptor &Described;
  const int32_t *Offsets;
  const uint8_t *Next;
};

/// Fill returns false when memory has run out.
template <typename Filler>
Function *internFunction(Thread &Me, uint64_t Hash, uint32_t SiteCount, Filler Fill) {
  return findOrAdd(
      Functions, Hash, [&](const Function &Fn) { return Fn.Hash == Hash; },
      [&]() -> Function * {
        auto *Fn = static_cast<Function *>(
            allocateForProbes(Me, Part::Functions, sizeof(Function) + (SiteCount * sizeof(Site))));
        if (!Fn)
          return nullptr;
        Fn->Hash = Hash;
        Fn->SiteCount = SiteCount;
        return Fill(*Fn) ? Fn : nullptr;
      });
}

bool readSites(Thread &Me, DescriptorReader &Reader, Function &Fn) {
  const char *LastFile = nullptr;
  for (Site *Call = sitesOf(Fn); Call < sitesOf(Fn) + Fn.SiteCount; ++Call) {
    Call->Flags = static_cast<uint8_t>(Reader.number());
    const char *File = Reader.reference<char>();
    Call->File = File == LastFile ? Call[-1].File : internText(Me, viewOf(File));
    LastFile = File;
    Call->Line = Reader.number();
    Call->Column = static_cast<uint16_t>(Reader.number());
    if ((Call->Flags & SiteCallsSilent) != 0) {
      Call->Callee = probedFunction(Me, *Reader.reference<Descriptor>());
      Call->CalleeSymbol = Call->Callee ? Call->Callee->Symbol : nullptr;
    } else if (!hasTargets(kindOf(Call->Flags))) {
      Call->CalleeSymbol = internText(Me, Reader.string());
    }
    Call->Lanes = (Call->Flags & SiteRepeats) != 0 ? static_cast<uint8_t>(Reader.number()) : 1;
    if (!Call->CalleeSymbol && !hasTargets(kindOf(Call->Flags)))
      return false;
  }
  return true;
}

void addAlias(Thread &Me, std::string_view Name, Function &Fn) {
  if (AliasSet *First = load(Aliases) ? nullptr : allocate<AliasSet>(Me, Part::Names);
      First && replace(Aliases, nullptr, First))
    addSection(TheHeader->Sections, *First);
  const Text *Symbol = internText(Me, Name);
  if (auto *New = Symbol && load(Aliases) ? allocate<Alias>(Me, Part::Names) : nullptr) {
    New->Symbol = Symbol;
    New->Fn = &Fn;
    pushOnList(Aliases->Newest, *New);
  }
}

auto isText(uint64_t Hash, std::string_view Chars) {
  return [=](const Text &Old) { return Old.Hash == Hash && same(viewOf(&Old), Chars); };
}

} // namespace

const Text *findText(std::string_view Chars) {
  uint64_t Hash = hashPair(hashBytes(Chars), 0);
  return findInTrie(Texts, Hash, isText(Hash, Chars));
}

const Text *internText(Thread &Me, std::string_view Chars) {
  uint64_t Hash = hashPair(hashBytes(Chars), 0);
  return findOrAdd(Texts, Hash, isText(Hash, Chars), [&] {
    auto *New =
        static_cast<Text *>(allocateForProbes(Me, Part::Names, sizeof(Text) + Chars.size() + 1));
    if (New) {
      New->Hash = Hash;
      New->Size = Chars.size();
      copyBytes(New + 1, Chars.data(), Chars.size());
    }
    return New;
  });
}

Function *probedFunction(Thread &Me, const Descriptor &Described) {
  return internFunction(Me, hashOf(Described), Described.SiteCount, [&](Function &Fn) {
    DescriptorReader Reader(Described);
    Fn.Flags = static_cast<uint8_t>(Reader.number());
    Fn.Symbol = internText(Me, Reader.string());
    Fn.File = internText(Me, Reader.string());
    Fn.Line = Reader.number();
    Fn.LoadedAt = addressIn(Described, Described.Entry);
    for (uint32_t Left = Reader.number(); Left != 0; --Left)
      Reader.number();
    if ((Fn.Flags & FunctionHasGroups) != 0)
      Fn.Groups = internText(Me, Reader.string());
    if ((Fn.Flags & FunctionHasLambdas) != 0)
      Fn.LambdaLines = internText(Me, Reader.string());
    if (uintptr_t Entry = addressIn(Described, Described.Entry); Described.Entry != 0)
      Fn.Address = Entry - findLoadedObject(Entry).Bias;
    joinGroupsAt(Me, Fn, addressIn(Described, 0));
    if (!isLight(&Fn))
      noteAliases(Me, Described, Fn);
    return Fn.Symbol && readSites(Me, Reader, Fn);
  });
}

void noteAliases(Thread &Me, const Descriptor &Described, Function &Fn) {
  DescriptorReader Reader(Described);
  Reader.number();
  if (std::string_view Symbol = Reader.string(); startsWith(Symbol, Wrap))
    addAlias(Me, after(Symbol, Wrap.size()), Fn);
  Reader.number();
  Reader.number();
  for (uint32_t Left = Reader.number(); Left != 0; --Left)
    addAlias(Me, Reader.string(), Fn);
}

bool answersTo(const Descriptor &Described, std::string_view Symbol) {
  auto Matches = [&](std::string_view Name) {
    return same(Name, Symbol) ||
           (startsWith(Name, Wrap) && same(after(Name, Wrap.size()), Symbol)) ||
           (startsWith(Symbol, Real) && same(after(Symbol, Real.size()), Name));
  };
  DescriptorReader Reader(Described);
  Reader.number();
  bool Found = Matches(Reader.string());
  Reader.number();
  Reader.number();
  for (uint32_t Left = Reader.number(); Left != 0 && !Found; --Left)
    Found = Matches(Reader.string());
  return Found;
}

Function *nativeFunction(Thread &Me, const Text &Symbol, const Function *Caller) {
  return internFunction(Me, Symbol.Hash, 0, [&](Function &Fn) {
    std::string_view Name = viewOf(&Symbol);
    Fn.Flags = FunctionIsNative;
    Fn.Symbol = startsWith(Name, Real) ? internText(Me, after(Name, Real.size())) : &Symbol;
    Fn.Does = roleOf(viewOf(Fn.Symbol));
    joinGroupsBySymbol(Me, Fn, Caller ? Caller->Library : nullptr);
    return Fn.Symbol != nullptr;
  });
}

Function *nativeFunctionAt(Thread &Me, uintptr_t Address) {
  if (std::string_view Wrapped = wrappedSymbolAt(Address); !Wrapped.empty()) {
    const Text *Symbol = internText(Me, Wrapped);
    return Symbol ? nativeFunction(Me, *Symbol, nullptr) : nullptr;
  }
  LoadedObject Object = findLoadedObject(Address);
  // Another library may come to lie at the same address.
  uint64_t Hash = hashPair(hashBytes(Object.Path), Address);
  return internFunction(Me, Hash, 0, [&](Function &Fn) {
    Fn.Flags = FunctionIsNative;
    if (Object.IsKnown)
      Fn.File = Object.Path.empty() ? TheHeader->Executable : internText(Me, Object.Path);
    Fn.Address = Address - Object.Bias;
    Fn.LoadedAt = Address;
    Fn.AwaitsSymbol = 1;
    joinGroupsAt(Me, Fn, Address);
    return true;
  });
}

void nameNativeFunction(Thread &Me, Function &Fn) {
  if (load(Fn.AwaitsSymbol) == 0)
    return;
  LoadedObject Object = findLoadedObject(Fn.LoadedAt);
  bool IsStillLoaded = Fn.Hash == hashPair(hashBytes(Object.Path), Fn.LoadedAt);
  std::string_view Symbol = IsStillLoaded ? findDynamicSymbol(Object, Fn.LoadedAt) : ""sv;
  if (!Symbol.empty())
    store(Fn.Symbol, internText(Me, Symbol));
  store(Fn.AwaitsSymbol, 0);
}

void nameAllNativeFunctions(Thread &Me) {
  forEachFunction([&](Function &Fn) {
    if (!load(Fn.Probed))
      nameNativeFunction(Me, Fn);
  });
}

Function *regionFunction(Thread &Me, const Function &Like, Function *Host) {
  uint64_t Hash = hashPair(hashPair(Like.Symbol->Hash, Like.Groups ? Like.Groups->Hash : 0),
                           Host ? Host->Hash : 0);
  return internFunction(Me, Hash, Host ? Host->SiteCount : 0, [&](Function &Fn) {
    Fn.Flags = FunctionIsRegion;
    Fn.Symbol = Like.Symbol;
    Fn.File = Like.File;
    Fn.Line = Like.Line;
    Fn.Groups = Like.Groups;
    Fn.Library = Like.Library;
    Fn.Host = Host;
    if (Host)
      copyBytes(sitesOf(Fn), sitesOf(*Host), Fn.SiteCount * sizeof(Site));
    joinGroups(Fn);
    return true;
  });
}

Function *firstFunction() { return load(Functions); }

void forgetFunctions() {
  Texts = nullptr;
  Functions = nullptr;
  Aliases = nullptr;
}

const Text *inheritText(Thread &Me, const ParentMapping &Parent, const Text *Address) {
  const Text *Old = Parent.find(Address);
  return Old ? internText(Me, viewOf(Old)) : nullptr;
}

Function *inheritFunction(Thread &Me, const ParentMapping &Parent, const Function *Address) {
  const Function *Old = Parent.find(Address);
  if (!Old)
    return nullptr;
  return internFunction(Me, Old->Hash, Old->SiteCount, [&](Function &Fn) {
    Fn.Symbol = inheritText(Me, Parent, Old->Symbol);
    Fn.File = inheritText(Me, Parent, Old->File);
    Fn.Library = inheritText(Me, Parent, Old->Library);
    Fn.Groups = inheritText(Me, Parent, Old->Groups);
    if (isRegion(Old))
      Fn.Host = inheritFunction(Me, Parent, Old->Host);
    else
      Fn.LambdaLines = inheritText(Me, Parent, Old->LambdaLines);
    Fn.IsSwitchedOff = Old->IsSwitchedOff;
    Fn.Address = Old->Address;
    Fn.LoadedAt = Old->LoadedAt;
    Fn.Line = Old->Line;
    Fn.Flags = Old->Flags;
    Fn.Does = Old->Does;
    Fn.AwaitsSymbol = Old->LoadedAt != 0 && !Fn.Symbol;
    for (uint32_t I = 0; I < Fn.SiteCount; ++I) {
      Site &Call = sitesOf(Fn)[I];
      Call = sitesOf(*Old)[I];
      Call.File = inheritText(Me, Parent, Call.File);
      Call.CalleeSymbol = inheritText(Me, Parent, Call.CalleeSymbol);
      bool IsSilent = (Call.Flags & SiteCallsSilent) != 0;
      Call.Callee = IsSilent ? inheritFunction(Me, Parent, Call.Callee) : nullptr;
      if (!Call.CalleeSymbol && !hasTargets(kindOf(Call.Flags)))
        return false;
    }
    return !isRegion(Old) || Fn.Host || !Old->Host;
  });
}

} // namespace tally::rt
