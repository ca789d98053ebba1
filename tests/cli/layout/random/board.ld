/* The command line defines CODE and RAM, the two addresses. */
ENTRY(start)
SECTIONS {
  .vectors CODE : { KEEP(*(.vectors)) }
  .text : { *(.text .text.*) }
  .rodata : { *(.rodata .rodata.* .srodata .srodata.*) }
  .ARM.exidx : { *(.ARM.exidx*) }
  data_image = ALIGN(8);
  .data RAM : AT(data_image) {
    data_start = .;
    LONG(0) /* so that the section is never dropped */
    *(.data .data.*)
    __global_pointer$ = . + 0x400;
    *(.sdata .sdata.*)
    data_end = .;
  }
  .bss : { *(.sbss .sbss.* .bss .bss.* COMMON) bss_end = .; }
  stack_top = RAM + 0x4000;
  /DISCARD/ : { *(.eh_frame) }
}
