#ifndef TESTS_FUZZ_FIRMWARE_H
#define TESTS_FUZZ_FIRMWARE_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* Writes a sound ELF file whose code is the bytes, so that a fuzzer's changes all reach the
 * decoders and the analysis. */
bool write_as_firmware(FILE *file, const uint8_t *bytes, size_t size, bool is_thumb);

#endif
