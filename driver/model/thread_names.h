// Which threads a user means by --thread.

#ifndef TALLY_DRIVER_MODEL_THREAD_NAMES_H
#define TALLY_DRIVER_MODEL_THREAD_NAMES_H

#include "driver/model/profile.h"

#include "llvm/ADT/STLExtras.h"

#include <fnmatch.h>

namespace tally::model {

/// Each word is a thread's id, or its name in any letter case, which may have * and ? in it.
inline bool isThreadNamed(const Thread &One, llvm::ArrayRef<std::string> Words) {
  return llvm::any_of(Words, [&](const std::string &Word) {
    return Word == std::to_string(One.Tid) || llvm::StringRef(One.Name).equals_insensitive(Word) ||
           fnmatch(Word.c_str(), One.Name.c_str(), FNM_CASEFOLD) == 0;
  });
}

} // namespace tally::model

#endif
