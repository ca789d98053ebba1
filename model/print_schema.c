/* Prints the page's schema module, for the type checker. */
#include "model/schema_js.h"

int main(void) {
    write_schema_module(stdout);
    return fflush(stdout) != 0;
}
