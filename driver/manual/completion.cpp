// Writes the bash completion of a program. Where it offers nothing, bash offers files.

#include "driver/manual/topic.h"

#include <algorithm>
#include <sstream>

namespace tally::manual {
namespace {

/// Works without the bash-completion package. It is given `commands`, `options` and `valued`, which
/// are lists of words, and `runs`, which is set if the first operand is a program.
constexpr const char *Logic = R"sh(
  local word=$2 before=$3 index
  COMPREPLY=()
  for ((index = 1; index < COMP_CWORD; ++index)); do
    [[ ${COMP_WORDS[index]} == -- ]] || continue
    if [[ $runs ]] && ((index + 1 == COMP_CWORD)); then
      mapfile -t COMPREPLY < <(compgen -c -- "$word")
    fi
    return
  done
  if [[ $before == = || " $valued " == *" $before "* ]]; then
    return
  elif [[ $word == -* ]]; then
    mapfile -t COMPREPLY < <(compgen -W "$options" -- "$word")
    [[ ${COMPREPLY[*]} != *= ]] || compopt -o nospace 2>/dev/null
  elif ((COMP_CWORD == 1)) || [[ ${COMP_WORDS[1]} == help ]]; then
    mapfile -t COMPREPLY < <(compgen -W "$commands" -- "$word")
  fi
}
)sh";

std::string assignmentsFor(const Topic &Subject) {
  std::string All;
  std::string Valued;
  for (const Option &Known : Subject.Options) {
    for (const std::string &Name : Known.Names) {
      All += " " + Name;
      Valued += Known.ValueName.empty() ? "" : " " + Name;
    }
  }
  return "options='" + All + "' valued='" + Valued +
         "' runs=" + (Subject.TakesProgram ? "1" : "''");
}

} // namespace

std::string bashCompletion(const Topic &Whole, const std::vector<Topic> &All) {
  std::string Commands;
  std::string Cases;
  for (const Topic &Part : All) {
    if (Part.Program != Whole.Program || Part.Subcommand.empty())
      continue;
    Commands += Part.Subcommand + " ";
    Cases += "    " + Part.Subcommand + ") " + assignmentsFor(Part) + " ;;\n";
  }
  std::string Function = "_" + Whole.Program;
  std::replace(Function.begin(), Function.end(), '+', 'x');
  std::replace(Function.begin(), Function.end(), '-', '_');

  std::ostringstream Out;
  Out << "# Bash completion for " << Whole.Program << ".\n\n"
      << Function << "() {\n  local commands='" << (Commands.empty() ? "" : Commands + "help")
      << "' " << assignmentsFor(Whole) << '\n';
  if (!Cases.empty())
    Out << "  case ${COMP_WORDS[1]} in\n" << Cases << "  esac\n";
  Out << Logic << "\ncomplete -o bashdefault -o default -F " << Function << ' ' << Whole.Program
      << '\n';
  return Out.str();
}

} // namespace tally::manual
