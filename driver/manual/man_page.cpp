// Sets a topic as a man page.

#include "driver/manual/topic.h"

#include <sstream>

namespace tally::manual {
namespace {

/// Text that roff prints as it is, so that it can be copied into a shell.
std::string escaped(const std::string &Text) {
  std::string Result = Text.rfind('.', 0) == 0 ? "\\&" : "";
  for (const char Next : Text) {
    if (Next == '\\')
      Result += "\\e";
    else if (Next == '-')
      Result += "\\-";
    else if (Next == '\'')
      Result += "\\(aq";
    else if (Next == '`')
      Result += "\\(ga";
    else
      Result += Next;
  }
  return Result;
}

std::string bold(const std::string &Text) { return "\\fB" + escaped(Text) + "\\fR"; }

/// An empty line ends a paragraph, and indented lines are a table.
void writeDetails(const char *Heading, const std::string &Details, std::ostream &Out) {
  Out << ".SH " << Heading << '\n';
  std::istringstream Lines(Details);
  bool InTable = false;
  for (std::string Line; std::getline(Lines, Line);) {
    if (InTable != (Line.rfind(' ', 0) == 0)) {
      InTable = !InTable;
      Out << (InTable ? ".nf\n" : ".fi\n");
    }
    Out << (Line.empty() ? ".PP" : escaped(Line)) << '\n';
  }
  Out << (InTable ? ".fi\n" : "");
}

void writeOption(const Option &Known, std::ostream &Out) {
  Out << ".TP\n";
  for (const std::string &Name : Known.Names)
    Out << (&Name == &Known.Names.front() ? "" : ", ") << bold(Name);
  if (!Known.ValueName.empty())
    Out << (Known.Names.back().back() == '=' ? "" : " ") << "\\fI" << escaped(Known.ValueName)
        << "\\fR";
  Out << '\n' << escaped(Known.Help) << '\n';
}

void writeSubcommands(const Topic &Whole, const std::vector<Topic> &All, std::ostream &Out) {
  const char *Heading = ".SH COMMANDS\n";
  for (const Topic &Part : All) {
    if (Part.Program != Whole.Program || Part.Subcommand.empty())
      continue;
    Out << Heading << ".TP\n" << bold(Part.pageName()) << "(1)\n" << escaped(Part.Summary) << '\n';
    Heading = "";
  }
}

} // namespace

std::string manPage(const Topic &Subject, const std::vector<Topic> &All) {
  const bool IsWhole = Subject.Subcommand.empty();
  std::ostringstream Out;
  Out << ".TH " << escaped(Subject.pageName()) << " 1 \"\" \"Tally " TALLY_VERSION "\"\n"
      << ".ad l\n.nh\n.SH NAME\n"
      << escaped(Subject.pageName() + " - " + Subject.Summary) << "\n.SH SYNOPSIS\n"
      << bold(IsWhole ? Subject.Program : Subject.Program + " " + Subject.Subcommand)
      << " [OPTIONS] " << escaped(Subject.Operands) << '\n';
  if (IsWhole) {
    writeDetails("DESCRIPTION", Subject.Details, Out);
    writeSubcommands(Subject, All, Out);
  }
  Out << ".SH OPTIONS\n";
  for (const Option &Known : Subject.Options)
    writeOption(Known, Out);
  // As in --help, where options speak of what is "below".
  if (!IsWhole && !Subject.Details.empty())
    writeDetails("NOTES", Subject.Details, Out);

  Out << ".SH SEE ALSO\n";
  for (const Topic &Other : All)
    if (Other.Subcommand.empty() && &Other != &Subject)
      Out << bold(Other.Program) << "(1),\n";
  Out << "and the manual in share/doc/tally, where running.md lists the TALLY_ variables.\n";
  return Out.str();
}

} // namespace tally::manual
