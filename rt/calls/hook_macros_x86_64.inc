// What the hooks of both forms of probe are written with.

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

// Calls function(first, %r10), and leaves its result in %r11 and, if asked, more in %r10.
.macro  CALL_CXX function, first=%r11, more=0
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
        mov     \first, %rdi
        mov     %r10, %rsi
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

// Each file ends with these.
.macro  NOTES
        // Without this note the linker would turn shadow stacks off for the whole program.
        .section .note.gnu.property, "a", @note
        .p2align 3
        .long   4, 16, 5   // the sizes of the name and of what follows it; NT_GNU_PROPERTY_TYPE_0
        .asciz  "GNU"
        .long   0xc0000002, 4, 3, 0  // GNU_PROPERTY_X86_FEATURE_1_AND: IBT and SHSTK

        .section .note.GNU-stack, "", @progbits
.endm
