// Where the kernel starts Tally's handler. See signal_frames.h.

#include "rt/calls/hook_macros_aarch64.inc"

        .text

        .hidden tallySignalEntry
BEGIN   tallySignalEntry
        mov     x3, sp
        OPEN_FRAME 48
        stp     x0, x1, [sp, #16]
        str     x2, [sp, #32]
        bl      tallyPlaceSignalFrame
        mov     x4, x0
        ldp     x0, x1, [sp, #16]
        ldr     x2, [sp, #32]
        CLOSE_FRAME 48
        add     sp, sp, x4
        add     x29, x29, x4  // the kernel's frame record lies in the frame
        add     x1, x1, x4
        add     x2, x2, x4
        mov     x3, sp
        b       tallyOnSignal
END     tallySignalEntry

// It has no unwind table. A caller is looked up just before its address, which must find none either.
        nop
        .globl  __tally__hidden_sigaction_return
        .hidden __tally__hidden_sigaction_return
        .type   __tally__hidden_sigaction_return, %function
__tally__hidden_sigaction_return:
        mov     x8, #139  // rt_sigreturn
        svc     #0
        .size   __tally__hidden_sigaction_return, . - __tally__hidden_sigaction_return

        NOTES
