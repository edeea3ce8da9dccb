// The table of TALLY_PRINT=about.

#ifndef TALLY_RT_PRINT_ABOUT_H
#define TALLY_RT_PRINT_ABOUT_H

namespace tally::rt {

void printFacts();

} // namespace tally::rt

#endif
