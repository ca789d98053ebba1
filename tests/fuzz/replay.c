/* replay FILE...: gives each file to the fuzzers' entry point once, so that any compiler's build
 * can run the saved inputs. The linker makes this the program's main, and keeps the command's. */
#include <stdint.h>
#include <stdio.h>

enum { LONGEST_INPUT = 1 << 20 };

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);
int __real_main(int argc, char **argv);

int strata_main(int argc, char **argv) {
    return __real_main(argc, argv);
}

int __wrap_main(int argc, char **argv) {
    static uint8_t bytes[LONGEST_INPUT];
    for (int i = 1; i < argc; i++) {
        fprintf(stderr, "fuzz_replay: %s\n", argv[i]);
        FILE *file = fopen(argv[i], "rb");
        if (file == NULL) {
            perror(argv[i]);
            return 1;
        }
        size_t size = fread(bytes, 1, sizeof bytes, file);
        fclose(file);
        LLVMFuzzerTestOneInput(bytes, size);
    }
    return 0;
}
