// The entries that probes call. pass/assembly_aarch64.cpp is the other side.
//
// A probe is no call as far as the compiler knows, so every register must survive but the flags,
// x16, x17, x30 and those named here. The C++ behind them uses no vector register.

#include "rt/calls/hook_macros_aarch64.inc"
#include "rt/calls/hook_offsets.h"

#include <asm/unistd.h>

        .arch_extension sve
        .text

// Makes [x16, x17] the position.
.macro  FIND_POSITION
        adrp    x17, :gottprel:POSITION
        ldr     x17, [x17, :gottprel_lo12:POSITION]
        mrs     x16, tpidr_el0
.endm

// Takes one off the counter at Slot and leaves the result in x17. Changes x16.
.macro  COUNT_DOWN slot
9:      ldxr    x17, [\slot]
        sub     x17, x17, #1
        stxr    w16, x17, [\slot]
        cbnz    w16, 9b
.endm

// In: x15 the position, x14 the descriptor. Out: x15 what to leave with, x14 the node's slots.
// A callback that is known and not timed, such as qsort's, is counted here. See callbacks.h.
BEGIN   HOOK(enter)
        ldr     x15, [x15, #8]
        cbz     x15, 4f
        ldur    x15, [x15, #-TALLY_CALLBACKS_BELOW_SELF]
        stp     x0, x1, [sp, #-16]!
        .cfi_adjust_cfa_offset 16
        ldr     x0, [x14]
        cbz     x15, 3f
        ldr     w16, [x15, #TALLY_EDGE_TO_CACHE]
        cbz     w16, 0f
        add     x16, x15, x16
        ldr     x17, [x16], #TALLY_CALLBACK_CACHE_ENTRIES
        and     x17, x17, x0
        ldr     x16, [x16, x17]
        cbz     x16, 0f
        ldr     x17, [x16, #TALLY_EDGE_HASH]
        cmp     x17, x0
        csel    x15, x16, x15, eq
0:      mov     x1, x0
1:      cbz     x15, 3f
        ldr     x16, [x15, #TALLY_EDGE_HASH]
        cmp     x16, x0
        b.ne    2f
        ldr     w16, [x15, #TALLY_EDGE_KEY]
        cmp     w16, w0
        b.ne    3f
        ldr     x16, [x15, #TALLY_EDGE_VIA]!
        cmp     x16, #0
        b.le    3f
        ldr     x0, [x15, #8]
        cbz     x0, 3f  // zero only if the profile has just been lost
        mov     x14, x0
        COUNT_DOWN x15
        ldp     x0, x1, [sp], #16
        .cfi_remember_state
        .cfi_adjust_cfa_offset -16
        mov     x16, sp
        stur    x16, [x15, #-8]
        FIND_POSITION
        ldr     x15, [x16, x17]
        str     x14, [x16, x17]
        add     x15, x15, #1
        ret
        .cfi_restore_state
2:      lsr     x16, x1, #63
        lsl     x1, x1, #1
        add     x15, x15, x16, lsl #3
        ldr     x15, [x15, #TALLY_EDGE_SIBLINGS]
        b       1b
3:      ldp     x0, x1, [sp], #16
        .cfi_adjust_cfa_offset -16
4:      mov     x15, x14
        mov     x14, sp
        CALL_CXX tallyEnter, 1
        ret
END     HOOK(enter)

// In: x15 what enter gave, with its low bit set, which is lost.
BEGIN   HOOK(leave)
        tbnz    x15, #1, 1f
        sub     x15, x15, #1
        FIND_POSITION
        str     x15, [x16, x17]
        ret
1:      CALL_CXX tallyLeave
        ret
END     HOOK(leave)

// In: x15 a slot that has counted a call and is negative. Out: x15 the position, now taken.
BEGIN   HOOK(call)
        CALL_CXX tallyCall
        ret
END     HOOK(call)

// The whole probe before a call that is seldom made. In: x15 the site's slot, which is lost, and
// x14 any target.
BEGIN   HOOK(rare)
        CALL_CXX tallyRare
        ret
END     HOOK(rare)

// Ends the timed call at the site before this one, and counts this one. In: x15 its slot.
BEGIN   HOOK(next)
        CALL_CXX tallyNext
        ret
END     HOOK(next)

// Changes x15.
BEGIN   HOOK(return)
        CALL_CXX tallyReturn
        ret
END     HOOK(return)

// In: x15 the own slot of the node that the thread is in, which is lost.
BEGIN   HOOK(resume)
        CALL_CXX tallyResume
        ret
END     HOOK(resume)

// In: x15 the site's slot, x14 the target. Out: x15 the edge's slot.
BEGIN   HOOK(find)
        CALL_CXX tallyFind
        ret
END     HOOK(find)

// void (Slot slots[2], long times): slots[1] leads to slots[0], and its counter stays positive.
        .hidden tallyRehearseProbes
BEGIN   tallyRehearseProbes
        FIND_POSITION
        ldr     x2, [x16, x17]
1:      add     x15, x0, #24
        COUNT_DOWN x15
        tbnz    x17, #63, 2f
        FIND_POSITION
        str     x15, [x16, x17]
        FIND_POSITION
        ldr     x3, [x16, x17]
        ldr     w4, [x3, #16]
        cbnz    w4, 3f
        ldr     x4, [x3, #8]
        tbnz    x3, #0, 3f
3:      FIND_POSITION
        str     x0, [x16, x17]
        subs    x1, x1, #1
        b.ne    1b
2:      FIND_POSITION
        str     x2, [x16, x17]
        ret
END     tallyRehearseProbes

// void (void *argument, void (*work)(void *), void *stack_top)
        .hidden tallyCallOnStack
BEGIN   tallyCallOnStack
        OPEN_FRAME 16
        mov     sp, x2
        blr     x1
        CLOSE_FRAME 16
        ret
END     tallyCallOnStack

        .hidden tallyMemset
BEGIN   tallyMemset
        cbz     x2, 2f
1:      subs    x2, x2, #1
        strb    w1, [x0, x2]
        b.ne    1b
2:      ret
END     tallyMemset

        .hidden tallyMemcpy
BEGIN   tallyMemcpy
        cbz     x2, 2f
1:      subs    x2, x2, #1
        ldrb    w3, [x1, x2]
        strb    w3, [x0, x2]
        b.ne    1b
2:      ret
END     tallyMemcpy

// Sets SveState and x16. It keeps what a hook keeps, as __getauxval uses no vector.
        .hidden tallyFindSve
BEGIN   tallyFindSve
#define AT_HWCAP 16
#define SVE_BIT 22
        OPEN_FRAME 144
        MOVE_REGISTERS stp
        mov     x0, #AT_HWCAP
        adrp    x16, :got:__getauxval
        ldr     x16, [x16, :got_lo12:__getauxval]
        blr     x16
        ubfx    x16, x0, #SVE_BIT, #1
        add     x16, x16, #1
        adrp    x17, SveState
        strb    w16, [x17, :lo12:SveState]
        MOVE_REGISTERS ldp
        CLOSE_FRAME 144
        ret
END     tallyFindSve

// Needs a frame. Leaves SveState in x16, and changes x15 and x17.
.macro  UNLESS_SVE label
        adrp    x16, SveState
        ldrb    w16, [x16, :lo12:SveState]
        cbnz    w16, 9f
        bl      tallyFindSve
9:      tbz     w16, #1, \label
.endm

#define FIRST_16 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
#define ALL_32 FIRST_16, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31

// The room of three vectors holds the 17 predicates. Operation is str or ldr.
.macro  MOVE_SVE operation
.irp    n, FIRST_16
        \operation p\n, [sp, #\n, mul vl]
.endr
.irp    n, ALL_32
        \operation z\n, [sp, #(\n + 3), mul vl]
.endr
.endm

.macro  PUSH_SVE
        addvl   sp, sp, #-32
        addvl   sp, sp, #-3
        MOVE_SVE str
        rdffr   p0.b
        str     p0, [sp, #16, mul vl]
.endm

.macro  RESTORE_SVE
        ldr     p0, [sp, #16, mul vl]
        wrffr   p0.b
        MOVE_SVE ldr
.endm

.macro  MOVE_NEON operation
.irp    n, ALL_32
        \operation q\n, [sp, #(\n * 16)]
.endr
.endm

// long (long a, long b, long c, long d, long e, long f, long number)
        .hidden tallySyscall
BEGIN   tallySyscall
        OPEN_FRAME 16
        mov     x8, x6
        UNLESS_SVE 1f
        PUSH_SVE
        svc     #0
        RESTORE_SVE
        b       2f
1:      svc     #0
2:      CLOSE_FRAME 16
        ret
END     tallySyscall

// long (long flags, void *stack_top, int *tid, void (*work)(void), void *thread_block)
        .hidden tallyStartThread
BEGIN   tallyStartThread
        OPEN_FRAME 16
        mov     x5, x3
        mov     x3, x4
        mov     x4, x2
        mov     x8, #__NR_clone
        UNLESS_SVE 1f
        PUSH_SVE
1:      svc     #0
        cbz     x0, 3f
        tbz     w16, #1, 2f
        RESTORE_SVE
2:      CLOSE_FRAME 16
        ret
3:      .cfi_undefined x30
        mov     x29, #0
        blr     x5
        mov     x0, #0
        mov     x8, #__NR_exit
        svc     #0
END     tallyStartThread

// void (void (*work)(void *), void *argument)
        .hidden tallyCallWithVectorsSaved
BEGIN   tallyCallWithVectorsSaved
        OPEN_FRAME 32
        mrs     x2, fpcr
        mrs     x3, fpsr
        stp     x2, x3, [x29, #16]
        msr     fpcr, xzr  // rounds to nearest and never traps
        mov     x2, x0
        mov     x0, x1
        UNLESS_SVE 1f
        PUSH_SVE
        blr     x2
        RESTORE_SVE
        b       2f
1:      sub     sp, sp, #512
        MOVE_NEON str
        blr     x2
        MOVE_NEON ldr
2:      ldp     x2, x3, [x29, #16]
        msr     fpcr, x2
        msr     fpsr, x3
        CLOSE_FRAME 32
        ret
END     tallyCallWithVectorsSaved

        .bss
SveState:                  // 0 not known yet, 1 absent, 2 present
        .byte   0

        NOTES
