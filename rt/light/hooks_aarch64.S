// The entries that light probes call. pass/light_aarch64.cpp is the other side.
//
// As for all hooks, every register must survive but the flags, x16, x17, x30 and those named here.

#include "rt/calls/hook_macros_aarch64.inc"
#include "rt/calls/hook_offsets.h"

        .text

// In: x15 the handle. Out: x15 the place.
BEGIN   HOOK(light_place)
        ldrsw   x16, [x15]
        mrs     x17, tpidr_el0
        ldr     x16, [x17, x16]
        ldr     x17, [x15, #8]
        adds    x16, x16, x17
        b.cc    1f
        mov     x15, x16
        ret
1:      CALL_CXX tallyLightPlace
        ret
END     HOOK(light_place)

// From the site in x15 and the target in x14 to x15 plus x16. The flags say if that is its entry.
.macro  LOOK_UP
        ldp     w16, w17, [x15, #16]
        mul     x16, x16, x14
        and     x16, x17, x16, lsr #32
        ldr     w17, [x15, #24]
        add     x16, x16, x17
        ldr     x17, [x15, x16]
        cmp     x17, x14
.endm

// In: x15 the site, x14 the target. Out: x15 plus x16 is the target's entry.
BEGIN   HOOK(light_target)
        LOOK_UP
        b.ne    1f
        ret
1:      CALL_CXX tallyLightTarget
        mov     x16, #0
        ret
END     HOOK(light_target)

// The whole probe of a virtual or indirect site. In: x15 the site, which is lost, and x14 the
// target.
BEGIN   HOOK(light_site)
        ldr     w16, [x15, #28]
        ldr     x17, [x15, x16]
        cmp     x17, x14
        b.eq    1f
        LOOK_UP
        b.eq    1f
        CALL_CXX tallyLightTarget
        mov     x16, #0
1:      add     x15, x15, x16
        add     x15, x15, #8
2:      ldxr    x17, [x15]
        add     x17, x17, #1
        stxr    w16, x17, [x15]
        cbnz    w16, 2b
        ret
END     HOOK(light_site)

// In: x15 the handle, which is lost, and x14 the site's index or 0.
BEGIN   HOOK(light_announce)
        CALL_CXX tallyLightAnnounce
        ret
END     HOOK(light_announce)

        NOTES
