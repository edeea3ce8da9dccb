// The hooks' names, and where their assembly finds fields of the records. hooks.cpp holds the
// offsets to layout.h.

#ifndef TALLY_RT_CALLS_HOOK_OFFSETS_H
#define TALLY_RT_CALLS_HOOK_OFFSETS_H

// TALLY_ABI_NAME, without the quotes.
#define HOOK(name) __tally_##name##_v4__needs_the_tally_that_compiled_it
#define POSITION HOOK(position)

// NOLINTBEGIN(modernize-macro-to-enum): the assembler reads them too.
#define TALLY_CALLBACKS_BELOW_SELF 112
#define TALLY_EDGE_SIBLINGS 8
#define TALLY_EDGE_HASH 24
#define TALLY_EDGE_TO_CACHE 44
#define TALLY_EDGE_VIA 56
#define TALLY_EDGE_KEY 72
#define TALLY_CALLBACK_CACHE_ENTRIES 16
// NOLINTEND(modernize-macro-to-enum)

#endif
