// The table of the wrappers' own options, from which parsing, suggestions and help all come.

#include "driver/wrapper/own_options.h"

#include "pass/shared/option_table.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <algorithm>

namespace tally::wrapper {
namespace {

/// An option with no Flag is the plugin's.
struct OptionRow : option::Row {
  bool OwnOptions::*Flag = nullptr;

  std::string usage() const {
    return "--" + std::string(Name) + (ValueName ? "=" + std::string(ValueName) : "");
  }
};

constexpr OptionRow Table[] = {
    {option::Include},
    {option::Exclude},
    {option::IncludeFile},
    {option::ExcludeFile},
    {option::Filter},
    {option::BeforeInlining},
    {option::Light},
    {{"tally-static-runtime", nullptr, "put the runtime inside the program"},
     &OwnOptions::StaticRuntime},
    {{"tally-help", nullptr, "print this help"}, &OwnOptions::Help},
    {{"tally-show", nullptr, "print the Clang command instead of running it"}, &OwnOptions::Show},
};

constexpr unsigned MostTypos = 2;

} // namespace

std::vector<option::Row> ownOptionRows() { return {std::begin(Table), std::end(Table)}; }

std::optional<Diagnostic> OwnOptions::set(const std::string &Option) {
  const auto [Typed, Value] = llvm::StringRef(Option).split('=');
  const llvm::StringRef Name = Typed.substr(2);
  const auto Typos = [&](const OptionRow &Row) {
    return llvm::StringRef(Name.lower()).edit_distance(Row.Name, true, MostTypos);
  };
  const OptionRow &Nearest = *std::min_element(
      std::begin(Table), std::end(Table), [&](auto &A, auto &B) { return Typos(A) < Typos(B); });

  if (Name != Nearest.Name || (!Nearest.ValueName && Typed != Option))
    return Diagnostic{"unknown option '" + Option + "'",
                      Typos(Nearest) <= MostTypos ? "did you mean '" + Nearest.usage() + "'?"
                                                  : "--tally-help lists the options"};
  if (Nearest.ValueName && Value.trim().empty())
    return Diagnostic{"'" + Option + "' has no value", "write it as " + Nearest.usage()};

  // Build systems often repeat their flags.
  if (Nearest.Flag) {
    this->*Nearest.Flag = true;
  } else if (!llvm::is_contained(ForPlugin, Option.substr(1))) {
    ForPlugin.push_back(Option.substr(1));
    if (Name == option::Filter.Name)
      FilterFiles.push_back(Value.str());
  }
  return std::nullopt;
}

std::string helpText(Language Driver) {
  static constexpr std::pair<const char *, const char *> Names[] = {
      {"tally-cc", "clang"}, {"tally-c++", "clang++"}, {"tally-fortran", "flang"}};
  const auto [Wrapper, Compiler] = Names[static_cast<size_t>(Driver)];
  std::string Text = llvm::formatv(
      "Usage: {0} [OPTIONS] [whatever {1} takes]\n\n"
      "Runs {1}, adding Tally's probes when it compiles and Tally's runtime when it links.\n"
      "Run the program that it builds, then `tally report`.\n\nOptions:\n",
      Wrapper, Compiler);
  for (const OptionRow &Row : Table)
    Text += llvm::formatv("  {0,-26} {1}\n", Row.usage(), Row.Help);
  return Text;
}

} // namespace tally::wrapper
