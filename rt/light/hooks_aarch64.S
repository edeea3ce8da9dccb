// The entries that light probes call. pass/light_aarch64.cpp is the other side.
//
// As for all hooks, every register must survive but the flags, x16, x17, x30 and those named here.

#include "rt/calls/hook_macros_aarch64.inc"
#include "rt/calls/hook_offsets.h"

        .text

// From the handle in x15 to its place in x16, yet to be shifted, as the thread-local word has it.
// If that fails, the carry flag is clear.
.macro  TRY_WORD word
        adrp    x16, :gottprel:\word
        ldr     x16, [x16, :gottprel_lo12:\word]
        mrs     x17, tpidr_el0
        ldr     x16, [x17, x16]
        ldr     x17, [x15, #8]
        adds    x16, x16, x17
.endm

// In: x15 the handle. Out: x15 the place.
BEGIN   HOOK(light_place)
        TRY_WORD HOOK(light_word)
        b.cc    2f
1:      lsl     x15, x16, #4
        ret
2:      TRY_WORD tallyLightSpareWord
        b.cs    1b
        CALL_CXX tallyLightPlace
        ret
END     HOOK(light_place)

// In: x15 the site, x14 a target that the probe has not found. Out: x15 the target's entry.
BEGIN   HOOK(light_target)
        CALL_CXX tallyLightTarget
        ret
END     HOOK(light_target)

// In: x15 the handle, which is lost, and x14 the site's index or 0.
BEGIN   HOOK(light_announce)
        CALL_CXX tallyLightAnnounce
        ret
END     HOOK(light_announce)

        NOTES
