// The table of tally's subcommands, each of which has a file of its own.

#ifndef TALLY_DRIVER_COMMANDS_COMMANDS_H
#define TALLY_DRIVER_COMMANDS_COMMANDS_H

#include "driver/commands/command.h"

namespace tally::commands {

Command reportCommand();
Command runCommand();
Command viewCommand();
Command topCommand();
Command diffCommand();
Command scaleCommand();
Command runsCommand();
Command snapshotCommand();
Command exportCommand();
Command mergeCommand();
Command pruneCommand();
Command inspectCommand();
Command flagsCommand();

constexpr const char *Description =
    "Shows the profiles that programs built with tally-cc or tally-c++ write.";

/// In the order of the help.
inline std::vector<Command> allCommands() {
  return {
      reportCommand(), runCommand(),     viewCommand(),     topCommand(),    diffCommand(),
      scaleCommand(),  runsCommand(),    snapshotCommand(), exportCommand(), mergeCommand(),
      pruneCommand(),  inspectCommand(), flagsCommand(),
  };
}

} // namespace tally::commands

#endif
