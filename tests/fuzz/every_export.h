// Writes any profile in other tools' formats, and compares it with itself.

#ifndef TALLY_TESTS_FUZZ_EVERY_EXPORT_H
#define TALLY_TESTS_FUZZ_EVERY_EXPORT_H

#include "driver/analysis/comparison.h"
#include "driver/exports/formats.h"

#include "llvm/Support/JSON.h"

namespace tally::test {

/// Whether the export that Choice picks is valid UTF-8 with no control characters but line ends.
inline bool exportIsWellFormed(model::Profile &Whole, size_t Choice) {
  model::Names Names(Whole.Code);
  const exports::Weight &Calls = exports::Weights[1];
  exports::Export Subject{Whole, Names, {}, &Calls};
  std::string Text;
  llvm::raw_string_ostream Out(Text);
  constexpr std::array Writers = {exports::writeCallgrind, exports::writeFolded,
                                  exports::writeSpeedscope};
  Choice %= Writers.size() + 2;
  if (Choice < Writers.size())
    llvm::cantFail(Writers[Choice](Subject, Out));
  else if (Choice == Writers.size())
    llvm::cantFail(
        exports::writeTau(Subject, [&](const llvm::Twine &, Writer Write) { return Write(Out); }));
  else
    llvm::cantFail(exports::writePprof(Subject, llvm::nulls()));
  return llvm::json::isUTF8(Text) &&
         llvm::none_of(Text, [](uint8_t Byte) { return Byte < ' ' && Byte != '\n'; });
}

inline bool equalsItself(const model::Profile &Whole) {
  model::Names Names(Whole.Code);
  return llvm::all_of(analysis::compare({Whole, Names}, {Whole, Names}, {}).Functions,
                      [](const analysis::Change &One) { return One.Is == analysis::Fate::Same; });
}

} // namespace tally::test

#endif
