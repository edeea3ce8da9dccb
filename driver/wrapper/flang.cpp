// See flang.h.

#include "driver/wrapper/flang.h"

#include "pass/shared/attributes.h"
#include "pass/shared/option_table.h"

#include <algorithm>

namespace tally::wrapper {

Arguments wordedForFlang(const Arguments &Added, const Invocation &Command) {
  Arguments Words;
  const auto ToFrontEnd = [&](const std::string &Option, const std::string &Value) {
    Words.insert(Words.end(), {"-Xflang", Option, "-Xflang", Value});
  };
  const std::string Plugin = "-fpass-plugin=";
  for (size_t At = 0; At < Added.size(); ++At) {
    const std::string &Word = Added[At];
    if (Word == "-Xlinker") {
      Words.push_back("-Wl," + Added[++At]);
    } else if (Word == "-isystem") {
      Words.push_back("-I" + Added[++At]);
    } else if (Word == "-Xclang") {
      if (Added[++At] == "-mllvm")
        ToFrontEnd("-mllvm", Added[At += 2]);
    } else if (Word == "-fuse-ld=lld") {
      Words.push_back(Word);
    } else if (Word.rfind(Plugin, 0) == 0) {
      Words.push_back(Word);
      ToFrontEnd("-load", Word.substr(Plugin.size()));
      const bool Waits = std::count(Added.begin(), Added.end(), attribute::AtLink) != 0;
      if (Command.Lto)
        ToFrontEnd("-mllvm",
                   "-" + std::string(option::FortranLto.Name) + (Waits ? "=link" : "=now"));
    }
  }
  return Words;
}

} // namespace tally::wrapper
