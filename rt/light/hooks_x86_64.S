// The entries that light probes call. pass/light_x86_64.cpp is the other side.
//
// As for all hooks, every register but the flags and those named here must survive.

#include "rt/calls/hook_macros_x86_64.inc"
#include "rt/calls/hook_offsets.h"

        .text

// From the handle in %r11 to its place there, as the thread-local word has it. If that fails, the
// carry flag is clear and %r11 unchanged.
.macro  TRY_WORD word
        push    %rax
        .cfi_adjust_cfa_offset 8
        mov     \word@gottpoff(%rip), %rax
        mov     %fs:(%rax), %rax
        add     8(%r11), %rax
        cmovc   %rax, %r11
        pop     %rax
        .cfi_adjust_cfa_offset -8
.endm

// In: %r11 the handle. Out: %r11 the place.
BEGIN   HOOK(light_place)
        TRY_WORD HOOK(light_word)
        jnc     2f
1:      shl     $4, %r11
        ret
2:      TRY_WORD tallyLightSpareWord
        jc      1b
        CALL_CXX tallyLightPlace
        ret
END     HOOK(light_place)

// Out: %r11 the place, yet to be shifted. Changes %rax. Eight bytes before the return address ends
// an instruction whose last four bytes lead to the handle's Place.
BEGIN   HOOK(light_miss)
        mov     (%rsp), %rax
        movslq  -12(%rax), %r11
        lea     -8 - 8(%rax, %r11), %r11
        TRY_WORD tallyLightSpareWord
        jc      1f
        CALL_CXX tallyLightPlace
        shr     $4, %r11
1:      ret
END     HOOK(light_miss)

// In: %r11 the site, %r10 a target that the probe has not found. Out: %r11 plus %rax is its entry.
BEGIN   HOOK(light_target)
        CALL_CXX tallyLightTarget
        xor     %eax, %eax
        ret
END     HOOK(light_target)

// In: %r11 the handle, which is lost, and %r10 the site's index or 0.
BEGIN   HOOK(light_announce)
        CALL_CXX tallyLightAnnounce
        ret
END     HOOK(light_announce)

        NOTES
