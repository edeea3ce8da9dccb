// What the hooks of both forms of probe are written with.

// Processors without branch protection take these for nops.
#define BTI_C hint 34
#define PACIASP hint 25
#define AUTIASP hint 29

.macro  BEGIN name
        .globl  \name
        .type   \name, %function
        .p2align 4
\name:
        .cfi_startproc
        BTI_C
.endm

.macro  END name
        .cfi_endproc
        .size   \name, . - \name
.endm

// The frame has Size bytes, of which the first 16 are taken.
.macro  OPEN_FRAME size
        PACIASP
        .cfi_negate_ra_state
        stp     x29, x30, [sp, #-\size]!
        mov     x29, sp
        .cfi_def_cfa x29, \size
        .cfi_offset x29, -\size
        .cfi_offset x30, 8 - \size
.endm

.macro  CLOSE_FRAME size
        mov     sp, x29
        ldp     x29, x30, [sp], #\size
        .cfi_def_cfa sp, 0
        .cfi_restore x29
        .cfi_restore x30
        AUTIASP
        .cfi_negate_ra_state
.endm

// What a call may change and a hook may not. Operation is stp or ldp.
.macro  MOVE_REGISTERS operation
        \operation x0, x1, [x29, #16]
        \operation x2, x3, [x29, #32]
        \operation x4, x5, [x29, #48]
        \operation x6, x7, [x29, #64]
        \operation x8, x9, [x29, #80]
        \operation x10, x11, [x29, #96]
        \operation x12, x13, [x29, #112]
        \operation x14, x18, [x29, #128]
.endm

// Calls function(x15, x14), and leaves its result in x15 and, if asked, more in x14.
.macro  CALL_CXX function, more=0
        OPEN_FRAME 144
        MOVE_REGISTERS stp
        mov     x0, x15
        mov     x1, x14
        bl      \function
        mov     x15, x0
.if \more
        str     x1, [x29, #128]
.endif
        MOVE_REGISTERS ldp
        CLOSE_FRAME 144
.endm

// Each file ends with these.
.macro  NOTES
        // Without this note the linker would turn branch protection off for the whole program.
        .section .note.gnu.property, "a", %note
        .p2align 3
        .long   4, 16, 5   // the sizes of the name and of what follows it; NT_GNU_PROPERTY_TYPE_0
        .asciz  "GNU"
        .long   0xc0000000, 4, 3, 0  // GNU_PROPERTY_AARCH64_FEATURE_1_AND: BTI and PAC

        .section .note.GNU-stack, "", %progbits
.endm
