#include "subject.h"

__attribute__((visibility("default"))) void lose_in_plugin(void *given) {
    free(given);
    hidden(malloc(44)); /* @plugin */
}
