// Joins what light probes have counted with the paths that samples have seen.
//
// The counts say who called whom, but not on which path. Yet a function with one caller, which
// itself has one, and so on up to main, can have been on one path only: its home. The calls that it
// makes are counted on that path. All other counts stay on pathless entries, and the paths that
// samples saw there have none.

#ifndef TALLY_DRIVER_READER_LIGHT_LIGHT_PATHS_H
#define TALLY_DRIVER_READER_LIGHT_LIGHT_PATHS_H

#include "driver/reader/decode/thread_reader.h"
#include "driver/reader/samples/stack_paths.h"

namespace tally::reader {

/// Has sampled frames stand for the profile's light functions. Returns whether there are any.
bool introduceLightFunctions(const Image &Records, ThreadReader &Threads, FrameReader &Frames);

/// Thread was made of Figures, and has its samples. Start is the function that it began with, if
/// that is known.
void joinLightPaths(const ThreadFigures<std::vector> &Figures, model::FunctionId Start,
                    const CallingFrames &Callers, const CatalogAccess &Code, model::Thread &Thread);

} // namespace tally::reader

#endif
