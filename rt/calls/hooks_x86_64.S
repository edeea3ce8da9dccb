// The entries that probes call. pass/assembly_x86_64.cpp is the other side.
//
// A probe is no call as far as the compiler knows, so the stack may be misaligned, and every
// register but the flags and those named here must survive. The C++ behind them uses no vector
// or x87 register.

#include "rt/calls/hook_macros_x86_64.inc"
#include "rt/calls/hook_offsets.h"

#include <asm/unistd.h>

        .text

// Changes %r10.
.macro  MOVE_TO slot
        mov     POSITION@gottpoff(%rip), %r10
        mov     \slot, %fs:(%r10)
.endm

// In: %r11 the position, %rax the descriptor, which is lost.
// Out: %r11 what to leave with, %r10 the node's slots.
// A callback that is known and not timed, such as qsort's, is counted here. See callbacks.h.
BEGIN   HOOK(enter)
        mov     8(%r11), %r10
        test    %r10, %r10
        jz      4f
        push    %rcx
        .cfi_adjust_cfa_offset 8
        mov     -TALLY_CALLBACKS_BELOW_SELF(%r10), %r10
        mov     (%rax), %rcx
        test    %r10, %r10
        jz      3f
        mov     TALLY_EDGE_TO_CACHE(%r10), %r11d
        test    %r11d, %r11d
        jnz     6f
0:      mov     %rcx, %r11
1:      cmp     %rcx, TALLY_EDGE_HASH(%r10)
        jne     2f
7:      cmp     %ecx, TALLY_EDGE_KEY(%r10)
        jne     3f
        cmpq    $0, TALLY_EDGE_VIA(%r10)
        jle     3f
        mov     TALLY_EDGE_VIA + 8(%r10), %r11
        test    %r11, %r11  // zero only if the profile has just been lost
        jz      3f
        decq    TALLY_EDGE_VIA(%r10)
        lea     8(%rsp), %rcx
        mov     %rcx, TALLY_EDGE_VIA - 8(%r10)
        mov     %r11, %r10
        mov     POSITION@gottpoff(%rip), %rax
        mov     %fs:(%rax), %r11
        mov     %r10, %fs:(%rax)
        inc     %r11
        pop     %rcx
        .cfi_remember_state
        .cfi_adjust_cfa_offset -8
        ret
        .cfi_restore_state
6:      add     %r10, %r11
        and     (%r11), %rcx
        mov     TALLY_CALLBACK_CACHE_ENTRIES(%r11, %rcx), %r11
        mov     (%rax), %rcx
        test    %r11, %r11
        jz      0b
        cmp     %rcx, TALLY_EDGE_HASH(%r11)
        jne     0b
        mov     %r11, %r10
        jmp     7b
2:      add     %r11, %r11
        jnc     5f
        add     $8, %r10
5:      mov     TALLY_EDGE_SIBLINGS(%r10), %r10
        test    %r10, %r10
        jnz     1b
3:      pop     %rcx
        .cfi_adjust_cfa_offset -8
4:      mov     %rsp, %r10
        CALL_CXX tallyEnter, %rax, 1
        ret
END     HOOK(enter)

// In: %r11 what enter gave, with its low bit set. Changes %r10.
BEGIN   HOOK(leave)
        test    $2, %r11b
        jnz     1f
        dec     %r11
        MOVE_TO %r11
        ret
1:      CALL_CXX tallyLeave
        ret
END     HOOK(leave)

// In: %r11 a slot that has counted a call and is negative. Out: %r11 the position, now taken.
BEGIN   HOOK(call)
        CALL_CXX tallyCall
        ret
END     HOOK(call)

// The whole probe before a call that is seldom made. In: %r11 the site's slot, %r10 any target.
BEGIN   HOOK(rare)
        CALL_CXX tallyRare
        ret
END     HOOK(rare)

// Ends the timed call at the site before this one, and counts this one. In: %r11 its slot.
BEGIN   HOOK(next)
        CALL_CXX tallyNext
        ret
