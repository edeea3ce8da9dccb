// The entries that light probes call. pass/light_x86_64.cpp is the other side.
//
// As for all hooks, every register but the flags and those named here must survive.

#include "rt/calls/hook_macros_x86_64.inc"
#include "rt/calls/hook_offsets.h"

        .text

// In: %r11 the handle. Out: %r11 the place.
BEGIN   HOOK(light_place)
        push    %rax
        .cfi_adjust_cfa_offset 8
        movslq  (%r11), %rax
        mov     %fs:(%rax), %rax
        add     8(%r11), %rax
        cmovc   %rax, %r11
        pop     %rax
        .cfi_adjust_cfa_offset -8
        jnc     1f
        ret
1:      CALL_CXX tallyLightPlace
        ret
END     HOOK(light_place)

// Out: %r11 the place. Ten bytes before the return address ends an instruction whose last four
// bytes lead to the handle's Offset.
BEGIN   HOOK(light_miss)
        push    %rax
        .cfi_adjust_cfa_offset 8
        mov     8(%rsp), %rax
        movslq  -14(%rax), %r11
        lea     -10 - 8(%rax, %r11), %r11
        pop     %rax
        .cfi_adjust_cfa_offset -8
        CALL_CXX tallyLightPlace
        ret
END     HOOK(light_miss)

// From the site in %r11 and the target in %r10 to the entry at %r11 plus %rax, or else to Miss.
.macro  LOOK_UP miss
        mov     16(%r11), %eax
        imul    %r10, %rax
        shr     $32, %rax
        and     20(%r11), %eax
        add     24(%r11), %eax
        cmp     %r10, (%r11, %rax)
        jne     \miss
.endm

// In: %r11 the site, %r10 the target. Out: %r11 plus %rax is the target's entry.
BEGIN   HOOK(light_target)
        LOOK_UP 1f
        ret
1:      CALL_CXX tallyLightTarget
        xor     %eax, %eax
        ret
END     HOOK(light_target)

// The whole probe of a virtual or indirect site. In: %r11 the site, %r10 the target. Changes %r11
// and %rax.
BEGIN   HOOK(light_site)
        mov     28(%r11), %eax
        cmp     %r10, (%r11, %rax)
        je      1f
        LOOK_UP 2f
1:      incq    8(%r11, %rax)
        ret
2:      CALL_CXX tallyLightTarget
        incq    8(%r11)
        ret
END     HOOK(light_site)

// In: %r11 the handle, which is lost, and %r10 the site's index or 0.
BEGIN   HOOK(light_announce)
        CALL_CXX tallyLightAnnounce
        ret
END     HOOK(light_announce)

        NOTES
