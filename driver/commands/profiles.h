// How subcommands choose and read profiles, so that PATH and --all mean the same to each.

#ifndef TALLY_DRIVER_COMMANDS_PROFILES_H
#define TALLY_DRIVER_COMMANDS_PROFILES_H

#include "driver/commands/command.h"
#include "driver/exports/formats.h"
#include "driver/reader/reader.h"

#include <optional>

namespace tally::commands {

inline constexpr Option SelectionOptions[] = {
    {"--all", nullptr, "Take every run in a folder, not just the newest"},
    {"--rank", "N", "Keep only one rank of a job"},
    {"--run", "N", "Take the run that `tally runs` numbers N, as FOLDER@N does"},
};

inline constexpr Option IntervalOptions[] = {
    {"--from", "SNAPSHOT", "Leave out what came before a snapshot"},
    {"--to", "SNAPSHOT", "Leave out what came after a snapshot"},
};

constexpr const char *SelectionHelp =
    "It adds up the named profiles, and the newest run of each named folder.\n"
    "The default PATH is the folder TALLY_OUTPUT, or else tally.out.";

/// The files that the operands and SelectionOptions mean, and the part that IntervalOptions do.
reader::Selection selectionOf(const Arguments &Given);

/// Warns of what could not be read. If that is everything, it prints errors and returns nothing.
std::unique_ptr<reader::Reading> readOrExplain(const reader::Selection &Chosen,
                                               reader::ReadOptions How);

/// As warnings or as errors, and only the first few of many.
void printLosses(llvm::ArrayRef<Problem> Losses, bool AreFatal);

/// On stderr, for formats that have no place for them.
void printNotes(const model::Profile &Whole);

/// What must be read for an export.
reader::ReadOptions readingFor(const exports::Format &As, bool IsNet);

} // namespace tally::commands

#endif
