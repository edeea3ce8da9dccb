// The table of the wrappers' own options, from which parsing, suggestions and help all come.

#include "driver/wrapper/own_options.h"

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/FormatVariadic.h"

#include <algorithm>
#include <array>

namespace tally::wrapper {
namespace {

struct OptionRow {
  llvm::StringRef Name;
  bool OwnOptions::*Flag;
  llvm::StringRef Help;
};

constexpr std::array<OptionRow, 2> Table = {{
    {"--tally-help", &OwnOptions::Help, "print this help"},
    {"--tally-show", &OwnOptions::Show, "print the Clang command instead of running it"},
}};

constexpr unsigned MostTypos = 2;

} // namespace

std::optional<Diagnostic> OwnOptions::set(const std::string &Option) {
  const llvm::StringRef Name = llvm::StringRef(Option).split('=').first;
  const auto Typos = [&](const OptionRow &Row) {
    return Name.edit_distance_insensitive(Row.Name, true, MostTypos);
  };
  const OptionRow &Nearest = *std::min_element(
      Table.begin(), Table.end(), [&](auto &A, auto &B) { return Typos(A) < Typos(B); });

  if (Option == Nearest.Name) {
    this->*Nearest.Flag = true;
    return std::nullopt;
  }
  return Diagnostic{"unknown option '" + Option + "'",
                    Typos(Nearest) <= MostTypos ? "did you mean '" + Nearest.Name.str() + "'?"
                                                : "--tally-help lists the options"};
}

std::string helpText(Language Driver) {
  const bool IsCxx = Driver == Language::Cxx;
  std::string Text = llvm::formatv(
      "Usage: {0} [OPTIONS] [whatever {1} takes]\n\n"
      "Runs {1}, adding Tally's probes when it compiles and Tally's runtime when it links.\n"
      "Run the program that it builds, then `tally report`.\n\nOptions:\n",
      IsCxx ? "tally-c++" : "tally-cc", IsCxx ? "clang++" : "clang");
  for (const OptionRow &Row : Table)
    Text += llvm::formatv("  {0,-14} {1}\n", Row.Name, Row.Help);
  return Text;
}

} // namespace tally::wrapper
