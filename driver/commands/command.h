// What a subcommand is made of: its help, its tables of options, and the function that runs it.

#ifndef TALLY_DRIVER_COMMANDS_COMMAND_H
#define TALLY_DRIVER_COMMANDS_COMMAND_H

#include "driver/support/problem.h"

#include "llvm/ADT/StringExtras.h"

#include <vector>

namespace tally::commands {

constexpr int FailureStatus = 1;
constexpr int UsageStatus = 2;

struct Option {
  const char *Name;      // "--top", or "-o,--output"
  const char *ValueName; // null for a flag
  const char *Help;

  /// Its ValueName is in brackets then.
  bool mayLackValue() const { return ValueName && *ValueName == '['; }
};

/// A row of a table of options, which puts its value into Settings.
template <typename Settings> struct OptionFor : Option {
  using Setter = llvm::Error (*)(llvm::StringRef Value, Settings &Into);
  constexpr OptionFor(const char *Name, const char *ValueName, const char *Help, Setter Apply)
      : Option{Name, ValueName, Help}, Apply(Apply) {}
  Setter Apply;
};

/// Options, each with its value as it was typed.
using GivenOptions = std::vector<std::pair<const Option *, std::string>>;

struct Arguments {
  GivenOptions Options;
  std::vector<std::string> Operands;
};

struct Command {
  const char *Name;
  const char *Operands; // for the usage line
  const char *Summary;
  std::string Details;
  std::vector<const Option *> Options; // see optionsOf()
  /// Prints its own errors, and returns the exit status.
  int (*Run)(const Arguments &Given);
  bool TakesProgram = false; // so that options end at the first operand
};

template <typename... Table> std::vector<const Option *> optionsOf(const Table &...Tables) {
  std::vector<const Option *> All;
  auto Add = [&](const auto &Rows) {
    for (const Option &Row : Rows)
      All.push_back(&Row);
  };
  (Add(Tables), ...);
  return All;
}

/// Adds to a command some of the rows of another's table, by their names.
template <typename Table>
void borrowOptions(Command &Into, const Table &Rows, llvm::ArrayRef<llvm::StringRef> Names) {
  for (const Option &Row : Rows)
    if (llvm::is_contained(Names, Row.Name))
      Into.Options.push_back(&Row);
}

inline bool isGiven(const Option &Known, const Arguments &Given) {
  return llvm::is_contained(llvm::make_first_range(Given.Options), &Known);
}

/// Typed without stray spaces, unless nothing is left of a value.
llvm::Expected<llvm::StringRef> valueOf(const Option &Known, llvm::StringRef Typed);

/// Applies those of the given options that are rows of this table.
template <typename Table, typename Settings>
llvm::Error applyTable(const Table &Rows, const GivenOptions &Given, Settings &Into) {
  for (const auto &[Known, Typed] : Given)
    for (const OptionFor<Settings> &Row : Rows) {
      if (&Row != Known)
        continue;
      llvm::Expected<llvm::StringRef> Value = valueOf(Row, Typed);
      if (llvm::Error Failure = Value ? Row.Apply(*Value, Into) : Value.takeError())
        return Failure;
    }
  return llvm::Error::success();
}

template <auto Member, typename Settings>
llvm::Error setFlag(llvm::StringRef /*Value*/, Settings &Into) {
  Into.*Member = true;
  return llvm::Error::success();
}

template <auto Member, typename Settings>
llvm::Error setText(llvm::StringRef Value, Settings &Into) {
  Into.*Member = Value.str();
  return llvm::Error::success();
}

template <typename Enum> using Choices = std::vector<std::pair<llvm::StringRef, Enum>>;

/// Takes Value in any letter case. What names the kind of thing, for the error.
template <typename Enum, typename Target>
llvm::Error choose(llvm::StringRef What, llvm::StringRef Value, const Choices<Enum> &Known,
                   Target &Into) {
  std::vector<llvm::StringRef> Names;
  for (const auto &[Name, Meaning] : Known) {
    if (Value.equals_insensitive(Name)) {
      Into = Meaning;
      return llvm::Error::success();
    }
    Names.push_back(Name);
  }
  return fail("unknown " + What + " '" + Value + "'",
              suggestionFor(Value, Names) + "The choices are " + llvm::join(Names, ", "));
}

/// Points Into at the row of a table whose Name is Value.
template <typename Row, size_t Size>
llvm::Error chooseRow(llvm::StringRef What, llvm::StringRef Value, const Row (&Rows)[Size],
                      const char *Row::*Name, const Row *&Into) {
  Choices<const Row *> Known;
  for (const Row &One : Rows)
    Known.emplace_back(One.*Name, &One);
  return choose(What, Value, Known, Into);
}

/// Prints a mistake in the command line, and returns UsageStatus.
int refuse(llvm::Error Mistake);
/// Prints the failure, if it is one, and returns the exit status.
int finish(llvm::Error Failure);

} // namespace tally::commands

#endif
