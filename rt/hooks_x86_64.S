// The entries that probes call. pass/probe_code.cpp is the other side.
//
// A probe is no call as far as the compiler knows, so the stack may be misaligned, and every
// register but the flags and those named here must survive. The C++ behind them uses no vector
// or x87 register.

#define HOOK(name) __tally_##name##_v1
#define POSITION HOOK(position)

        .text

.macro  BEGIN name
        .globl  \name
        .type   \name, @function
        .p2align 4
\name:
        .cfi_startproc
        endbr64
.endm

.macro  END name
        .cfi_endproc
        .size   \name, . - \name
.endm

.macro  OPEN_FRAME
        push    %rbp
        .cfi_adjust_cfa_offset 8
        .cfi_rel_offset %rbp, 0
        mov     %rsp, %rbp
        .cfi_def_cfa_register %rbp
.endm

.macro  CLOSE_FRAME
        leave
        .cfi_def_cfa %rsp, 8
        .cfi_restore %rbp
.endm

// Calls function(%r11, second), and leaves its result in %r11 and, if asked, more in %r10.
.macro  CALL_CXX function, second=%r10, more=0
        OPEN_FRAME
        push    %rax
        push    %rcx
        push    %rdx
        push    %rsi
        push    %rdi
        push    %r8
        push    %r9
        push    %r10
        and     $-16, %rsp
        mov     %r11, %rdi
        mov     \second, %rsi
        call    \function
        mov     %rax, %r11
.if \more
        mov     %rdx, %r10
.else
        mov     -64(%rbp), %r10
.endif
        mov     -56(%rbp), %r9
        mov     -48(%rbp), %r8
        mov     -40(%rbp), %rdi
        mov     -32(%rbp), %rsi
        mov     -24(%rbp), %rdx
        mov     -16(%rbp), %rcx
        mov     -8(%rbp), %rax
        CLOSE_FRAME
.endm

// Changes %r10.
.macro  MOVE_TO slot
        mov     POSITION@gottpoff(%rip), %r10
        mov     \slot, %fs:(%r10)
.endm

// In: %r11 the position, %rax the descriptor. Out: %r11 what to leave with, %r10 the node's slots.
BEGIN   HOOK(enter)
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

// In: %r11 a slot that has counted a call and is negative. Out: %r11 the position to take.
BEGIN   HOOK(call)
        CALL_CXX tallyCall
        ret
END     HOOK(call)

// The whole probe before a call that is seldom made. In: %r11 the site's slot.
BEGIN   HOOK(rare)
        CALL_CXX tallyRare
        ret
END     HOOK(rare)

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

// In: %r11 what the site's cache gave, %r10 the target. Out: %r11 the edge's slot.
BEGIN   HOOK(find)
        CALL_CXX tallyFind
        ret
END     HOOK(find)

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

        .section .note.GNU-stack, "", @progbits
