// The named pieces of text in which a profile records its setting. docs/about.md lists them.

#ifndef TALLY_RT_ABOUT_FACTS_H
#define TALLY_RT_ABOUT_FACTS_H

#include "rt/format/about.h"
#include "rt/store/mapping.h"

#include <string_view>

namespace tally::rt {

/// Null if there was no room for it.
extern layout::About *TheAbout;

void openFacts(layout::Thread &Me);
/// For a forked child: opens its facts with copies of its parent's.
void inheritFacts(layout::Thread &Me, const ParentMapping &Parent);

/// Any thread may call it. A long value is cut, a secret is withheld, and a fact for which there
/// is no room is dropped.
void recordFact(layout::Thread &Me, std::string_view Name, std::string_view Value);
void recordFact(layout::Thread &Me, std::string_view Name, uint64_t Value);

inline std::string_view nameOf(const layout::Fact &Record) {
  return {reinterpret_cast<const char *>(&Record + 1), Record.NameSize};
}
inline std::string_view valueOf(const layout::Fact &Record) {
  return {reinterpret_cast<const char *>(&Record + 1) + Record.NameSize, Record.ValueSize};
}

} // namespace tally::rt

#endif
