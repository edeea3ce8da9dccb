// The tables that the runtime prints by itself, for machines without the tally command.

#ifndef TALLY_RT_PRINT_TABLES_H
#define TALLY_RT_PRINT_TABLES_H

#include <cstdint>

namespace tally::rt {

/// Chosen is a set of Tables. Calls libc.
void printTables(uint32_t Chosen);

} // namespace tally::rt

#endif