END     HOOK(next)

// Changes %r11.
BEGIN   HOOK(return)
        CALL_CXX tallyReturn
        ret
END     HOOK(return)

// In: %r11 the own slot of the node that the thread is in.
BEGIN   HOOK(resume)
        CALL_CXX tallyResume
        ret
END     HOOK(resume)

// In: %r11 the site's slot, %r10 the target. Out: %r11 the edge's slot.
BEGIN   HOOK(find)
        CALL_CXX tallyFind
        ret
END     HOOK(find)

// void (Slot slots[2], long times): slots[1] leads to slots[0], and its counter stays positive.
        .hidden tallyRehearseProbes
BEGIN   tallyRehearseProbes
        mov     POSITION@gottpoff(%rip), %r8
        mov     %fs:(%r8), %r9
1:      lea     24(%rdi), %r11
        decq    (%r11)
        js      2f
        MOVE_TO %r11
        push    %rdi
        .cfi_adjust_cfa_offset 8
        mov     POSITION@gottpoff(%rip), %rax
        mov     %fs:(%rax), %rdx
        cmpl    $0, 16(%rdx)
        jne     3f
        mov     8(%rdx), %rcx
        test    $1, %dl
        jne     3f
3:      pop     %rax
        .cfi_adjust_cfa_offset -8
        MOVE_TO %rdi
        dec     %rsi
        jnz     1b
2:      mov     %r9, %fs:(%r8)
        ret
END     tallyRehearseProbes

// long (long flags, void *stack_top, int *tid, void (*work)(void), void *thread_block)
        .hidden tallyStartThread
BEGIN   tallyStartThread
        mov     %rcx, %r9
        mov     %rdx, %r10
        mov     $__NR_clone, %eax
        syscall
        test    %rax, %rax
        jz      1f
        ret
1:      .cfi_undefined %rip
        xor     %ebp, %ebp
        call    *%r9
        xor     %edi, %edi
        mov     $__NR_exit, %eax
        syscall
END     tallyStartThread

// void (void (*work)(void *), void *argument)
        .hidden tallyCallWithVectorsSaved
BEGIN   tallyCallWithVectorsSaved
#define AREA_SIZE 2688     // the x87, SSE, AVX and AVX-512 state
#define AREA_PARTS 0xe7
#define AREA_HEADER 512
        OPEN_FRAME
        sub     $AREA_SIZE, %rsp
        and     $-64, %rsp
        cmpb    $0, SaveMethod(%rip)
        jne     1f
        mov     %rbx, %r8
        mov     $1, %eax
        cpuid
        mov     %r8, %rbx
        bt      $27, %ecx  // OSXSAVE
        setc    %al
        inc     %al
        mov     %al, SaveMethod(%rip)
1:      cmpb    $1, SaveMethod(%rip)
        je      2f
        xor     %edx, %edx
.irp    offset, 0, 8, 16, 24, 32, 40, 48, 56
        mov     %rdx, AREA_HEADER + \offset(%rsp)
.endr
        mov     $AREA_PARTS, %eax
        xsave64 (%rsp)
        jmp     3f
2:      fxsave64 (%rsp)
3:      ldmxcsr QuietFloatingPoint(%rip)
        mov     %rdi, %rax
        mov     %rsi, %rdi
        call    *%rax
        cmpb    $1, SaveMethod(%rip)
        je      4f
        mov     $AREA_PARTS, %eax
        xor     %edx, %edx
        xrstor64 (%rsp)
        jmp     5f
4:      fxrstor64 (%rsp)
5:      CLOSE_FRAME
        ret
END     tallyCallWithVectorsSaved

        .section .rodata
        .p2align 2
QuietFloatingPoint:        // rounds to nearest and never traps
        .long   0x1f80

        .bss
SaveMethod:                // 0 not known yet, 1 fxsave, 2 xsave
        .byte   0

        NOTES
