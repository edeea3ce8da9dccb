// The process's table of functions and names. All that a descriptor says is copied at its
// function's first call, since its library may be unloaded and the file must stand alone.
//
// Whatever returns a pointer here returns null when memory has run out.

#ifndef TALLY_RT_CALLS_FUNCTIONS_H
#define TALLY_RT_CALLS_FUNCTIONS_H

#include "rt/format/probes.h"
#include "rt/store/mapping.h"
#include "rt/store/trie.h"

#include <string_view>

namespace tally::rt {

const layout::Text *internText(layout::Thread &Me, std::string_view Chars);
/// Null unless it has been interned.
const layout::Text *findText(std::string_view Chars);
inline std::string_view viewOf(const layout::Text *Record) {
  return Record ? std::string_view(layout::charsOf(*Record), Record->Size) : std::string_view();
}

inline bool isNative(const layout::Function &Fn) {
  return (Fn.Flags & layout::FunctionIsNative) != 0;
}

/// The Function::Hash of what it describes.
inline uint64_t hashOf(const layout::Descriptor &Described) {
  return uint64_t{Described.HashHigh} << 32 | Described.Key;
}
/// What Slot::Key holds in a slot that leads to Fn.
inline uint32_t keyOf(const layout::Function &Fn) {
  return isNative(Fn) ? 0 : static_cast<uint32_t>(Fn.Hash);
}
inline uintptr_t addressIn(const layout::Descriptor &Described, int32_t Offset) {
  return reinterpret_cast<uintptr_t>(&Described) + static_cast<uintptr_t>(intptr_t{Offset});
}

layout::Function *probedFunction(layout::Thread &Me, const layout::Descriptor &Described);
/// Records its other symbols, by which light sites may call it.
void noteAliases(layout::Thread &Me, const layout::Descriptor &Described, layout::Function &Fn);
/// Whether a call to Symbol can arrive at the described function.
bool answersTo(const layout::Descriptor &Described, std::string_view Symbol);

layout::Function *nativeFunction(layout::Thread &Me, const layout::Text &Symbol,
                                 const layout::Function *Caller);
/// Stands for the code at Address until that proves to have probes. It has no symbol yet.
layout::Function *nativeFunctionAt(layout::Thread &Me, uintptr_t Address);
/// Looks up the symbol of such a function. That is slow, so it waits until it is needed.
void nameNativeFunction(layout::Thread &Me, layout::Function &Fn);
void nameAllNativeFunctions(layout::Thread &Me);

/// The region that Like names and places, as it is in Host, which is null outside all functions.
layout::Function *regionFunction(layout::Thread &Me, const layout::Function &Like,
                                 layout::Function *Host);

/// The root of their trie.
layout::Function *firstFunction();
template <typename Action> void forEachFunction(Action Act) { forEachInTrie(firstFunction(), Act); }

/// For a forked child: empties the table, and copies the functions that it needs.
void forgetFunctions();
layout::Function *inheritFunction(layout::Thread &Me, const ParentMapping &Parent,
                                  const layout::Function *Address);
const layout::Text *inheritText(layout::Thread &Me, const ParentMapping &Parent,
                                const layout::Text *Address);

} // namespace tally::rt

#endif
