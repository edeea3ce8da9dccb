// Where the kernel starts Tally's handler. See signal_frames.h.
//
// It moves the stack pointer between balanced calls, as a shadow stack demands.

#include "rt/calls/hook_macros_x86_64.inc"

        .text

        .hidden tallySignalEntry
BEGIN   tallySignalEntry
        mov     %rsp, %rcx
        push    %rdi
        push    %rsi
        push    %rdx
        .cfi_adjust_cfa_offset 24
        call    tallyPlaceSignalFrame
        pop     %rdx
        pop     %rsi
        pop     %rdi
        .cfi_adjust_cfa_offset -24
        add     %rax, %rsp
        mov     %rsp, %rcx
        add     %rax, %rsi
        add     %rax, %rdx
        jmp     tallyOnSignal
END     tallySignalEntry

// It has no unwind table. A caller is looked up just before its address, which must find none either.
        nop
        .globl  __tally__hidden_sigaction_return
        .hidden __tally__hidden_sigaction_return
        .type   __tally__hidden_sigaction_return, @function
__tally__hidden_sigaction_return:
        movq    $15, %rax  // rt_sigreturn
        syscall
        .size   __tally__hidden_sigaction_return, . - __tally__hidden_sigaction_return

        NOTES
