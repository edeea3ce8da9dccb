// Where the hooks' assembly finds fields of the records. hooks.cpp holds these to layout.h.

#ifndef TALLY_RT_HOOK_OFFSETS_H
#define TALLY_RT_HOOK_OFFSETS_H

// NOLINTBEGIN(modernize-macro-to-enum): the assembler reads them too.
#define TALLY_CALLBACKS_BELOW_SELF 112
#define TALLY_EDGE_SIBLINGS 8
#define TALLY_EDGE_HASH 24
#define TALLY_EDGE_NEEDS_HOOK 44
#define TALLY_EDGE_WAY 56
// NOLINTEND(modernize-macro-to-enum)

#endif
