// OpenMP finds the runtime's ompt_start_tool by itself; see tool.cpp.

#ifndef TALLY_RT_OPENMP_TOOL_H
#define TALLY_RT_OPENMP_TOOL_H

namespace tally::rt {

/// Records which OpenMP the program has, so that a report can say why it shows no regions, and
/// places the stand-ins in it. Calls libc.
void meetOpenMpLibrary();

} // namespace tally::rt

#endif
