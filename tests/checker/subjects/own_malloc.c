#include <stddef.h>
#include <strata/api.h>

STRATA_API void *malloc(size_t size) {
    static _Alignas(16) char arena[1 << 16];
    static size_t used;
    used += (size + 15) / 16 * 16;
    return arena + sizeof arena - used;
}

STRATA_API void free(void *block) {
    (void)block;
}

int main(void) {
    return 0;
}
