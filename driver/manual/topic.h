// What the man pages and bash completion know of a program or a subcommand.

#ifndef TALLY_DRIVER_MANUAL_TOPIC_H
#define TALLY_DRIVER_MANUAL_TOPIC_H

#include <string>
#include <vector>

namespace tally::manual {

struct Option {
  std::vector<std::string> Names; ///< Each ends in '=' if its value is joined to it.
  std::string ValueName;          ///< Empty for a flag.
  std::string Help;
};

struct Topic {
  std::string Program;
  std::string Subcommand; ///< Empty for the program as a whole.
  std::string Operands;
  std::string Summary;
  std::string Details;
  std::vector<Option> Options;
  bool TakesProgram = false;

  std::string pageName() const { return Subcommand.empty() ? Program : Program + "-" + Subcommand; }
};

/// In roff. All holds every topic, to refer to.
std::string manPage(const Topic &Subject, const std::vector<Topic> &All);

/// The script that completes the command line of Whole, with those of All that are its subcommands.
std::string bashCompletion(const Topic &Whole, const std::vector<Topic> &All);

} // namespace tally::manual

#endif
