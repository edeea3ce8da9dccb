// Lets a job's ranks see, with no message, whether one of them is still at work.
//
// Each holds a shared lock on the output folder, at an offset that stands for the job. That leaves
// nothing in the folder, and ends with the process. Such locks seldom reach other hosts.

#ifndef TALLY_RT_ABOUT_ROLL_CALL_H
#define TALLY_RT_ABOUT_ROLL_CALL_H

namespace tally::rt {

void showWorking(bool IsWorking);
/// False where it cannot be told.
bool othersAreWorking();

} // namespace tally::rt

#endif
