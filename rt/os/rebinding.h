// Puts wrappers in the place of a shared library's functions, in a process that is already running.
//
// Exporting the wrappers from the runtime would work only where it comes before libc in the order
// of libraries, as it does not when another library has brought it in. Instead, the pointers that
// the loader has already bound are replaced, and so are the values of the library's dynamic
// symbols, which serves for all that the loader binds later.

#ifndef TALLY_RT_OS_REBINDING_H
#define TALLY_RT_OS_REBINDING_H

#include "rt/os/loaded_code.h"

#include <cstddef>
#include <utility>

namespace tally::rt {

struct Binding {
  std::string_view Symbol;
  uintptr_t Wrapper;
  uintptr_t Real; // 0 unless a library defines it
};

/// A loaded ELF file, with the program headers that say how its pages are protected.
class ElfObject {
public:
  ElfObject() = default;
  explicit ElfObject(const dl_phdr_info &Info);

  bool exists() const { return Loaded.IsKnown; }
  bool is(const ElfObject &Other) const { return Segments == Other.Segments; }
  bool isProgram() const { return Loaded.Path.empty(); }
  /// Of the default version of a function that it defines, or 0.
  uintptr_t addressOf(std::string_view Name) const;

private:
  friend class Rebinder;
  const ElfW(Phdr) * segment(uint32_t Type) const;

  LoadedObject Loaded;
  const ElfW(Phdr) *Segments = nullptr;
  size_t SegmentCount = 0;
};

/// In the order in which the loader looks for symbols. Calls libc.
ElfObject firstToDefine(std::string_view Name, bool WithProgram = true);

/// Rebinds a set of functions, whose Real addresses must be set by then. The set must last for
/// good. Pages have their protection back once the rebinder is gone.
class Rebinder {
public:
  Rebinder(const Binding *First, size_t Count);
  ~Rebinder() { protectAgain(); }
  Rebinder(const Rebinder &) = delete;
  Rebinder &operator=(const Rebinder &) = delete;

  /// Binds the calls that a library makes to its own Function for good, past the wrapper.
  void keepInnerCalls(const ElfObject &Definer, const Binding &Function);
  /// Has the loader find the wrapper in Definer from now on.
  void redefine(const ElfObject &Definer, const Binding &Function);
  /// If the program defines Name, has the loader find no other definition from now on. A library
  /// that is opened with RTLD_DEEPBIND would look at the program last.
  void leaveToProgram(std::string_view Name);
  /// Replaces the functions in the tables of operations that are among Holder's own data.
  void rebindTablesOf(const ElfObject &Holder);
  /// Replaces what the loader has bound so far, in all objects but one.
  void rebindAllBut(const ElfObject &Spared);
  /// In each object that defines Marker, sends the calls of Prefix and a symbol to its wrapper.
  void redirectIn(std::string_view Marker, std::string_view Prefix, const ElfObject &Spared);
  /// False if the system has forbidden a change.
  bool hasSucceeded() const { return Succeeded; }

private:
  template <typename Action> static void forEachBoundWord(const ElfObject &User, Action Act);
  void rebindWord(const ElfObject &User, const uintptr_t &Word, const char *Name);
  void rebind(const ElfObject &User);
  void overwrite(const ElfObject &Holder, const uintptr_t &Word, uintptr_t Value);
  void protectAgain();

  const Binding *First;
  const Binding *End;
  /// The pages that have been made writable.
  uintptr_t OpenStart = 0;
  size_t OpenBytes = 0;
  int OpenRights = 0;
  bool Succeeded = true;
};

/// The symbol of the function that the code at Address stands in for, or nothing.
std::string_view wrappedSymbolAt(uintptr_t Address);

} // namespace tally::rt

#endif
