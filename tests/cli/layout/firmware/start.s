@ Start-up code that runs main on a painted stack under qemu-arm, then writes the bytes used to
@ standard output as one word. It also holds the assembly that the test program calls.
        .syntax unified
        .thumb
        .equ PAINT, 0xC5A7C5A7
        .equ STACK_BYTES, 16384

        .macro function name
        .global \name
        .type \name, %function
\name:
        .endm

        .text
function _start
        ldr r4, =stack
        ldr r5, =stack + STACK_BYTES
        ldr r6, =PAINT
        mov r0, r4
1:      stmia r0!, {r6}
        cmp r0, r5
        bne 1b
        mov sp, r5
        bl main
2:      ldmia r4!, {r0}
        cmp r0, r6
        beq 2b
        subs r4, #4
        subs r0, r5, r4
        str r0, [r4]
        movs r0, #1
        mov r1, r4
        movs r2, #4
        movs r7, #4 @ write
        svc #0
        movs r0, #0
        movs r7, #1 @ exit
        svc #0
        b .
        .pool

@ 8 bytes of its own, then it runs on into the next function.
function runs_on
        push {r0, r1}
        pop {r0, r1}
@ 1032 bytes, most of them through a register.
function large_frame
        push {r4, lr}
        ldr r4, =-1024
        add sp, r4
        str r4, [sp]
        negs r4, r4
        add sp, r4
        pop {r4, pc}
        .pool

function pushes_in_loop
1:      push {r0}
        subs r0, #1
        bne 1b
        bx lr

function moves_stack
        mov r1, sp
        subs r1, r0
        mov sp, r1
        bx lr

function jumps_away
        bx r0

        .bss
        .balign 8
stack:  .space STACK_BYTES
