// Counts a recursive function once in its total, for the runtime's tables and the reader alike.
//
// The tree tells recursion by comparing function records. But several records can be one function
// to its author, as two copies of an inline function are, or a region that is open in two
// functions.

#ifndef TALLY_RT_FORMAT_RECURSION_H
#define TALLY_RT_FORMAT_RECURSION_H

#include <algorithm>
#include <cstdint>
#include <utility>

namespace tally {

/// Marks each path that has its own function above it. A parent precedes its children in Paths.
/// IdentityOf takes an index into them, and gives what is equal for all records of one function.
template <template <typename...> class Vector, typename Path, typename Callable>
void countRecursionOnce(Vector<Path> &Paths, Callable IdentityOf) {
  // In depth-first order, the paths below one are the Size - 1 that follow its Place.
  struct Span {
    decltype(IdentityOf(0)) Identity;
    uint32_t Id, Place, Size, NextPlace;
  };
  Vector<Span> Spans;
  for (uint32_t Id = 0; Id < Paths.size(); ++Id)
    Spans.push_back({IdentityOf(Id), Id, 0, 1, 1});
  for (size_t Id = Paths.size(); Id-- > 1;)
    Spans[Paths[Id].Parent].Size += Spans[Id].Size;
  for (size_t Id = 1; Id < Paths.size(); ++Id) {
    uint32_t &Free = Spans[Paths[Id].Parent].NextPlace;
    Spans[Id].Place = std::exchange(Free, Free + Spans[Id].Size);
    Spans[Id].NextPlace = Spans[Id].Place + 1;
  }
  std::sort(Spans.begin(), Spans.end(), [](const Span &A, const Span &B) {
    return A.Identity != B.Identity ? A.Identity < B.Identity : A.Place < B.Place;
  });
  const Span *Outer = nullptr;
  for (const Span &Next : Spans) {
    if (Outer && Outer->Identity == Next.Identity && Next.Place < Outer->Place + Outer->Size) {
      Paths[Next.Id].IsRecursive = true;
      Paths[Next.Id].FunctionTotalNs = 0;
    } else {
      Outer = &Next;
    }
  }
}

} // namespace tally

#endif
