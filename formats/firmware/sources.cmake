set(firmware_sources
  compiler_facts.c elf_reader.c firmware.c image.c pointer_calls.c code/arithmetic.c code/calls.c
  code/frame.c code/machine.c code/merge.c code/program.c code/slots.c code/sweep.c
  code/switches.c code/walk.c debug/call_types.c debug/debug_info.c debug/locations.c
  debug/names.c debug/types.c debug/virtual_calls.c flow/flow.c flow/memory.c flow/objects.c
  flow/solver.c system/arguments.c system/evaluate.c system/freertos.c system/interrupts.c
  system/kernels.c system/libraries.c system/zephyr.c targets/cortex_m.c targets/riscv.c
  targets/riscv_compressed.c targets/rv32.c targets/thumb.c targets/thumb_float.c
  targets/thumb_wide.c)
list(TRANSFORM firmware_sources PREPEND ${CMAKE_CURRENT_LIST_DIR}/)
target_sources(strata_program_formats PRIVATE ${firmware_sources})
