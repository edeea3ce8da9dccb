// The runtime's lookup structure: a binary tree, steered by the bits of a hash, whose links are
// the Siblings of the records themselves. It only grows, one pointer at a time, so it needs no
// lock and no resizing, and is whole at every instant.

#ifndef TALLY_RT_STORE_TRIE_H
#define TALLY_RT_STORE_TRIE_H

#include "rt/os/system.h"

namespace tally::rt {

/// The record that Matches, or null. In the latter case Free, if given, is where it would go.
template <typename Record, typename Test>
Record *findInTrie(Record *&Root, uint64_t Hash, Test Matches, Record ***Free = nullptr) {
  Record **Link = &Root;
  while (Record *Found = load(*Link)) {
    if (Matches(*Found))
      return Found;
    Link = &Found->Siblings[Hash >> 63];
    Hash <<= 1;
  }
  if (Free)
    *Free = Link;
  return nullptr;
}

/// Returns New, or a match that another thread or a signal handler added first.
template <typename Record, typename Test>
Record *addToTrie(Record *&Root, uint64_t Hash, Test Matches, Record *New) {
  for (;;) {
    Record **Free = nullptr;
    if (Record *Found = findInTrie(Root, Hash, Matches, &Free))
      return Found;
    if (replace(*Free, nullptr, New))
      return New;
  }
}

/// Make gives a filled-in record, or null.
template <typename Record, typename Test, typename Maker>
Record *findOrAdd(Record *&Root, uint64_t Hash, Test Matches, Maker Make) {
  if (Record *Found = findInTrie(Root, Hash, Matches))
    return Found;
  Record *New = Make();
  return New ? addToTrie(Root, Hash, Matches, New) : nullptr;
}

/// For the lists by which a reader finds records. New is filled in.
template <typename Record> void pushOnList(Record *&Newest, Record &New) {
  do
    New.Previous = load(Newest);
  while (!replace(Newest, New.Previous, &New));
}

template <typename Record, typename Action> void forEachInTrie(Record *Root, Action &&Act) {
  for (; Root; Root = load(Root->Siblings[0])) {
    Act(*Root);
    forEachInTrie(load(Root->Siblings[1]), Act);
  }
}

} // namespace tally::rt

#endif
